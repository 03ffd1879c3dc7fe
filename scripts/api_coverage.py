"""Prints docs/api-coverage.md: which documented device functions the headers have, and which of them tests name.

build/venv/bin/python scripts/api_coverage.py > docs/api-coverage.md
"""

import ast
import csv
import os
import re
import subprocess
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("ASCSIM_BUILD_DIR", ROOT / "build"))
CHIPS = ("2201", "3510")
SCRIPT = "scripts/api_coverage.py"
LIST = "scripts/documented_functions.tsv"

HEADERS = [
    "kernel_operator.h",
    "kernel_operator_list_tensor_intf.h",
    "c_api/asc_simd.h",
    "lib/matmul_intf.h",
    "lib/conv/conv3d/conv3d_api.h",
    "lib/conv_backprop/conv3d_bp_filter_api.h",
    "lib/conv_backprop/conv3d_bp_input_api.h",
    "tensor_api/tensor.h",
    "utils/debug/asc_assert.h",
    "utils/debug/asc_dump.h",
    "utils/debug/asc_printf.h",
    "utils/debug/asc_time.h",
]
SIMT_HEADERS = [f"simt_api/{name}.h" for name in ("asc_fp16", "asc_bf16", "asc_fp8", "asc_simt", "cooperative_groups")]
CUSTOM_POOL = "class CustomPool { EXTERN_IMPL_BUFPOOL(CustomPool, AscendC::TPosition::VECCALC, 4) };"

# Where else the members of a documented class are declared: its bases, or the class that it is another name for.
BASES = {
    "TQue": ["TQueBind"],
    "TSCM": ["TQueBind"],
    "TPipe": ["api::BufferSource"],
    "TBufPool": ["api::BufferSource"],
    "Te::Tensor": ["Te::BaseTensor", "Te::GlobalTensor"],
    "Matmul": ["matmul::Object"],
    "Conv3D": ["convolution::Forward", "convolution::Object"],
    "Conv3DBackpropInput": ["convolution::InputGradient", "convolution::Gradient", "convolution::Object"],
    "Conv3DBackpropFilter": ["convolution::FilterGradient", "convolution::Gradient", "convolution::Object"],
    "coalesced_group": ["simt::Lanes"],
    "thread_block_tile": ["simt::Lanes", "simt::Warps"],
}

# The tables whose rows end with the types on each chip, by the area that they serve.
TABLES = {"Vector": "api/tables/arithmetic.inc", "Library": "library/tables/lanewise.inc", "C API: cube": "c/mmad.h"}

METHOD = f"""\
## Method

[The list](../{LIST}) has each name in the prototypes of the vendor's API reference
(asc-devkit, commit 82b89a1), with the chips that its page gives. A model extracted it; its areas are model-labelled.
It leaves out HCCL, host functions, constructors, operators, type traits, and what neither chip has.
`asc_mmad_s4` shares a page with `asc_mmad`, and counts only for dav-2201: the migration guide says that dav-3510's cube
unit has no 4-bit integers.

- *Supported*: Clang finds the name in its namespace or class in the headers for that chip, or it is one of ascsim's
  macros. No header refuses it outright, and no table of types marks it as absent from that chip. This does not
  tell whether every overload, type and parameter works. Those that do not end with status 69, and the
  [API pages](../README.md#documentation) list them.
- *Tested*: it is supported, and a test program for that chip names it, once the tests' own macros are expanded. The
  tests that hold only refusals do not count. This does not tell whether the call runs, or its result is checked. Scopes
  are ignored, so a test of `Add` also counts for `Reg::Add`.

The shares therefore err on the high side, though a function that tests reach only through another counts as untested.
Each name counts once for each area. The C API and SIMT have a name for each cast and rounding mode, so they weigh most.
Neither word says that a result has been compared with a chip's.
"""


@dataclass(frozen=True)
class Entry:
    """One function on one chip."""

    area: str
    name: str
    chip: str
    supported: bool
    tested: bool


def output(*command: str | Path, source: str = "") -> str:
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def text_of(paths: Iterable[Path]) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in paths if path.is_file())


def clang() -> Path:
    """The one that ascsim was built to run."""
    return Path(
        output(BUILD / "bin/ascsim", "cc", "--version").partition("InstalledDir: ")[2].splitlines()[0], "clang++"
    )


def declared(chip: str) -> set[str]:
    """The qualified names that a kernel can use, without the outermost namespace."""
    flags = output(BUILD / "bin/ascsim", "cc", "--print-clang-flags", f"--npu-arch=dav-{chip}").splitlines()
    flags += [f"-fplugin={BUILD}/lib/ascsim/ascsim_plugin.so", "-fsyntax-only", "-Xclang", "-ast-list"]
    source = "".join(f'#include "{header}"\n' for header in HEADERS + (SIMT_HEADERS if chip != "2201" else []))
    listing = re.sub(r"<.*>", "", output(clang(), *flags, "-DASCENDC_CPU_DEBUG", "-", source=source + CUSTOM_POOL))
    names = set(re.sub(r"(?m)^(AscendC|ascsim::c|ascsim|cooperative_groups)::", "", listing).splitlines())

    headers = text_of((ROOT / "include").rglob("*"))
    names |= set(re.findall(r"#define (\w+)", headers + text_of((ROOT / "src/operators").iterdir())))
    names |= {f"aicpu::{name}" for name in re.findall(r"(\w+)\(", text_of([ROOT / "include/aicpu_api.h"]))}
    refused = re.findall(r"ASCSIM_LACKING_CALL\(\w+, (\w+)", headers)
    refused += re.findall(r'ASCSIM_UNSUPPORTED_IF\(.*, "(\w+)"\)', headers)
    return names - {name + suffix for name in refused for suffix in ("", "_sync")}


