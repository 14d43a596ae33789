"""Scores and comments set by hand, kept in a sheet that a teacher can edit in Excel."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from tdcourse.checks import QUESTIONS
from tdcourse.grading.numerals import decimal_mark, id_key, is_mangled, number_in, written
from tdcourse.grading.refusals import Refusal
from tdcourse.grading.sheets import GUARD, as_text
from tdcourse.grading.storing import store
from tdcourse.grading.tables import TextTable, decoded, tidy

FILE = "overrides.csv"
COLUMNS = ("student", "id", "question", "score", "comment")
TOTAL = "total"  # as a question: the final score, which no penalty lowers
LATE = "late"  # as a question: the percentage taken off, in place of the assignment's rule


@dataclass(frozen=True)
class Override:
    student: str  # the name; it or the id may be empty
    id: str
    question: str  # a question's name, TOTAL or LATE
    score: float | None  # None leaves the score as it is
    comment: str = ""
    line: int = field(default=0, compare=False)

    @property
    def key(self) -> tuple[str, str]:
        """Excel may have dropped the id's leading zeros, or all but its first digits."""
        return tidy(self.student).casefold(), "" if is_mangled(self.id) else id_key(self.id)


def keys_of(name: str, id: str) -> set[tuple[str, str]]:
    """Of every line that would name this student."""
    names = {"", *(tidy(text).casefold() for text in (name, f"{name} ({id})"))}
    return {(each, number) for each in names for number in ("", id_key(id))} - {("", "")}


def read(out: Path) -> list[Override]:
    """The lines as written. Whom they name, and whether a score fits, is for `marksheet`."""
    found = Sheet(content_of(out)).overrides() if (out / FILE).exists() else []
    return [each for each in found if each.score is not None or each.comment]


def put(out: Path, override: Override) -> None:
    """Set one line, and leave all else as it is. With no score and no comment, it is undone."""
    sheet = Sheet(content_of(out) if (out / FILE).exists() else empty(","))
    keys = keys_of(override.student, override.id)
    same = [
        each.line - 1
        for each in sheet.overrides()
        if each.question == override.question and each.key in keys
    ]
    for row in same[1:]:
        sheet.fill(row, replace(override, score=None, comment=""))
    sheet.fill(same[0] if same else sheet.table.add_row(), override)
    store(out / FILE, sheet.table.saved())


def empty(delimiter: str) -> bytes:
    return f"{delimiter.join(COLUMNS)}\r\n".encode("utf-8-sig")


def content_of(out: Path) -> bytes:
    content = (out / FILE).read_bytes()
    return content if decoded(FILE, content).strip() else empty(",")


class Sheet:
    def __init__(self, content: bytes) -> None:
        self.table = TextTable(FILE, content)
        for number, row in enumerate(self.table.rows):
            self.top, self.header = number, [tidy(cell).lower() for cell in row]
            if all(self.header.count(column) == 1 for column in COLUMNS):
                return
        raise Refusal("no_header", FILE, columns=", ".join(COLUMNS))

    def overrides(self) -> list[Override]:
        rows = list(enumerate(self.table.rows, start=1))[self.top + 1 :]
        return [self.override(row, line) for line, row in rows if tidy("".join(row))]

    def override(self, row: list[str], line: int) -> Override:
        if tidy("".join(row[len(self.header) :])):
            raise Refusal("too_many_cells", FILE, line)
        cells = dict(zip(self.header, row, strict=False))
        student, id, question, score, comment = (unguarded(cells.get(key, "")) for key in COLUMNS)
        question = tidy(question).lower() or TOTAL
        if question not in (*QUESTIONS, TOTAL, LATE):
            raise Refusal("unknown_question", FILE, line, name=question)
        value = number_in(tidy(score).removesuffix("%") if question == LATE else tidy(score))
        if tidy(score) and value is None:
            raise Refusal("not_a_score", FILE, line, value=score)
        return Override(student, id, question, value, comment, line)

    def fill(self, row: int, override: Override) -> None:
        for column in COLUMNS:
            value = getattr(override, column)
            if isinstance(value, str):
                text = "\n".join(map(as_text, value.splitlines()))
            else:
                text = "" if value is None else written(value, decimal_mark(self.table.delimiter))
            self.table.set(row, self.header.index(column), text)


def unguarded(cell: str) -> str:
    """Without the marks by which `as_text` keeps it from being a formula or a number."""
    lines = (GUARD.sub("", line.lstrip("\t")) for line in cell.splitlines())
    return "\n".join(lines).strip()
