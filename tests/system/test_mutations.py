"""Takes one piece of synchronisation at a time out of each correct kernel, and requires a finding.

The kernels are the examples, and the programs and -DFIXED twins of test_programs.py. Each is built once, from a copy
in which every flag, barrier, EnQue and DeQue first asks whether this run leaves it out.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import pytest
from test_programs import PROGRAMS, TESTS

ROOT = TESTS.parent
HEADER_FOLDERS = [TESTS / "acceptance", TESTS / "acceptance/faults"]
FAULTY_EXAMPLES = {"missing_flag.asc", "overrun.asc"}

# Why a statement is not needed, by the documentation's rules. Taking one of these out must draw no finding.
# Those that only auto-sync spares are tried with it off too, and are needed then.
# Assumed: a launch ends only when its pipes have drained. The guide asks a kernel with no TPipe to end in a PIPE_ALL
# barrier, and names no harm in leaving it out.
LAST = "nothing in the kernel follows it"
AUTO_SYNC = "--cce-auto-sync orders a tensor's scalar accessors against the vector pipe and both copy pipes"
OTHER_QUEUE = "both loads come before both EnQue calls, so either queue's MTE2_V flag covers the two"
NOT_NEEDED = {
    "axpy.h: EnQue and DeQue": OTHER_QUEUE,
    "axpy.h: EnQue and DeQue #2": OTHER_QUEUE,
    "buffers_exceed_the_chip.asc: PipeBarrier ALL #2": "only FreeTensor follows, and the TPipe ends with a barrier",
    "core_skips_the_barrier.asc: SyncAll": "the cores share no data, and a PIPE_ALL barrier follows",
    "core_skips_the_barrier.asc: PipeBarrier ALL": "the SyncAll before it waits for every pipe",
    "mask_repeat_stride.asc: PipeBarrier ALL #2": "SetValue writes other bytes than Muls, and another barrier follows",
    "mask_repeat_stride.asc: PipeBarrier ALL #3": AUTO_SYNC,
    "moving_average.h: MTE2_S pair": AUTO_SYNC,
    "moving_average.h: S_MTE3 pair": AUTO_SYNC,
    "pointer_read_is_not_auto_synced.asc: PipeBarrier ALL": "auto-sync has made GetValue wait for the load",
    "scalar_store_to_ub_on_a_cube_core.asc: S_MTE3 pair": AUTO_SYNC,
    "tiled_matmul.h: EnQue and DeQue #3": "b2's MTE1_M flag comes after both loads, and covers the two",
    "tuning.asc: EnQue and DeQue": OTHER_QUEUE,
    "tuning.asc: EnQue and DeQue #2": OTHER_QUEUE,
}

RACES = {"pipe-race", "core-race", "cache-coherence"}
KINDS = {
    "SetFlag": {"deadlock"},
    "WaitFlag": {"unpaired-flag"},
    "CrossCoreSetFlag": {"deadlock"},
    "CrossCoreWaitFlag": {"unpaired-flag", "deadlock"},
    "EnQue": {"queue-misuse"},
    "DeQue": {"queue-misuse"},
}

SWITCH = """
    #include <cstdio>
    #include <cstdlib>
    #include <cstring>

    extern "C" bool ascsim_test_skips(int statement) {
      char word[16];
      std::snprintf(word, sizeof word, " %d ", statement);
      const char* skipped = std::getenv("SKIP");
      if (skipped == nullptr) std::printf("reached%s\\n", word);
      return skipped != nullptr && std::strstr(skipped, word) != nullptr;
    }
