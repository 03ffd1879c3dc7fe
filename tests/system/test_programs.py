"""Builds and runs each program under tests/acceptance and tests/programs, and holds it to its own comments.

// arch: A B       Tried once for each architecture. Every program has this.
// flags: ...      More compiler flags.
// reject: REGEX   Does not compile. There is one error, on this line, and it or a note matches.
//                 If it has a -DFIXED twin, that passes.
// expect: KIND    Ends with status 66 and an error of this kind, which names this line, at -O0 and at -O2.
//                 With -DFIXED it passes.
// warns: KIND     The same with a warning, no error, and status 0.
// says: REGEX     Any number. Each matches the messages of the faulty run, or of the refusal.

A program with none of reject, expect and warns passes: it prints PASS, ends with status 0, and has no finding,
with checks on and off.
"""

import re
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parents[1]
INCLUDES = [f"-I{TESTS / folder}" for folder in ("acceptance", "acceptance/faults")]

# The acceptance programs are kept as they came, so their `says` lines are here.
SAYS = {
    "acceptance/faults/buffers_exceed_the_chip.asc": [
        r"InitBuffer needs 2 x 57344 = 114688 bytes of the Unified Buffer, and \d+ of its \d+ are left",
        r"chip.asc:10:\d+: note: 2 x 57344 = 114688 bytes are taken here",
    ],
    "acceptance/faults/cores_share_a_cache_line.asc": [
        r"SetValue stores into a 64-byte cache line that another core also writes",
        r"line.asc:10:\d+: note: written here, on vector core 1",
        r"keep each core's scalar stores 64 bytes apart",
    ],
}


class Program:
    def __init__(self, path):
        self.path = path
        self.name = path.relative_to(TESTS).as_posix()
        self.lines = path.read_text().splitlines()
        self.architectures = self.words("arch")
        assert self.architectures, f"{self.name} has no // arch: line"

    def directives(self, name):
        """The line number and the text of each `// name:` comment."""
        found = (re.search(rf"// {name}: (.*)", line) for line in self.lines)
        return [(number, match[1].strip()) for number, match in enumerate(found, 1) if match]

    def words(self, name):
        return [word for _, text in self.directives(name) for word in text.split()]

    def arguments(self, arch):
        return [self.path, f"--npu-arch={arch}", *INCLUDES, *self.flags()]

    def flags(self):
        has_host = any(re.match(r'#include "(host|fault|threads|streams)\.h"', line) for line in self.lines)
        return [*self.words("flags"), *([f"--precompile={TESTS / 'system/standard.h'}"] if has_host else [])]

    def role(self):
        if self.directives("reject"):
            return "refused"
        return "faulty" if self.directives("expect") or self.directives("warns") else "correct"

    def place(self, line):
        return rf"{re.escape(self.path.name)}:{line}:"


PROGRAMS = [Program(path) for folder in ("acceptance", "programs") for path in sorted((TESTS / folder).rglob("*.asc"))]


def each(role):
    cases = [
        pytest.param(program, arch, id=f"{program.name}-{arch}")
        for program in PROGRAMS
        if program.role() == role
        for arch in program.architectures
    ]
    return pytest.mark.parametrize(("program", "arch"), cases)


def messages(result):
    """Standard error without the quoted source lines, where a directive's pattern would match itself."""
    return re.sub(r"(?m)^ *\d* \|.*\n", "", result.stderr)


def findings(text):
    """Each error or warning, together with its notes."""
    return re.split(r"(?m)^(?=.*?: (?:error|warning): )", text)[1:]


def assert_says(program, text):
    for pattern in [pattern for _, pattern in program.directives("says")] + SAYS.get(program.name, []):
        assert re.search(pattern, text), f"nothing matches /{pattern}/ in:\n{text}"


def assert_passes(ascsim, *arguments):
    program = ascsim.build(*arguments)
    for options in ("check=1", "check=0"):
        result = ascsim.execute(program, ASCSIM_OPTIONS=options)
        assert "PASS" in result.stdout.split(), result.stdout
        assert not findings(messages(result)), result.stderr


@each("correct")
def test_passes(ascsim, program, arch):
    assert_passes(ascsim, *program.arguments(arch))


@each("refused")
def test_is_refused(ascsim, program, arch):
    [(line, pattern)] = program.directives("reject")
    text = messages(ascsim.cc(*program.arguments(arch), status=1))
    assert len(re.findall(r"\berror: ", text)) == 1, text
    assert re.search(program.place(line) + r"\d+: error: ", text), text
    assert re.search(pattern, "\n".join(re.findall(r"\b(?:error|note): (.*)", text))), text
    assert_says(program, text)
    assert text.count("note: ") <= 3, text
    assert not re.search(r"(?i)cuda|__device__|__host__ function|address_space|_Float16", text), text
    if "#ifdef FIXED" in program.lines:
        assert_passes(ascsim, *program.arguments(arch), "-DFIXED")


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@each("faulty")
def test_is_reported(ascsim, program, arch, level):
    status = 66 if program.directives("expect") else 0
    text = messages(ascsim.execute(ascsim.build(*program.arguments(arch), level), status=status))
    for directive, severity in (("expect", "error"), ("warns", "warning")):
        for line, kind in program.directives(directive):
            of_kind = [finding for finding in findings(text) if re.match(rf".*: {severity}: .*\[{kind}\]", finding)]
            assert re.search(program.place(line), "".join(of_kind)), f"no {kind} {severity} names line {line}:\n{text}"
    assert_says(program, text)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@each("faulty")
def test_passes_once_fixed(ascsim, program, arch, level):
    assert_passes(ascsim, *program.arguments(arch), level, "-DFIXED")
