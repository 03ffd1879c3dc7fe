"""Holds the manual to the product: its commands and their output, its excerpts, its links and its generated page.

In a `text` block, a line that starts with `$ ` is a command and the rest is all that it prints, or all of its
standard error; `...` stands for any lines. In a `sh` block, each `ascsim` command must succeed.
"""

import re
import shlex
import shutil
import sys
import textwrap
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
README, TUTORIAL = ROOT / "README.md", ROOT / "docs/tutorial.md"
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page, language):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info == language]


def sessions(page):
    """Each command, and the output that the page shows for it."""
    pieces = [piece for block in blocks(page, "text") for piece in re.split(r"(?m)^\$ ", block)[1:]]
    return [tuple(piece.split("\n", 1)) for piece in pieces]


def commands(page):
    """Those of the `sh` blocks, and those in the text that run an example."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    lines += re.findall(r"`(ascsim \w+ examples/.*?)`", page.read_text(encoding="utf-8"))
    return [shlex.split(line, comments=True) for line in lines]


def links(page):
    inline = [child for token in tokens(page) for child in token.children or []]
    return [unquote(token.attrs[key]) for token in inline for key in ("href", "src") if key in token.attrs]


def anchors(page):
    """As GitHub makes them."""
    found = []
    parsed = tokens(page)
    for opening, heading in zip(parsed, parsed[1:], strict=False):
        if opening.type == "heading_open":
            text = "".join(child.content for child in heading.children)
            found.append(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-"))
    return {*found, *(f"{anchor}-{n}" for anchor in found for n in range(1, found.count(anchor)))}


@pytest.fixture
def checkout(ascsim):
    """A folder with the examples, and with the files that the README leaves to its reader."""
    shutil.copytree(ROOT / "examples", ascsim.folder / "examples")
    ascsim.write("kernel.asc", '#include "examples/tutorial/spmd.asc"\n')
    np.save(ascsim.folder / "x.npy", np.ones(64, np.float16))
    ascsim.env["PATH"] = f"{ascsim.path.parent}:{ascsim.env['PATH']}"
    return ascsim


def test_both_pages_show_output():
    assert sessions(README) and sessions(TUTORIAL)


@pytest.mark.parametrize(("command", "shown"), sorted({*sessions(README), *sessions(TUTORIAL)}), ids=lambda x: x[:48])
def test_command_prints_what_is_shown(checkout, command, shown):
    result = checkout.execute("sh", "-c", command, status=66 if ": error: " in shown else 0)
    printed = result.stdout + result.stderr
    pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line + "\n") for line in shown.splitlines())
    assert re.fullmatch(pattern, printed) or re.fullmatch(pattern, result.stderr), f"it prints:\n{printed}"


def test_the_readmes_commands_succeed(checkout):
    """Other tests build CMake projects and install the package. The scripts would build and test all over again."""
    for words in commands(README):
        if words[0] == "ascsim":
            checkout.execute(*words)
        elif words[0].startswith("scripts/"):
            assert shutil.which(ROOT / words[0]), words
    assert (np.load(checkout.folder / "y.npy") == 2.5).all()


def test_the_readmes_python_scales_an_array(checkout):
    [code] = blocks(README, "python")
    script = f"import ascsim, numpy\nx = numpy.load('x.npy')\n{code}print(y.sum())"
    assert checkout.printed(sys.executable, "-B", "-c", script) == ["160.0"]


def test_the_chinese_readme_has_the_same_commands_output_links_and_figures():
    def facts(page):
        figures = re.findall(r"\d+(?:\.\d+)?", page.read_text(encoding="utf-8"))
        return commands(page), sessions(page), links(page)[1:], sorted(figures)

    assert facts(ROOT / "README.zh.md") == facts(README)


@pytest.mark.parametrize("excerpt", blocks(TUTORIAL, "cpp"), ids=lambda excerpt: excerpt[:32])
def test_excerpt_is_from_a_program_that_the_tutorial_links(excerpt):
    sources = [(TUTORIAL.parent / link).read_text() for link in links(TUTORIAL) if link.startswith("../examples/")]
    assert any(textwrap.indent(excerpt, "  " * depth) in source for source in sources for depth in range(3)), excerpt


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_resolve(page):
    broken = []
    for link in links(page):
        url = urlsplit(link)
        target = page.parent / url.path if url.path else page
        if not url.scheme and not (target.exists() and (not url.fragment or url.fragment in anchors(target))):
            broken.append(link)
    assert not broken


def test_the_coverage_page_is_current(ascsim):
    script = ROOT / "scripts/api_coverage.py"
    made = ascsim.execute(sys.executable, "-B", script, ASCSIM_BUILD_DIR=str(ascsim.path.parents[1])).stdout
    assert made == (ROOT / "docs/api-coverage.md").read_text(), f"run {script} as that page shows"
