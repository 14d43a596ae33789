"""A variant in words: plain HTML that needs no script, so it serves on a page, on paper, in a
notebook and on any platform."""

import functools
import re
from collections.abc import Callable
from typing import Any

from tdcourse.questions.kind import DECIMALS, Kind, Variant
from tdcourse.words import words

BLANK = re.compile(r"([+−×/] )?\{(\w+)\}")
FORMULA = re.compile(r" [=+−] |\([^()]*\)")  # where a line should not break


def written(value: Any) -> str:
    if isinstance(value, str):
        return value
    return f"{round(value, DECIMALS) + 0:.{DECIMALS}f}".rstrip("0").rstrip(".").replace("-", "−")


def fill(template: str, variant: Variant, mark: Callable[[str], str] = str) -> str:
    """`mark` is given the text of each blank, in order, and may wrap it."""

    def blank(match: re.Match[str]) -> str:
        operator, text = match[1] or "", written(variant.blanks[match[2]])
        return operator + mark(f"({text})" if operator and text.startswith("−") else text)

    return BLANK.sub(blank, template)


class Wording:
    """One kind in one language. `question` and `solution` are templates for `fill`."""

    def __init__(self, kind: Kind, language: str) -> None:
        says = words("questions", language)
        own = says["kind"][kind.name]
        self.title: str = own["title"]
        self.mistakes: dict[str, str] = says["mistake"]
        ask = FORMULA.sub(lambda match: match[0].replace(" ", "\N{NO-BREAK SPACE}"), own["ask"])
        self.question = f"<p>{ask}</p>{table(kind)}"
        self.working = f"<p>{'<br>'.join(kind.working)}</p>"
        self.solution = f"<p>{own['how']}</p>{self.working}"


wording = functools.cache(Wording)


def table(kind: Kind) -> str:
    """With attributes rather than styles, which the platforms may strip."""
    if not kind.table:
        return ""
    head, *body = ([cell.strip() for cell in row.split("|")] for row in kind.table)
    rows = ["".join(f'<th scope="col">{cell}</th>' if cell else "<td></td>" for cell in head)]
    for name, *cells in body:
        rows.append(f'<th scope="row">{name}</th>' + "".join(f"<td>{c}</td>" for c in cells))
    lines = "".join(f'<tr align="center">{row}</tr>' for row in rows)
    return f'<table border="1" cellpadding="6">{lines}</table>'
