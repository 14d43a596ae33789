"""Build the editions side by side, and put the site together."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tdcourse.book import output
from tdcourse.book.downloads import write_downloads
from tdcourse.book.staging import stage
from tdcourse.contents import edition_pages
from tdcourse.errors import UserError
from tdcourse.live.publishing import PAGES, write_live_folder
from tdcourse.notebooks.addresses import site_address
from tdcourse.notebooks.repository import HOW_TO_SET, find_repository
from tdcourse.words import LANGUAGES

# What the theme and Sphinx ship, but no page loads.
UNUSED = (
    "**/*.map",
    "**/*.ttf",
    ".buildinfo",
    "objects.inv",
    "_static/locales/**/*.?o",
    "_static/scripts/fontawesome.js",
)
# Not `-m`: multiprocessing would import that module again in each forked kernel.
BUILD_EDITION = "from tdcourse.book.edition import main; main()"


def build_site(
    root: Path,
    out: Path,
    languages: list[str],
    only: list[str],
    *,
    solutions: bool = False,
    pdf: bool = False,
) -> bool:
    """Build into `out`, which is left alone unless everything succeeds."""
    pages = edition_pages(root, languages[0])
    for page in only:
        if page not in pages:
            raise UserError(f"There is no page {page!r}. The pages are: {', '.join(pages)}")
    # The full check comes when the files are known; this one saves waiting for it.
    expected = [f"{language}/{page}.html" for language in languages for page in only or pages]
    output.check_free(out, ["index.html", *expected])
    site_address(root)  # a mistake in it is named before anything runs
    if find_repository(root) is None and not only:
        print(HOW_TO_SET, flush=True)

    # On Windows, a kernel that is still closing holds its folder.
    with tempfile.TemporaryDirectory(prefix="tdcourse-", ignore_cleanup_errors=True) as temporary:
        work = Path(temporary).resolve()
        for language in languages:
            chosen = only or edition_pages(root, language)
            stage(root, language, work / language / "source", chosen, solutions=solutions)
        site = work / "site"
        site.mkdir()
        with building_editions(root, work, languages, only) as editions:
            if any(page in PAGES or page.startswith("exercises/") for page in only or pages):
                write_live_folder(root, site)
            if not only and len(languages) == len(LANGUAGES):
                from tdcourse.book.landing import write_landing_page  # slow: it imports Numba

                write_landing_page(site)
            if any([edition.wait() for edition in editions]):
                return False
        for language in languages:
            tidy((work / language / "html").rename(site / language), home=pages[0])
        if pdf:
            from tdcourse.book.pdf import add_books  # needs the "pdf" extra

            add_books(root, site, languages, only, solutions=solutions)
        if not only or pages[0] in only:  # the home page links to them
            write_downloads(root, site, languages)
        output.publish(site, out)
    (out / ".nojekyll").touch()  # or GitHub Pages leaves out folders such as _static
    return True


@contextmanager
def building_editions(
    root: Path, work: Path, languages: list[str], only: list[str]
) -> Iterator[list[subprocess.Popen]]:
    # A profile of our own keeps the user's start-up files and history out of the kernels,
    # and the kernels' start-up notices out of the report.
    profile = work / "ipython" / "profile_default"
    profile.mkdir(parents=True)
    (profile / "ipython_kernel_config.py").write_text(
        "c.HistoryManager.enabled = False\nc.IPKernelApp.log_level = 'ERROR'\n"
    )
    environment = os.environ | {
        "PYTHONUTF8": "1",  # a report quotes the pages, whatever the system's encoding
        "IPYTHONDIR": str(profile.parent),
        # The editions already fill the cores, and the book's matrices are tiny.
        "OPENBLAS_NUM_THREADS": "1",
        # A checkout's chapters run that checkout's tdlib, whatever is installed.
        "PYTHONPATH": os.pathsep.join(filter(None, [str(root), os.environ.get("PYTHONPATH")])),
    }
    with ExitStack() as stack:
        processes = []
        for language in languages:
            arguments = [str(root), language, str(work / language), *only]
            command = [sys.executable, "-P", "-c", BUILD_EDITION, *arguments]
            processes.append(stack.enter_context(subprocess.Popen(command, env=environment)))
            stack.callback(processes[-1].terminate)  # if anything here fails first
        yield processes


def tidy(edition: Path, home: str) -> None:
    shutil.copyfile(edition / f"{home}.html", edition / "index.html")
    for pattern in UNUSED:
        for path in edition.glob(pattern):
            path.unlink()
