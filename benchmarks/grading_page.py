"""How fast the grading page is. From the checkout's root, with a built site:

python -m benchmarks.grading_page _build/site [--students 200] [--browser firefox] [--mishaps]
"""

import argparse
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.grading import Cost, check_rows, make_class
from tests.browser.conftest import launch
from tests.browser.grading_page import GradingPage, zipped
from tests.grading import classes

# The longest that the page goes without running a timer: how long a click could have to wait.
WATCH_PAUSES = """() => {
  let last = performance.now();
  window.longest = 0;
  setInterval(() => (longest = Math.max(longest, -last + (last = performance.now()))), 20);
}"""


def browser_usage() -> tuple[float, float]:
    """Processor seconds so far, and megabytes now."""
    seconds = size = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])
            size += process.memory_full_info().uss / 2**20
    return seconds, size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--browser", choices=["chromium", "firefox"], default="chromium")
    parser.add_argument("--mishaps", action="store_true", help="with the default limits")
    args = parser.parse_args()
    cases = make_class(args.students, args.mishaps)
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        folder = Path(temporary)
        download = zipped(classes.write_class(folder / "class", cases), folder / "download.zip")
        page = launch(playwright, args.browser).new_page()
        grader = GradingPage(page, f"{args.site.resolve().as_uri()}/")
        grader.fill(download, [3])
        page.evaluate(WATCH_PAUSES)
        (before, peak), start = browser_usage(), time.perf_counter()
        grader.field("grade").click()
        while not page.locator("#grade-results, [data-trouble]").count():
            page.wait_for_timeout(1000)
            peak = max(peak, browser_usage()[1])
        wall = time.perf_counter() - start
        Cost(len(cases), wall, browser_usage()[0] - before, peak).show(f"page, {args.browser}")
        print(f"  longest pause of the page: {page.evaluate('longest'):.0f} ms")
        if refusal := grader.settle():
            sys.exit(refusal)
        check_rows(grader.folder(folder / "out"), cases)


if __name__ == "__main__":
    main()
