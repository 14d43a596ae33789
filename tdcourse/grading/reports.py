"""The files that a teacher gets."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tdcourse.checks import QUESTIONS
from tdcourse.grading import assignment, feedback_zip, gradebook, overrides, register, sheets
from tdcourse.grading.assignment import Assignment, questions_of
from tdcourse.grading.gradebook import Gradebook
from tdcourse.grading.intake import Roll
from tdcourse.grading.journal import JOURNAL_NAME, Journal
from tdcourse.grading.marksheet import Grade, Marksheet
from tdcourse.grading.refusals import Refusal
from tdcourse.grading.register import Register
from tdcourse.grading.results import earned, possible, total
from tdcourse.grading.summary import Summary
from tdcourse.grading.wording import class_language, mistakes_in, note_text
from tdcourse.templating import templates_of
from tdcourse.words import words

GRADES = "grades.csv"
DETAILS = "details.csv"
CLASS_PAGE = "index.html"
FEEDBACK = "feedback"
SIGNATURE = b'<p class="course">'  # of a page that was written here

templates = templates_of("tdcourse.grading")
templates.globals.update(earned=earned, possible=possible, total=total, questions=QUESTIONS)
templates.globals.update(mistakes_in=mistakes_in, note_text=note_text)


def exist(out: Path) -> bool:
    return any((out / name).exists() for name in (GRADES, DETAILS, CLASS_PAGE, FEEDBACK))


def remove(out: Path, journal: Journal) -> None:
    """Only what an earlier run wrote; whatever else the teacher keeps here stays."""
    pages = [page_of(*key) for key in (*journal.lines, *journal.replaced)]
    for name in (GRADES, DETAILS, CLASS_PAGE, *pages):
        (out / name).unlink(missing_ok=True)


def state(out: Path) -> list[Path]:
    """The files from which `write` makes all the others."""
    names = (JOURNAL_NAME, register.FILE, assignment.FILE, overrides.FILE, gradebook.RECORD)
    paths = [*(out / name for name in names), gradebook.kept(out)]
    return [path for path in paths if path and path.exists()]


def write(out: Path, roll: Roll | None = None, delimiter: str = ",", lang: str = "") -> Summary:
    """Make every report from the folder's `state`. Nobody is run, and a `Refusal` writes nothing.

    `roll` is the download that was just marked. It is remembered, so a later call needs none.
    `lang` is the teacher's, where it is known; otherwise the majority's is taken.
    """
    journal, rules, export = Journal(out), Assignment.of_folder(out), gradebook.export_of(out)
    listed = Register.of_roll(roll) if roll else Register.of_folder(out)
    if not (journal.settings and listed.entrants):
        raise Refusal("no_grades")
    questions = questions_of(rules.exercises or journal.settings["exercises"])
    marksheet = Marksheet(listed.entrants, questions, rules, overrides.read(out), export)
    editions = Counter(marksheet.result_of(entrant, journal).lang for entrant in listed.entrants)
    lang = lang or class_language(editions, [entrant.name for entrant in listed.entrants])
    book = Gradebook(out, export, rules.out_of, lang) if export else None
    summary = Summary(lang, marksheet, book)
    for grade in marksheet.grades(journal):
        summary.add(grade, page_of(grade.entrant.name, grade.entrant.id))
        if book:
            book.add(grade)

    listed.write(out)
    if not (out / overrides.FILE).exists():
        (out / overrides.FILE).write_bytes(overrides.empty(delimiter))
    write_feedback(out, marksheet.grades(journal), summary, journal)
    if book:
        book.write()
    else:
        gradebook.forget(out)  # One left from a deleted export would hold stale marks.
    # The page's policy allows this one script, by its hash.
    script = (Path(__file__).parent / "templates" / "sorting.js").read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    context = {"summary": summary, "script": script, "script_hash": digest}
    render("class.html", out / CLASS_PAGE, lang, ignored=listed.ignored, **context)
    sheets.write_sheet(out / DETAILS, detail_rows(marksheet.grades(journal)), delimiter)
    sheets.write_sheet(out / GRADES, grade_rows(summary), delimiter)
    return summary


def write_feedback(out: Path, grades: Iterator[Grade], summary: Summary, journal: Journal) -> None:
    (out / FEEDBACK).mkdir(exist_ok=True)
    gone = {out / page_of(*key) for key in journal.replaced}
    current = {out / row.page for row in summary.rows}
    for path in {*gone, *(out / FEEDBACK).glob(f"*-{'[0-9a-f]' * 8}.html")} - current:
        if path in gone or SIGNATURE in path.read_bytes():
            path.unlink(missing_ok=True)
    for grade, row in zip(grades, summary.rows, strict=True):
        lang = grade.result.lang or summary.lang
        render("feedback.html", out / row.page, lang, grade=grade, result=grade.result)
    feedback_zip.write(out, summary.zipped())


def grade_rows(summary: Summary) -> Iterator[sheets.Row]:
    has_penalties = any(row.penalty != 0 for row in summary.rows)
    has_comments = any(row.comment for row in summary.rows)
    for row in summary.rows:
        yield {
            "student": row.label,
            "id": row.id,
            "score": row.score,
            "max_score": summary.max_score,
            "ungraded": row.ungraded,
            **{f"exercise_{number}": score for number, score in row.exercises.items()},
            "notes": " ".join(row.flags),
            **({"late_percent": row.penalty} if has_penalties else {}),
            **({"comment": row.comment} if has_comments else {}),
        }


def detail_rows(grades: Iterator[Grade]) -> Iterator[sheets.Row]:
    for grade in grades:
        for mark in grade.result.marks:
            yield {
                "student": grade.entrant.label,
                "question": mark.question,
                "status": "by_hand" if grade.is_set(mark.question) else mark.status,
                "score": mark.score,
                "max_score": mark.max_score,
                "diagnosis": mark.diagnosis,
            }


def page_of(name: str, id: str) -> str:
    """A name that is valid on every system, and that no other student's can be."""
    readable = re.sub(r"\W+", "_", f"{name[:40]} {id[:20]}").strip("_") or "student"
    tag = hashlib.sha256(ascii((name, id)).encode()).hexdigest()[:8]
    return f"{FEEDBACK}/{readable}-{tag}.html"


def render(template: str, path: Path, lang: str, **context: object) -> None:
    pieces = templates.get_template(template).generate(
        lang=lang, t=words("languages", lang) | words("grading", lang), **context
    )
    with path.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(pieces)