def absent(chip: str) -> Iterator[tuple[str, str]]:
    for area, table in TABLES.items():
        for row in re.findall(r"(?m)^ASCSIM_(?:ROW|PRODUCT)\((.*)\)", text_of([ROOT / "include/ascsim" / table])):
            cells = [cell.strip() for cell in row.split(",")]
            if cells[CHIPS.index(chip) - len(CHIPS)] == "absent":
                yield area, cells[0]


def with_own_includes(path: Path) -> str:
    """A test's text with the tests' headers and the product's tables in place, and no other include."""

    def contents(include: re.Match[str]) -> str:
        places = [path.parent, ROOT / "tests", ROOT / "tests/acceptance", ROOT / "tests/acceptance/faults"]
        places += [ROOT / "include"] if include[1].endswith(".inc") else []
        found = [place / include[1] for place in places if (place / include[1]).is_file()]
        return with_own_includes(found[0]) if found else ""

    return re.sub(r'(?m)^#include ["<](.*)[">].*', contents, text_of([path]))


def named_by_tests(chip: str) -> set[str]:
    pieces = []
    for path in sorted((ROOT / "tests").rglob("*")):
        if "rejects" in path.parts or path.name in ("test_refusals.py", "test_communication.py"):
            continue
        if path.suffix == ".py":  # the programs are the strings that hold a statement
            nodes = ast.walk(ast.parse(text_of([path])))
            strings = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
            pieces += [" ".join(re.findall(r"(\w+)[<(]", string)) for string in strings if ");" in string]
        elif path.suffix in (".asc", ".aicpu") or path.parent.name == "op_kernel":
            comments = " ".join(re.findall(r"(?m)^// (?:arch:|Variant) .*", text_of([path])))
            if "// arch:" not in comments or f"dav-{chip}" in comments:
                source = with_own_includes(path)
                pieces += [source, *(f"#undef {name}" for name in re.findall(r"#define (\w+)", source))]
    flags = ["-E", "-P", "-w", "-x", "c++", f"-D__ASCSIM_ARCH__={chip}", f"-D__NPU_ARCH__={chip}", "-DFIXED"]
    expanded = output(clang(), *flags, "-", source="\n".join(pieces))
    return set(re.findall(r"\w+", re.sub(r'"(?:\\.|[^"\\\n])*"', "", expanded)))


def entries() -> Iterator[Entry]:
    rows = list(csv.DictReader(text_of([ROOT / LIST]).splitlines(), delimiter="\t"))
    for chip in CHIPS:
        names, refused, named = declared(chip), set(absent(chip)), named_by_tests(chip)
        for row in rows:
            if chip in row["chips"].split():
                scope, _, last = row["name"].rpartition("::")
                spellings = {row["name"], *(f"{base}::{last}" for base in BASES.get(scope, []))}
                supported = bool(spellings & names) and (row["area"], last.removesuffix("_sync")) not in refused
                yield Entry(row["area"], row["name"], chip, supported, supported and last in named)


def by_area(chosen: Iterable[Entry]) -> Iterator[tuple[str, list[Entry]]]:
    for area, group in groupby(sorted(chosen, key=lambda entry: (entry.area, entry.name)), lambda entry: entry.area):
        yield area, list(group)


def counts(group: list[Entry]) -> list[int]:
    return [len(group), sum(entry.supported for entry in group), sum(entry.tested for entry in group)]


def summary(everything: list[Entry]) -> Iterator[str]:
    yield "| Area | " + " | ".join(f"dav-{chip}: documented | Supported | Tested" for chip in CHIPS) + " |"
    yield "|---|" + "--:|" * 3 * len(CHIPS)
    for area, group in [*by_area(everything), ("**All**", everything)]:
        on_chips = [counts([entry for entry in group if entry.chip == chip]) for chip in CHIPS]
        yield f"| {area} | " + " | ".join(str(n) if three[0] else "" for three in on_chips for n in three) + " |"


def listing(chosen: list[Entry], everything: list[Entry]) -> Iterator[str]:
    """A name has its chip beside it if the other chip has the function too, and is not listed."""
    yield "| Area | Functions |\n|---|---|"
    others = {(entry.area, entry.name) for entry in set(everything) - set(chosen)}
    for area, group in by_area(chosen):
        names = (f"`{e.name}`" + (f" (dav-{e.chip})" if (area, e.name) in others else "") for e in group)
        yield f"| {area} | {', '.join(dict.fromkeys(names))} |"


def page() -> Iterator[str]:
    everything = list(entries())
    documented, supported, tested = counts(everything)
    rest, rest_supported, rest_tested = counts([e for e in everything if not e.area.startswith(("C API", "SIMT"))])
    yield f"# API coverage\n\n<!-- Made by {SCRIPT}. -->\n"
    yield textwrap.fill(
        f"Counting each function once for each chip that has it, the vendor documents {documented:,} device functions. "
        f"Of these, {supported / documented:.1%} are supported, and {tested / documented:.1%} are supported and named "
        f"by a test. Outside the C API and SIMT, those shares are {rest_supported / rest:.1%} and "
        f"{rest_tested / rest:.1%}. Every documented function that this page does not name is both.",
        width=120,
    )
    yield f"\n```sh\nbuild/venv/bin/python {SCRIPT} > docs/api-coverage.md\n```\n"
    yield from summary(everything)
    yield "\n## Not supported\n"
    yield from listing([entry for entry in everything if not entry.supported], everything)
    if untested := [entry for entry in everything if entry.supported and not entry.tested]:
        yield "\n## Supported, and named by no test\n"
        yield from listing(untested, everything)
    yield "\n" + METHOD.rstrip()


if __name__ == "__main__":
    print("\n".join(page()))