"""

# A function that only sets a flag and waits for it. Each of its calls is a pair of its own.
PAIR_FUNCTION = re.compile(
    r"void (\w+)\(\)\s*\{\s*[\w:]*SetFlag<\w+>\((\w+)\);\s*[\w:]*WaitFlag<\w+>\(\2\);\s*\}",
)
CALLS = "SetFlag|WaitFlag|CrossCoreSetFlag|CrossCoreWaitFlag|set_flag|wait_flag|PipeBarrier|pipe_barrier|SyncAll"
STATEMENT = re.compile(
    rf"(?:AscendC::)?\b(?P<call>{CALLS})(?P<rest>(?:<[^;<>]*>)?\([^;]*\));"
    r"|(?P<member>\.|->)(?P<template>template )?(?P<queue_call>EnQue|DeQue)\b"
)
ANY_MENTION = re.compile(rf"\b(?:{CALLS}|EnQue|DeQue)\b")
KERNEL_END = re.compile(r"\s*\n\}")


@dataclass
class Mutant:
    name: str  # "FILE: WHAT", with " #2" for the second of a file
    statements: list
    kinds: set
    last: bool = False


def with_headers(path):
    """The file and the project's headers that it includes, each without its comments and its faulty twin."""
    text = re.sub(r"//.*|if \(!kFixed\) [^;{]*;(?!\s*else)", "", path.read_text())
    texts = {path: re.sub(r"(?s)#ifdef FIXED\n([^#]*)#else\n[^#]*#endif", r"\1", text)}
    for name in re.findall(r'#include "(.*)"', texts[path]):
        found = [folder / name for folder in (path.parent, *HEADER_FOLDERS) if (folder / name).exists()]
        if found:
            texts |= with_headers(found[0])
    return texts


class Subject:
    """A correct program, its rewritten files, and its mutants."""

    def __init__(self, path, flags):
        self.path = path
        self.flags = flags
        self.mutants = []
        self.count = 0
        texts = with_headers(path)
        functions = {match[1]: match[2] for text in texts.values() for match in PAIR_FUNCTION.finditer(text)}
        self.files = {file.name: self.rewrite(file, text, functions) for file, text in texts.items()}

    def rewrite(self, file, text, pair_functions):
        text = PAIR_FUNCTION.sub(r"void \1();", text)
        for name, flag in pair_functions.items():
            pair = rf"{{ AscendC::SetFlag<\1>({flag}); AscendC::WaitFlag<\1>({flag}); }}"
            text = re.sub(rf"\b{name}<([^;<>]*)>\(\);", pair, text)
        text = re.sub(r"\bTQue(Bind)?<", r"Skippable\g<0>", text)
        assert len(STATEMENT.findall(text)) == len(ANY_MENTION.findall(text)), f"{file} has a form that is new here"

        seen = Counter()
        loose_flags = defaultdict(list)  # by event, those whose partner is not next to them

        def add(what, statements, kinds=RACES, last=False):
            seen[what] += 1
            ordinal = f" #{seen[what]}" if seen[what] > 1 else ""
            self.mutants.append(Mutant(f"{file.name}: {what}{ordinal}", statements, kinds, last))

        def guard(match):
            number = self.count
            self.count += 2
            if call := match["queue_call"]:
                add(call, [number], KINDS[call])
                if call == "EnQue":
                    add("EnQue and DeQue", [number + 1])
                return f"{match['member']}at({number}).{match['template'] or ''}{call}"
            call, subject = describe(match)
            if call in KINDS:
                add(f"{call} {subject}", [number], KINDS[call])
                loose_flags[subject].append(number)
                before = [each for each in STATEMENT.finditer(text, 0, match.start()) if each["call"]][-1:]
                if call == "WaitFlag" and any(
                    describe(each) == ("SetFlag", subject) and text[each.end() : match.start()].isspace()
                    for each in before
                ):
                    add(f"{subject} pair", [loose_flags[subject].pop(), loose_flags[subject].pop()])
            else:
                add(f"{call} {subject}".strip(), [number], last=subject == "ALL" and ends_kernel(match))
            return f"ascsim_test_skips({number}) ? void() : {match[0]}"

        rewritten = STATEMENT.sub(guard, text)
        for event, statements in loose_flags.items():
            if statements:
                add(f"every {event}", statements, RACES | {"capacity"} if event.startswith("flag") else RACES)
        return rewritten


