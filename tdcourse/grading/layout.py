"""How one sheet of an export is laid out: its platform, its header, and what each column is."""

import re
from dataclasses import dataclass, field

from tdcourse.grading.numerals import decimal_mark, number_in
from tdcourse.grading.tables import TextTable, tidy
from tdcourse.grading.vocabulary import says
from tdcourse.grading.workbooks import Worksheet

MAX_TITLE_ROWS = 30
MOST = r"(?P<most>\d+(?:[.,]\d+)?)"
# The heading of a column that takes marks. Blackboard's computed totals say "up to 100".
HEADINGS = {
    "canvas": re.compile(r"(?P<title>.+) \(\d+\)"),
    "blackboard": re.compile(rf"(?P<title>.+?) ?\[[^\[\]:]+: ?{MOST}(?P<shown>[^\]]*)\] ?\|\d+"),
    "brightspace": re.compile(rf"(?P<title>.+) Points Grade( <.*?MaxPoints: ?{MOST}.*>)?"),
}
ASIDE = re.compile(r" ?(\(\D*\)|[*:])$")  # after a heading: `姓名(Name)`, `Nombre*`
NAMING = ("identifier", "id", "email", "name", "first_name", "last_name")


@dataclass(frozen=True, eq=False)
class Person:
    name: str
    ids: tuple[str, ...]  # the platform's own comes first
    group: str
    status: str
    places: list[tuple["Page", int]] = field(default_factory=list)  # each with its row

    @property
    def id(self) -> str:
        return self.ids[0] if self.ids else ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name and self.id else self.name or self.id


class Page:
    """A CSV, or one sheet of a workbook."""

    def __init__(self, table: TextTable | Worksheet, top: int) -> None:
        self.table, self.top = table, top
        self.header = [tidy(cell) for cell in table.rows[top]]
        self.found: dict[str, list[int]] = {}
        self.platform = self.recognise()
        # Beside teams, a group is a class.
        self.teams = "team" if self.columns("team") else "group"
        self.column = -1  # the one to fill, once it is chosen
        self.maxima: int | None = None  # the row that gives each column's maximum
        self.students: list[int] = []

    def recognise(self) -> str:
        takes_points = self.columns("maximum") and self.columns("grade")
        if self.columns("identifier") and (takes_points or self.columns("may_change")):
            return "moodle"
        if {"student", "id", "sis login id"} <= {title.lower() for title in self.header}:
            return "canvas"
        for platform, heading in HEADINGS.items():
            is_possible = platform != "canvas" or {"Student", "ID", "Section"} <= {*self.header}
            if is_possible and any(map(heading.fullmatch, self.header)):
                return platform
        return ""

    def read_rows(self) -> None:
        naming = [column for kind in NAMING for column in self.columns(kind)]
        for row in range(self.top + 1, len(self.table.rows)):
            names = [text for column in naming if (text := tidy(self.cell(row, column)))]
            is_maxima = any(says("maxima").fullmatch(tidy(c)) for c in self.table.rows[row][:4])
            if is_maxima and not self.students:
                self.maxima = row
            elif names and says("footer").fullmatch(names[0]):
                continue
            elif names and names != [self.header[column] for column in naming]:
                self.students.append(row)
            elif row == self.top + 1 and not self.platform:  # headings under a merged one
                below = [tidy(cell) for cell in self.table.rows[row]]
                self.header += [""] * (len(below) - len(self.header))
                self.header[: len(below)] = [
                    b or a for a, b in zip(self.header, below, strict=False)
                ]

    def columns(self, kind: str) -> list[int]:
        if kind not in self.found:
            forms = ((title, ASIDE.sub("", title)) for title in self.header)
            self.found[kind] = [
                n for n, each in enumerate(forms) if any(map(says(kind).fullmatch, each))
            ]
        return self.found[kind]

    def cell(self, row: int, column: int) -> str:
        cells = self.table.rows[row]
        return cells[column] if column < len(cells) else ""

    def texts(self, row: int, *kinds: str) -> list[str]:
        cells = (tidy(self.cell(row, column)) for kind in kinds for column in self.columns(kind))
        return list(filter(None, cells))

    def width(self) -> int:
        rows = self.table.rows[self.top :]
        return max(n + 1 for row in rows for n, cell in enumerate(row) if cell.strip())

    def person(self, row: int) -> Person:
        ids = [id.lstrip("#") for id in self.texts(row, "identifier", "id", "email")]
        if self.platform == "moodle":
            ids[:1] = re.findall(r"\d+$", "".join(self.texts(row, "identifier")))
        elif self.platform == "canvas":
            ids.insert(0, tidy(self.cell(row, [t.lower() for t in self.header].index("id"))))
        name = self.texts(row, "name")[:1] or self.texts(row, "first_name", "last_name")
        group, status = (" ".join(self.texts(row, kind)[:1]) for kind in (self.teams, "status"))
        return Person(" ".join(name), tuple(dict.fromkeys(filter(None, ids))), group, status)

    def mark_columns(self) -> list[int]:
        if self.platform == "moodle":
            return self.columns("grade")[:1] if self.columns("maximum") else []
        if self.platform:
            matches = enumerate(map(HEADINGS[self.platform].fullmatch, self.header))
            shown = {n: match.groupdict().get("shown", "") for n, match in matches if match}
            return [n for n in shown if not says("not_points").search(shown[n])]
        others = {n for kind in (*NAMING, "team", "group", "no_marks") for n in self.columns(kind)}
        return [
            column
            for column, title in enumerate(self.header)
            if title and column not in others and not self.holds_words(column)
        ]

    def holds_marks(self, column: int) -> bool:
        return any(self.cell(row, column).strip() for row in self.students)

    def holds_words(self, column: int) -> bool:
        cells = [tidy(self.cell(row, column)) for row in self.students]
        return all(
            cell and number_in(cell) is None and not says("no_mark").fullmatch(cell)
            for cell in cells
        )

    def stated_maximum(self, row: int) -> str:
        if self.platform == "moodle":
            return self.cell(row, self.columns("maximum")[0])
        if self.maxima is not None:
            return self.cell(self.maxima, self.column)
        title = self.header[self.column] if self.column < len(self.header) else ""
        match = HEADINGS.get(self.platform, says("out_of")).search(title)
        if match and self.platform:
            return match.groupdict().get("most") or ""
        return next(filter(None, match.groups())) if match else ""

    def decimal_mark(self) -> str:
        """Every Moodle reads a point, and only one whose language writes a comma reads that."""
        if self.platform == "moodle":
            title = self.header[self.column]
            has_comma = "," in self.stated_maximum(self.students[0])
            return "," if has_comma and says("comma_grade").fullmatch(title) else "."
        cells = (tidy(cell) for row in self.table.rows[self.top :] for cell in row)
        marks = {m[1] for cell in cells if (m := re.fullmatch(r"\d{1,3}([.,])\d\d?", cell))}
        delimiter = self.table.delimiter if isinstance(self.table, TextTable) else ","
        return marks.pop() if len(marks) == 1 else decimal_mark(delimiter)


def page_in(table: TextTable | Worksheet) -> Page | None:
    """The header is the row that names most columns of people; a title above it names few."""
    pages = [Page(table, top) for top in range(min(len(table.rows), MAX_TITLE_ROWS))]
    counts = [sum(len(page.columns(kind)) for kind in NAMING) for page in pages]
    if not any(counts):
        return None
    page = pages[counts.index(max(counts))]
    page.read_rows()
    return page if page.students else None
