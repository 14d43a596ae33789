"""Build one edition. Runs as a process of its own, because Sphinx keeps global state."""

import io
import re
import sys
import time
from pathlib import Path

from jupyter_book.config import get_final_config
from myst_nb.core.execute import ExecutionError
from sphinx.application import Sphinx
from sphinx.util.console import nocolor, strip_escape_sequences
from sphinx.util.docutils import docutils_namespace, patch_docutils

from tdcourse.contents import edition_pages
from tdcourse.pages import source_of
from tdcourse.words import LANGUAGES, words


def build_edition(root: Path, language: str, work: Path, only: list[str]) -> list[str]:
    """Turn work/source into work/html (or `only` these pages), and return what went wrong."""
    staged = work / "source"
    config, _ = get_final_config(
        user_yaml=root / "_config.yml",
        cli_config={
            "latex_individualpages": False,
            "external_toc_path": (staged / "_toc.yml").as_posix(),
            "language": words("languages", language)["sphinx_language"],
            "html_title": words("book", language)["title"],
            "nitpicky": True,
            "tdcourse_root": str(root),
            "tdcourse_edition": language,
        },
    )
    warnings = io.StringIO()
    nocolor()
    with patch_docutils(), docutils_namespace():
        app = Sphinx(staged, None, work / "html", work / "doctrees", "html", config, None, warnings)
        report_times(app, language, only or edition_pages(root, language))
        app.connect("env-before-read-docs", lambda _app, _env, pages: stagger(pages, language))
        try:
            app.build(filenames=[str(path) for page in only for path in staged.glob(f"{page}.*")])
        except ExecutionError as error:
            warnings.write(f"{error}: a cell failed.\n{error.__cause__}\n")

    def name_source(match: re.Match[str]) -> str:
        return source_of(match[1].replace("\\", "/"), language)

    staged_path = re.escape(str(staged)) + r"[/\\]([\w/\\-]+)(?:\.(?:md|ipynb|rst))*"
    return re.sub(
        staged_path, name_source, strip_escape_sequences(warnings.getvalue())
    ).splitlines()


def stagger(pages: list[str], language: str) -> None:
    """Each edition starts at another chapter, and so finds compiled what the others have run."""
    chapters = sum(page[0].isdigit() for page in pages)
    first = chapters * 3 // 4 * LANGUAGES.index(language)  # the early ones compile the most
    pages[:] = pages[first:] + pages[:first]


def report_times(app: Sphinx, language: str, pages: list[str]) -> None:
    """Print how long each page took to run, as soon as it is done."""
    started: dict[str, float] = {}

    def start(app: Sphinx, page: str, _source: list[str]) -> None:
        started[page] = time.perf_counter()

    def finish(app: Sphinx, _doctree: object) -> None:
        page = app.env.docname
        if page in pages:
            line = f"{time.perf_counter() - started[page]:6.1f} s  {language}/{page}\n"
            print(line, end="", flush=True)  # in one write, as the editions share the terminal

    app.connect("source-read", start)
    app.connect("doctree-read", finish)


def main() -> None:
    root, language, work, *only = sys.argv[1:]
    try:
        problems = build_edition(Path(root), language, Path(work), only)
    except KeyboardInterrupt:  # the command says so once, for both editions
        sys.exit(130)
    sys.exit("\n".join(problems) or None)
