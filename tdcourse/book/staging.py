"""Lay out one edition's sources in a temporary folder, which is all that Sphinx gets to read.

chapters/es/03-sarsa.md becomes 03-sarsa.md, and exercises/es/x.ipynb becomes exercises/x.ipynb,
so that a page has the same address in both editions.
"""

import re
import shutil
from collections.abc import Collection
from pathlib import Path

import nbformat
import yaml
from nbformat.v4 import new_markdown_cell, new_notebook

from tdcourse.contents import edition_pages, edition_parts
from tdcourse.errors import UserError
from tdcourse.pages import BIBLIOGRAPHY, source_of


def stage(
    root: Path, language: str, folder: Path, pages: Collection[str], *, solutions: bool = False
) -> None:
    """Copy `pages` into `folder`. The others become outlines, so that links to them resolve."""
    solved = {}
    if solutions:
        from tdcourse.exercises import self_study_pages

        solved = {name: nbformat.writes(page) for name, page in self_study_pages(root, language)}
    for page in edition_pages(root, language):
        source = root / source_of(page, language)
        target = folder / (page + source.suffix)
        target.parent.mkdir(parents=True, exist_ok=True)
        if page not in pages:
            target.write_text(outline(source), encoding="utf-8")
        elif source.is_file():
            text = solved.get(source.name) or source.read_text(encoding="utf-8")
            target.write_text(relink(text, language), encoding="utf-8")
        else:
            raise UserError(f"{source} is listed in _toc.yml but does not exist")

    if (pictures := root / "chapters" / language / "pictures").is_dir():
        shutil.copytree(pictures, folder / pictures.name)
    (folder / BIBLIOGRAPHY).parent.mkdir()
    shutil.copyfile(root / BIBLIOGRAPHY, folder / BIBLIOGRAPHY)
    first, *rest = edition_parts(root, language)
    parts = [part | {"chapters": [{"file": page} for page in part["chapters"]]} for part in rest]
    toc = {"format": "jb-book", "root": first["chapters"][0], "parts": parts}
    (folder / "_toc.yml").write_text(yaml.safe_dump(toc), encoding="utf-8")


def relink(text: str, language: str) -> str:
    """Turn links that work in the checkout into links that work in the staged folder."""
    text = text.replace(f"](../../exercises/{language}/", "](exercises/")
    return text.replace(f"](../../chapters/{language}/", "](../")


def outline(source: Path) -> str:
    """A page reduced to what other pages refer to: its headings, labels and bibliography."""
    if source.suffix == ".ipynb":
        return nbformat.writes(new_notebook(cells=[new_markdown_cell(f"# {source.stem}")]))
    text = source.read_text(encoding="utf-8") if source.is_file() else ""
    title = re.search(r"^# .+", text, re.MULTILINE)
    lines = [title[0] if title else f"# {source.stem}"]
    lines += re.findall(r"^##+ .+", text, re.MULTILINE)
    lines += [f"{label}\n## …" for label in re.findall(r"^\(\S+\)=$", text, re.MULTILINE)]
    lines += [f"$$ x {label}" for label in re.findall(r"\$\$ \(\S+\)$", text, re.MULTILINE)]
    if source.stem == "bibliography":
        lines.append("```{bibliography}\n```")
    return "\n\n".join(lines) + "\n"
