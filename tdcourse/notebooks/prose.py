"""Prose as cells. A passage with computed values becomes a folded code cell that shows it.

Plain Markdown has no `{eval}`, and this way the values appear in any Jupyter, with no extension.
"""

import re
from collections.abc import Iterator
from typing import Any

from nbformat import NotebookNode, from_dict

from tdcourse.notebooks.markup import INLINE
from tdcourse.words import words

NOT_YET = "⋯"
FOLDED = {"jupyter": {"source_hidden": True}}


def prose_cells(blocks: list[str], language: str) -> Iterator[NotebookNode]:
    for section in sections([block for block in blocks if block.strip()]):
        # One code cell from the first value to the last, since each shows a line of its own.
        computed = [n for n, block in enumerate(section) if template(block)[1]]
        start, end = (computed[0], computed[-1] + 1) if computed else (0, 0)
        if before := section[:start]:
            yield markdown_cell(before)
        if passage := section[start:end]:
            yield computed_cell("\n\n".join(passage), language)
        if after := section[end:]:
            yield markdown_cell(after)


# nbformat's own constructors validate each cell, which is slow; the whole notebook is validated.
def markdown_cell(blocks: list[str]) -> NotebookNode:
    return from_dict({"cell_type": "markdown", "source": "\n\n".join(blocks), "metadata": {}})


def folded_cell(source: str, **fields: Any) -> NotebookNode:
    cell = {"cell_type": "code", "source": source, "metadata": FOLDED, "execution_count": None}
    return from_dict({**cell, "outputs": [], **fields})


def sections(blocks: list[str]) -> Iterator[list[str]]:
    """Start anew at each heading, so that JupyterLab can fold and link to every section."""
    section: list[str] = []
    for block in blocks:
        if re.match(r"#+ ", block):
            yield section
            section = []
        section.append(block)
    yield section


def template(text: str) -> tuple[str, list[str]]:
    """The text as a format string, and the expressions that fill it."""
    pieces, expressions, done = [], [], 0
    for match in values(text):
        pieces.append(text[done : match.start()])
        expressions.append(match["code"].replace("\n", " ").strip())
        done = match.end()
    pieces.append(text[done:])
    return "{}".join(piece.replace("{", "{{").replace("}", "}}") for piece in pieces), expressions


def values(text: str, start: int = 0, end: int | None = None) -> Iterator[re.Match[str]]:
    for match in INLINE.finditer(text, start, len(text) if end is None else end):
        if match["role"] == "eval":
            yield match
        elif match["text"]:
            yield from values(text, *match.span("text"))


def computed_cell(text: str, language: str) -> NotebookNode:
    form, expressions = template(text)
    source = [
        f"# {words('notebooks', language)['page']['computed']}",
        'display({"text/markdown": (',
        *(f"    {line!r}" for line in form.splitlines(keepends=True)),
        ").format(",
        *(f"    {expression}," for expression in expressions),
        ")}, raw=True)",
    ]
    # Until the cell runs, the passage can be read with gaps for its values.
    waiting = {"text/markdown": form.format(*[NOT_YET] * len(expressions))}
    output = {"output_type": "display_data", "metadata": {}, "data": waiting}
    return folded_cell("\n".join(source), outputs=[output])