def describe(match):
    """A statement's call in its usual spelling, and its event, pipe or cross-core flag."""
    if match["call"].startswith("CrossCore"):
        return match["call"], "flag " + re.search(r"\((.*)\)", match["rest"])[1]
    call = match["call"].title().replace("_", "") if "_" in match["call"] else match["call"]
    pipes = re.findall(r"PIPE_(\w+)", match["rest"])
    event = re.search(r"(\w+)>", match["rest"])
    return call, "_".join(pipes) or (event[1] if event else "")


def ends_kernel(match):
    """Whether it is the last statement of a __global__ function."""
    qualifiers = re.findall(r"(?m)^.*\b(?:__global__|__aicore__)\b.*$", match.string[: match.start()])
    return bool(KERNEL_END.match(match.string, match.end())) and "__global__" in qualifiers[-1]


def subjects():
    """A kernel in a header that several programs share belongs to the first that launches anything."""
    candidates = [
        (path, [f"--npu-arch={arch}" for arch in re.findall(r"// arch: (.*)", path.read_text())])
        for path in sorted((ROOT / "examples").glob("*.asc"))
        if path.name not in FAULTY_EXAMPLES
    ]
    candidates += [
        (program.path, [f"--npu-arch={program.architectures[0]}", "-DFIXED", *program.flags()])
        for program in PROGRAMS
        if program.role() in ("correct", "faulty")
    ]
    taken = set()
    for path, flags in candidates:
        if not re.search(r"<<<|\bRUN\(", path.read_text()):
            continue
        subject = Subject(path, flags)
        subject.mutants = [mutant for mutant in subject.mutants if mutant.name not in taken]
        taken.update(mutant.name for mutant in subject.mutants if not mutant.name.startswith(path.name))
        if subject.mutants:
            yield subject


SUBJECTS = list(subjects())
CASES = [pytest.param(subject, True, id=subject.path.name) for subject in SUBJECTS] + [
    pytest.param(subject, False, id=f"{subject.path.name}-without-auto-sync")
    for subject in SUBJECTS
    if any(NOT_NEEDED.get(mutant.name) == AUTO_SYNC for mutant in subject.mutants)
]


@pytest.fixture(scope="module")
def switch(module_ascsim):
    return module_ascsim.build("-c", module_ascsim.write("switch.cpp", SWITCH), output="switch.o")


@pytest.mark.parametrize(("subject", "auto_sync"), CASES)
def test_exactly_the_needed_statements_are_missed(ascsim, switch, subject, auto_sync, record_property):
    for name, text in subject.files.items():
        header = '#include "mutations.h"\n' if name == subject.path.name else ""
        ascsim.write(name, (header + text).encode())
    flags = [f"-I{Path(__file__).parent}", "-O0", *subject.flags, *([] if auto_sync else ["--cce-auto-sync=off"])]
    program = ascsim.build(subject.path.name, switch, *flags)
    whole = ascsim.execute(program)
    assert "PASS" in whole.stdout.split() and whole.stderr == "", whole.stderr
    reached = {int(number) for number in re.findall(r"reached (\d+)", whole.stdout)}

    wrong = []
    for mutant in subject.mutants:
        reason = LAST if mutant.last else NOT_NEEDED.get(mutant.name)
        if not auto_sync:
            if reason != AUTO_SYNC:
                continue
            reason = None
        assert reached.issuperset(mutant.statements), f"{mutant.name} never runs"
        result = ascsim.execute(program, status=None, SKIP=f" {' '.join(map(str, mutant.statements))} ")
        kinds = set(re.findall(r"(?m): error: .*\[([a-z-]+)\]$", result.stderr))
        record_property("not needed" if reason else "needed", mutant.name)
        if reason and (result.returncode != 0 or result.stderr):
            wrong.append(f"a false alarm without {mutant.name}, where {reason}:\n{result.stderr}")
        elif not reason and (result.returncode != 66 or kinds.isdisjoint(mutant.kinds)):
            wrong.append(f"no {' or '.join(sorted(mutant.kinds))} without {mutant.name}\n{result.stderr}")
    assert not wrong, "\n".join(wrong)


def test_every_listed_statement_exists():
    assert set(NOT_NEEDED) <= {mutant.name for subject in SUBJECTS for mutant in subject.mutants}
