"""Each folder includes only the folders below it. docs/architecture.md gives the reasons."""

import re

import pytest

ABI = "include/ascsim/abi"
API = "include"  # the rest of it
ISA = {ABI, "src/numeric", "src/events", "src/chips"}
OBSERVER = {ABI, "src/events", "src/chips", "src/report"}
MACHINE = ISA | {"src/isa", "src/report"}
OPERATORS = {ABI, API, "src/chips", "src/numeric", "src/report", "src/runtime", "src/host", "src/session"}
STATUS = "src/status"  # for any folder of src

MAY_INCLUDE = {
    ABI: set(),
    API: {ABI},
    "src/chips": set(),
    "src/numeric": set(),
    "src/report": set(),
    "src/events": {ABI},
    "src/compiler": {ABI, "src/chips"},
    "src/isa": ISA,
    "src/machine": MACHINE,
    "src/check": OBSERVER,
    "src/timing": OBSERVER,
    "src/runtime": MACHINE | {API, "src/machine", "src/check", "src/timing"},
    "src/host": {API, "src/chips", "src/runtime"},
    "src/session": {API, "src/numeric"},
    "src/operators": OPERATORS,
    "src/aclnn": OPERATORS | {"src/operators"},
    "src/worker": OPERATORS | {"src/operators", "src/aclnn", "src/check"},
    "src/cli": {API, "src/chips", "src/compiler", "src/report", "src/runtime", "src/session", "src/worker"},
    STATUS: set(),
}

# Every program would pay for these at each build.
HEAVY = {"algorithm", "chrono", "filesystem", "fstream", "functional", "iostream", "random", "regex", "sstream"}


def layer(path):
    return max((name for name in MAY_INCLUDE if path.is_relative_to(name)), key=len, default=None)


@pytest.fixture(scope="module")
def includes(root):
    """For each #include: the file that has it, the name, and the project's file of that name or None."""
    found = []
    for file in sorted([*(root / "src").rglob("*"), *(root / "include").rglob("*")]):
        if file.suffix not in {".h", ".cpp", ".inc"}:
            continue
        for name in re.findall(r'(?m)^\s*#\s*include\s*["<](.*?)[">]', file.read_text()):
            places = (folder / name for folder in (file.parent, root / "src", root / "include"))
            target = next((place.resolve().relative_to(root) for place in places if place.is_file()), None)
            found.append((file.relative_to(root), name, target))
    assert any(target for _, _, target in found)
    return found


def test_every_folder_has_a_rule(includes):
    assert {str(file) for file, _, _ in includes if layer(file) is None} == set()


def test_includes_point_down(includes):
    wrong = [
        f"{file} includes {name}"
        for file, name, target in includes
        if target and layer(target) not in {layer(file), *MAY_INCLUDE.get(layer(file), ())}
        if not (layer(target) == STATUS and file.is_relative_to("src"))
    ]
    assert wrong == []


def test_only_the_compiler_uses_llvm(includes):
    assert {layer(file) for file, name, _ in includes if name.startswith(("llvm/", "clang/"))} == {"src/compiler"}


def test_public_headers_include_no_library_and_nothing_heavy(includes):
    outside = [(file, name) for file, name, target in includes if file.is_relative_to(API) and target is None]
    wrong = [f"{file} includes {name}" for file, name in outside if name in HEAVY or re.match(r"(?!sys/).*/", name)]
    # For host code, which counts on them.
    assert sorted(wrong) == [
        "include/log/log.h includes functional",
        "include/register/tilingdata_base.h includes iostream",
    ]
