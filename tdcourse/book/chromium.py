"""Find and start the Chromium that prints the PDF."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Error, Playwright, sync_playwright

from tdcourse.errors import UserError

PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
OLDEST = 131  # the first to print running heads and page numbers from a style sheet
HOW_TO_GET = (
    "Run:  python -m playwright install --with-deps chromium\n"
    "or set TDCOURSE_BROWSER to the program of a Chromium, Chrome or Edge that you have."
)


def find_chromium(playwright: Playwright) -> str | None:
    chosen = os.environ.get("TDCOURSE_BROWSER")
    candidates = [chosen] if chosen else [playwright.chromium.executable_path, *PROGRAMS]
    return next(filter(None, map(shutil.which, candidates)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    needed = f"--pdf needs Chromium {OLDEST} or later"
    with sync_playwright() as playwright:
        if not (program := find_chromium(playwright)):
            sought = os.environ.get("TDCOURSE_BROWSER") or "it"
            raise UserError(f"{needed}, and {sought} was not found.\n{HOW_TO_GET}")
        try:
            # Hinting fits letters to a screen's pixels, and spaces them unevenly on paper.
            browser = playwright.chromium.launch(
                executable_path=program, args=["--font-render-hinting=none"]
            )
        except Error as error:
            reason = error.message.splitlines()[0]
            raise UserError(f"{needed}; {program} did not start: {reason}\n{HOW_TO_GET}") from None
        with browser:
            if int(browser.version.partition(".")[0]) < OLDEST:
                raise UserError(f"{needed}, and {program} is {browser.version}.\n{HOW_TO_GET}")
            yield browser


def check_browser() -> None:
    with chromium():
        pass
