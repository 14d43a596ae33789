"""What the class page says, gathered one student at a time."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from tdcourse.checks import QUESTIONS
from tdcourse.grading import feedback_zip
from tdcourse.grading.gradebook import Gradebook
from tdcourse.grading.lateness import Lateness
from tdcourse.grading.layout import Person
from tdcourse.grading.likeness import is_published
from tdcourse.grading.marksheet import Grade, Marksheet
from tdcourse.grading.overrides import LATE, TOTAL, Override
from tdcourse.grading.results import ABOUT_FILES, Note, totals_by_exercise
from tdcourse.grading.wording import Mistake, mistakes_in


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    id: str
    label: str
    page: str
    score: float | None
    exercises: dict[int, float | None]  # the score in each, before any penalty
    ungraded: int  # questions
    lateness: Lateness
    penalty: float | None
    comment: str
    flags: list[str]
    zip_name: str | None


@dataclass
class Card:
    """One mistake in one question, and all who made it."""

    question: str
    mistake: Mistake
    students: list[Row] = field(default_factory=list)


@dataclass
class Alike:
    """Students whose answers are the same but for names and comments."""

    students: list[Row]
    is_published: bool  # the same as the solution, too
    questions: list[str] = field(default_factory=list)


class Summary:
    def __init__(self, lang: str, marksheet: Marksheet, gradebook: Gradebook | None) -> None:
        self.lang, self.gradebook = lang, gradebook
        self.assignment, self.matching = marksheet.assignment, marksheet.matching
        self.max_score = marksheet.max_score
        self.rows: list[Row] = []
        self.submissions: list[Row] = []  # A team is one, whatever rows its members have.
        self.undated: list[Row] = []  # Nothing says when their work came, so no penalty applies.
        self.scored: set[Person] = set()
        self.attention: list[tuple[Row, list[Note]]] = []
        self.by_hand: list[tuple[Row, Override, float | None]] = []  # and the score it replaces
        self.statuses: dict[str, Counter[str]] = defaultdict(Counter)
        self.cards: dict[tuple[str, str], Card] = {}
        self.shapes: dict[tuple[str, str], list[Row]] = defaultdict(list)
        self.uncompared = 0  # students whom the first release marked

    def add(self, grade: Grade, page: str) -> None:
        entrant, result, marks = grade.entrant, grade.result, grade.result.marks
        row = Row(
            name=entrant.name,
            id=entrant.id,
            label=entrant.label,
            page=page,
            score=grade.score,
            exercises=totals_by_exercise(marks),
            ungraded=sum(mark.score is None for mark in marks),
            lateness=grade.lateness,
            penalty=0 if grade.is_set(TOTAL) else grade.penalty,
            comment=grade.comment(TOTAL),
            flags=grade.flags(),
            zip_name=feedback_zip.name_for(grade),
        )
        self.rows.append(row)
        self.scored.update(grade.people if grade.score is not None else [])
        self.by_hand += [(row, each, grade.automatic[q]) for q, each in grade.by_hand.items()]
        if grade.is_extra:
            return
        self.submissions.append(row)
        is_settled = grade.is_set(LATE) or grade.is_set(TOTAL) or not self.assignment.late.applies
        if grade.lateness.state == "unsaid" and not is_settled:
            self.undated.append(row)
        if grade.needs_attention():
            self.attention.append((row, [n for n in result.notes if n.code in ABOUT_FILES]))
        self.uncompared += any(
            mark.shape is None and mark.seed is not None and QUESTIONS[mark.question].takes_function
            for mark in marks
        )
        for mark in marks:
            self.statuses[mark.question][mark.status] += 1
            if mark.shape:
                self.shapes[mark.question, mark.shape].append(row)
            for mistake in mistakes_in(mark, self.lang) if mark.status == "failed" else []:
                key = mark.question, mistake.diagnosis or mistake.message
                card = self.cards.setdefault(key, Card(mark.question, mistake))
                card.students.append(row)
                if mistake.is_stored and result.lang == self.lang:
                    card.mistake = mistake

    @property
    def ungraded(self) -> list[Row]:
        return [row for row, _ in self.attention if row.score is None]

    @property
    def absent(self) -> list[Person]:
        """In the export, with nothing handed in and no score set by hand."""
        people = self.matching.absent if self.matching else []
        return [person for person in people if person not in self.scored]

    @property
    def not_zipped(self) -> list[Row]:
        is_named = any(row.zip_name for row in self.rows)
        return [row for row in self.rows if is_named and not row.zip_name]

    def zipped(self) -> dict[str, str]:
        """For a platform with no bulk upload, the pages keep their own names."""
        named = {row.zip_name: row.page for row in self.rows if row.zip_name}
        return named or {row.page.partition("/")[2]: row.page for row in self.rows}

    @property
    def mean(self) -> float | None:
        scores = [row.score for row in self.submissions if row.score is not None]
        return sum(scores) / len(scores) if scores else None

    def commonest_mistakes(self) -> list[Card]:
        order = list(self.statuses)
        return sorted(
            self.cards.values(), key=lambda c: (-len(c.students), order.index(c.question))
        )

    def alike(self) -> list[Alike]:
        """Students who share several answers are named once."""
        found: dict[tuple[object, ...], Alike] = {}
        for (question, shape), rows in self.shapes.items():
            if (is_copy := is_published(question, shape)) or len(rows) > 1:
                key = is_copy, *(row.page for row in rows)
                found.setdefault(key, Alike(rows, is_copy)).questions.append(question)
        return sorted(found.values(), key=lambda a: (not a.is_published, -len(a.questions)))

    def unanswered_exercises(self) -> list[int]:
        answered = {
            QUESTIONS[name].exercise
            for name, counts in self.statuses.items()
            if counts["passed"] or counts["failed"]
        }
        return sorted({QUESTIONS[name].exercise for name in self.statuses} - answered)
