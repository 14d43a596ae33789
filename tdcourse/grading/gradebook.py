"""The teacher's export: kept in the output folder, and returned with the grades filled in."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePath

from tdcourse.grading import comments
from tdcourse.grading.exports import Export
from tdcourse.grading.layout import Page, Person
from tdcourse.grading.marksheet import Grade
from tdcourse.grading.numerals import number_in, rounded, written
from tdcourse.grading.refusals import Refusal
from tdcourse.grading.sheets import as_text
from tdcourse.grading.storing import set_aside, store
from tdcourse.grading.tables import TextTable, tidy
from tdcourse.grading.vocabulary import says
from tdcourse.words import words

RECORD = "export.json"
EXPORT, GRADEBOOK = "export", "gradebook"  # each with the export's own extension


@dataclass
class Record:
    file: str = ""  # the export's name, as the teacher gave it
    ending: str = ""
    column: str = ""
    digest: str = ""  # of the last gradebook, to tell whether it has been edited since
    # All that was ever filled in for each row. Whatever else a new export holds is the teacher's.
    filled: dict[str, list[float | str]] = field(default_factory=dict)

    @classmethod
    def of_folder(cls, out: Path) -> "Record":
        path = out / RECORD
        try:
            return cls(**json.loads(path.read_bytes())) if path.exists() else cls()
        except (ValueError, TypeError):
            raise Refusal("damaged", RECORD) from None

    def write(self, out: Path) -> None:
        store(out / RECORD, json.dumps(asdict(self)).encode())


def columns(file: str, content: bytes) -> list[str]:
    """The headings from which to choose `keep`'s column. A roster also takes a new one."""
    return Export(file, content).titles()


def keep(out: Path, file: str, content: bytes, column: str = "") -> None:
    """From now on, `reports.write` fills in this export. One that will not do is refused."""
    export, record = Export(PurePath(file).name, content).choose(column), Record.of_folder(out)
    if record.ending not in ("", export.ending):
        forget(out)
    store(out / f"{EXPORT}{export.ending}", content, keep_earlier=True)
    record.file, record.ending, record.column = export.file, export.ending, export.title
    record.write(out)


def forget(out: Path) -> None:
    if (record := Record.of_folder(out)).ending:
        set_aside(out / f"{EXPORT}{record.ending}")
        set_aside(out / f"{GRADEBOOK}{record.ending}")
        Record(filled=record.filled).write(out)


def kept(out: Path) -> Path | None:
    path = out / f"{EXPORT}{Record.of_folder(out).ending}"
    return path if path.suffix and path.exists() else None


def export_of(out: Path) -> Export | None:
    path, column = kept(out), Record.of_folder(out).column
    return Export(path.name, path.read_bytes()).choose(column) if path else None


@dataclass(frozen=True)
class Clash:
    """A cell that holds something which was not filled in here."""

    person: Person
    theirs: str
    ours: float
    is_replaced: bool  # only by a score that was set by hand since


class Gradebook:
    def __init__(self, out: Path, export: Export, out_of: float, lang: str) -> None:
        self.out, self.export, self.out_of, self.lang = out, export, out_of, lang
        self.record = Record.of_folder(out)
        self.file = f"{GRADEBOOK}{export.ending}"
        self.title = export.title or words("grading", lang)["class"]["score"]
        self.maximum: float | None = None
        self.count = 0
        self.is_revision = False  # whether it changes a mark that the platform already has
        self.clashes: list[Clash] = []
        self.blank: list[Person] = []
        self.decimal_marks = {page: page.decimal_mark() for page in export.pages}
        for page in export.pages if export.is_new else []:
            if isinstance(page.table, TextTable):
                page.table.set(page.top, page.column, as_text(self.title))
                for row in page.students:
                    page.table.set(row, page.column, "")
            else:
                page.table.add_heading(page.top, page.column, self.title)

    def add(self, grade: Grade) -> None:
        for person in grade.people:
            self.blank += [person] * (grade.score is None)
            outcomes = [self.fill(page, row, person, grade) for page, row in person.places]
            self.count += any(outcomes)

    def fill(self, page: Page, row: int, person: Person, grade: Grade) -> bool:
        earlier = self.record.filled.setdefault(f"{self.title}\n{person.label}", [])
        self.add_comment(page, row, grade, earlier)
        formula = "" if isinstance(page.table, TextTable) else page.table.formula(row, page.column)
        theirs = formula or tidy(page.cell(row, page.column))
        is_ours = number_in(theirs) in earlier
        if grade.score is None:
            if is_ours:
                self.set(page, row, None)
            return False
        self.maximum = self.maximum_in(page, row) or grade.max_score
        ours = rounded(grade.score * self.maximum / grade.max_score)
        is_free = not theirs or is_ours or says("no_mark").fullmatch(theirs)
        overrules = not formula and is_later_word(grade, theirs, earlier)
        if number_in(theirs) != ours:
            if not is_free:
                self.clashes.append(Clash(person, theirs, ours, overrules))
            if not (is_free or overrules):
                return False
            self.set(page, row, ours)
            self.is_revision |= number_in(theirs) is not None
        earlier += [ours] * (ours not in earlier)
        return True

    def maximum_in(self, page: Page, row: int) -> float | None:
        stated = tidy(page.stated_maximum(row))
        if not page.platform:
            return self.out_of or number_in(stated)
        if (stated or page.platform == "moodle") and number_in(stated) is None:
            raise Refusal("bad_maximum", self.record.file, (page.maxima or row) + 1, value=stated)
        return number_in(stated) or self.out_of

    def set(self, page: Page, row: int, score: float | None) -> None:
        if isinstance(page.table, TextTable):
            text = "" if score is None else written(score, self.decimal_marks[page])
            page.table.set(row, page.column, text)
        else:
            page.table.set(row, page.column, score)

    def add_comment(self, page: Page, row: int, grade: Grade, earlier: list[float | str]) -> None:
        for column in page.columns("comments")[:1] if page.platform == "moodle" else []:
            ours = comments.of(grade, grade.result.lang or self.lang)
            cell = page.cell(row, column)
            if (text := comments.merged(cell, ours, list(map(str, earlier)))) != cell:
                page.table.set(row, column, text)
            earlier += [ours] * bool(ours and ours not in earlier)

    def write(self) -> None:
        path, content = self.out / self.file, self.export.source.saved()
        is_edited = path.exists() and digest(path.read_bytes()) != self.record.digest
        store(path, content, keep_earlier=is_edited)
        self.record.digest = digest(content)
        self.record.write(self.out)


def is_later_word(grade: Grade, theirs: str, earlier: list[float | str]) -> bool:
    """Scores set by hand overrule the mark that they first met, and none that came after them."""
    scores = [f"{name}={each.score}" for name, each in grade.by_hand.items() if grade.is_set(name)]
    prefix = f"{' '.join(sorted(scores))} over "
    if scores and not any(str(each).startswith(prefix) for each in earlier):
        earlier.append(prefix + theirs)
    return prefix + theirs in earlier


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
