"""The two editions of each page are in step, section by section."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from myst_nb.core.read import read_myst_markdown_notebook

from tdcourse.contents import edition_pages
from tdcourse.pages import source_of

ROOT = Path(__file__).parents[2]
PAGES = [page for page in edition_pages(ROOT, "es") if "/" not in page]


def equations(text):
    found = re.findall(r"\$\$(.+?)\$\$", text, re.DOTALL)
    wordless = [re.sub(r"\\text\{[^}]*\}|\s", "", equation) for equation in found]
    return [equation.rstrip(".,;，。；") for equation in wordless]


def split_at_headings(text):
    """Pairs of a heading's level (None before the first) and the text from there to the next."""
    lines = text.splitlines()
    headings = [token for token in MarkdownIt().parse(text) if token.type == "heading_open"]
    starts = [0, *(token.map[0] for token in headings), len(lines)]
    for index, level in enumerate([None, *(token.tag for token in headings)]):
        yield level, "\n".join(lines[starts[index] : starts[index + 1]])


def skeleton(page_text, language):
    """What must be the same in both languages: one dictionary for each section."""
    sections = [{"level": None, "text": "", "cells": []}]
    for cell in read_myst_markdown_notebook(page_text).cells:
        if cell.cell_type == "code":
            options = cell.metadata.get("mystnb", {})
            sections[-1]["text"] += "\n" + options.get("figure", {}).get("caption", "")
            code = cell.source.replace(f'"{language}"', "LANGUAGE")
            sections[-1]["cells"].append((code, cell.metadata.get("tags", []), "figure" in options))
            continue
        for level, text in split_at_headings(cell.source):
            if level:
                sections.append({"level": level, "text": "", "cells": []})
            sections[-1]["text"] += "\n" + text
    for section in sections:
        text = section.pop("text").replace(f"/{language}/", "/")
        section["equations"] = equations(text)
        section["evals"] = sorted(re.findall(r"\{eval\}`([^`]+)`", text))
        section["drills"] = re.findall(r"\{drill\} *(\S+)", text)
        section["citations"] = set(re.findall(r"[^,\s]+", cited(text)))
        section["links"] = set(re.findall(r"\]\(([\w./-]+\.(?:md|ipynb)(?:\?[^)]*)?)", text))
    return sections


def cited(text):
    return ",".join(re.findall(r"\{cite[:\w]*\}`([^`]+)`", text))


@pytest.mark.parametrize("page", PAGES)
def test_editions_are_in_step(page):
    spanish, chinese = (
        skeleton((ROOT / source_of(page, language)).read_text(encoding="utf-8"), language)
        for language in ("es", "zh")
    )
    assert [each["level"] for each in spanish] == [each["level"] for each in chinese]
    for number, (in_spanish, in_chinese) in enumerate(zip(spanish, chinese, strict=True)):
        for aspect in in_spanish:
            assert in_spanish[aspect] == in_chinese[aspect], f"{aspect} under heading {number}"


def test_the_contents_list_every_page_in_both_languages():
    assert edition_pages(ROOT, "es") == edition_pages(ROOT, "zh")
    for language in ("es", "zh"):
        found = [
            *ROOT.glob(f"chapters/{language}/*.md"),
            *ROOT.glob(f"exercises/{language}/*.ipynb"),
        ]
        listed = {ROOT / source_of(page, language) for page in edition_pages(ROOT, language)}
        assert set(found) == listed


SAMPLE = r"""# Uno

Vale {eval}`x`, según {cite:t}`sutton2018`; mira [esto](03-sarsa.md).

## Dos

$$ a = 1 \text{si llueve}. $$

:::{drill} dyna-q
:::

```{code-cell} ipython3
:tags: [hide-input]
setup("es", seeds=10)
```
"""
TRANSLATED = SAMPLE.replace("Uno", "一").replace("si llueve", "下雨").replace('"es"', '"zh"')


def test_a_translation_is_in_step():
    assert skeleton(SAMPLE, "es") == skeleton(TRANSLATED, "zh")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("seeds=10", "seeds=11"),
        ('"zh"', '"es"'),
        ("hide-input", "hide-cell"),
        (":tags: [hide-input]", ":tags: [hide-input]\n:mystnb: {figure: {caption: 图}}"),
        ("## Dos", "### Dos"),
        ("a = 1", "a = 2"),
        ("dyna-q", "truncation"),
        ("`x`", "`y`"),
        ("sutton2018", "watkins1989"),
        ("03-sarsa", "05-cliff"),
    ],
)
def test_drift_is_noticed(old, new):
    assert skeleton(SAMPLE, "es") != skeleton(TRANSLATED.replace(old, new), "zh")
