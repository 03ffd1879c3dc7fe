"""Headless Chromium with no network, for the tests, the benchmark and the picture of a profile's report."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import BrowserContext, sync_playwright


@contextmanager
def chromium() -> Iterator[BrowserContext]:
    program = shutil.which("chromium")
    if program is None:
        raise FileNotFoundError("chromium is not installed; run scripts/setup.sh test")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--host-resolver-rules=MAP * ~NOTFOUND"])
        context = browser.new_context(viewport={"width": 1400, "height": 900}, offline=True)
        context.set_default_timeout(600_000)  # milliseconds; only so that a hang ends
        yield context
        browser.close()
