"""A page of the book as a notebook that reads and runs in any Jupyter."""

import copy
import functools
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

import jupytext
from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from tdcourse.contents import edition_pages
from tdcourse.errors import UserError
from tdcourse.notebooks.addresses import SERVED_FROM, site_address
from tdcourse.notebooks.citations import Citations
from tdcourse.notebooks.links import SITE_ONLY, Links
from tdcourse.notebooks.markup import Rewriter, split_blocks
from tdcourse.notebooks.prose import FOLDED, folded_cell, prose_cells
from tdcourse.notebooks.wheel import wheel_name
from tdcourse.pages import BIBLIOGRAPHY, language_of, source_of
from tdcourse.words import words

METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}
FOLDING_TAGS = {"hide-input", "hide-cell", "remove-input", "remove-cell"}
INSTALL = """\
# {comment}
try:
    import tdcourse
except ModuleNotFoundError:
    %pip install --quiet {wheel}
    try:
        import tdcourse
    except ModuleNotFoundError:
        raise RuntimeError(
{message}
        ) from None"""


def pages(root: Path, language: str) -> list[str]:
    """Those that _toc.yml lists, and no other file that lies beside them: it may hold answers."""
    names = edition_pages(root, language)
    return [source_of(name, language) for name in names if name not in SITE_ONLY]


def to_notebook(
    root: Path, page: str, *, alone: bool = False, site: str | None = None
) -> NotebookNode:
    """`page` is a source path from the root, such as "chapters/es/03-sarsa.md". Nothing is run.

    A notebook that is `alone` links to the site's pages, and not to the notebooks around it.
    """
    site = site or site_address(root)
    try:
        cells = list(convert(root, PurePosixPath(page), Links(root, page, site, alone)))
    except UserError as error:
        raise UserError(f"{page}: {error}") from None
    for number, cell in enumerate(cells):
        # The same page gives the same file. An exercise's code cells are known by their ids.
        if page.endswith(".md") or cell.cell_type != "code":
            cell.id = f"page-{number}"
    if any(cell.cell_type == "code" for cell in cells):
        cells.insert(0, install_cell(wheel_name(root), site, language_of(page)))
    return new_notebook(cells=cells, metadata=METADATA)


def cells_when_served(root: Path, page: str) -> dict[str, Any]:
    """For a page to put its own address in its notebook, where the build was given none."""
    cells = (
        [] if site_address(root) else to_notebook(root, page, alone=True, site=SERVED_FROM).cells
    )
    changed = {cell.id: cell for cell in cells if SERVED_FROM in cell.source}
    return {"address": SERVED_FROM, "cells": changed}


@functools.cache  # a build makes several notebooks of a page
def read_cells(text: str, form: str) -> list[NotebookNode]:
    return jupytext.reads(text, form).cells


def convert(root: Path, page: PurePosixPath, links: Links) -> Iterator[NotebookNode]:
    language, is_chapter = page.parent.name, page.suffix == ".md"
    says = words("notebooks", language)["page"]
    text = (root / page).read_text(encoding="utf-8-sig")
    cells = copy.deepcopy(read_cells(text, "md:myst" if is_chapter else "ipynb"))
    citations = Citations(root / BIBLIOGRAPHY, language)
    whole = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    rewriter = Rewriter(page, whole, citations, links)

    blocks: list[str] = []
    introduced = not is_chapter
    for cell in cells:
        if cell.cell_type != "code":
            blocks += map(rewriter.rewrite, split_blocks(cell.source))
            continue
        if not introduced:
            blocks.append(f"> {says['how_to_run']}")
            introduced = True
        yield from prose_cells(blocks, language)
        caption = cell.metadata.pop("mystnb", {}).get("figure", {}).get("caption")
        blocks = [says["figure"] + rewriter.inline(caption.strip())] if caption else []
        if FOLDING_TAGS.intersection(cell.metadata.get("tags", [])):
            cell.metadata.update(FOLDED)
        yield cell
    if citations.cited:
        blocks += [f"## {says['references']}", citations.listing(citations.cited)]
    yield from prose_cells(blocks, language)


def install_cell(wheel: str, site: str, language: str) -> NotebookNode:
    """Where the course is there, this is one import. The address stands only in a magic, which the
    runner leaves out, so every copy of an exercise means the same to it."""
    says = words("notebooks", language)["install"]
    message = (says["missing"] % (wheel, wheel)).splitlines(keepends=True)
    source = INSTALL.format(
        comment=says["comment"],
        wheel=(site or "./") + wheel,
        message="\n".join(f"            {line!r}" for line in message),
    )
    return folded_cell(source, id="install")
