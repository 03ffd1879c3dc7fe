"""Fixtures that drive the built `ascsim` command as a user would, each test in a folder of its own."""

import os
import re
import subprocess
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ASCSIM_BUILD_DIR", ROOT / "build"))
PATIENCE = 600  # seconds; only so that a hang ends


class Ascsim:
    """Runs commands in `folder`. With `status`, any other exit status fails the test; None accepts all."""

    def __init__(self, folder, cache):
        self.path = BUILD / "bin/ascsim"
        self.folder = folder
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("ASCSIM_", "ASCEND_"))}
        self.env["ASCSIM_CACHE_DIR"] = str(cache)

    def execute(self, *command, status=0, **variables):
        """Runs any program. Keyword arguments are environment variables."""
        result = subprocess.run(
            [str(word) for word in command],
            cwd=self.folder,
            env=self.env | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=PATIENCE,
        )
        if status is not None and result.returncode != status:
            output = (result.stdout + result.stderr).encode(errors="backslashreplace").decode()
            pytest.fail(f"{' '.join(result.args)}\nended with {result.returncode}, not {status}:\n{output}")
        return result

    def printed(self, *command):
        """The lines that a successful program prints, without the label of the core that printed each."""
        return re.sub(r"(?m)^\[AI[CV] Block \d+/\d+\] ", "", self.execute(*command).stdout).splitlines()

    def __call__(self, *arguments, **options):
        return self.execute(self.path, *arguments, **options)

    def cc(self, *arguments, **options):
        return self("cc", *arguments, **options)

    def build(self, *arguments, output="a.out"):
        """Compiles and links, and returns the executable."""
        self.cc(*arguments, "-o", output)
        return self.folder / output

    def write(self, name, content):
        """Creates a file from bytes, or from text without its common indentation and its first line break."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return path


@pytest.fixture(scope="session")
def root():
    """The checkout."""
    return ROOT


@pytest.fixture(scope="session")
def cache():
    """The compile cache that all tests share, so that each precompiled header is made once."""
    return BUILD / "tests/cache"


@pytest.fixture(scope="module")
def python_environment(cache):
    """For the Python package, whose workers take this process's variables."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASCSIM_CACHE_DIR", str(cache))
        patch.delenv("ASCSIM_OPTIONS", raising=False)
        yield


@pytest.fixture
def ascsim(tmp_path, cache):
    return Ascsim(tmp_path, cache)


@pytest.fixture(scope="module")
def module_ascsim(tmp_path_factory, cache):
    """For a module's fixture that builds once what several tests use."""
    return Ascsim(tmp_path_factory.mktemp("module"), cache)
