"""Makes docs/report.png, the report of examples/tuning.asc.

PYTHONPATH=tests/system build/venv/bin/python scripts/screenshot.py
"""

import io
import subprocess
import tempfile
from pathlib import Path

from browser import chromium
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
ZOOMS = 7


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        # The report names files relative to the working folder.
        command = ["build/bin/ascsim", "profile", "--profile", folder, "examples/tuning.asc"]
        subprocess.run(command, cwd=ROOT, check=True)
        page = browser.new_page()
        page.goto(Path(folder, "report.html").as_uri() + "#2")
        for _ in range(ZOOMS):
            page.dispatch_event("#zoom-in", "click")
        height = page.locator(".trio").evaluate("charts => charts.getBoundingClientRect().bottom + 10")
        width = page.evaluate("innerWidth")
        picture = page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": width, "height": height})
    # A palette keeps the file small.
    Image.open(io.BytesIO(picture)).quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=4).save(
        ROOT / "docs/report.png", optimize=True
    )


if __name__ == "__main__":
    main()
