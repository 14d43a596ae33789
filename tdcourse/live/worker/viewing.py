"""What the grading page draws, as plain data."""

from collections import defaultdict

from tdcourse.checks.question import Json
from tdcourse.grading import assignment, feedback_zip, gradebook, overrides, reports
from tdcourse.grading.exports import Export, Person
from tdcourse.grading.journal import Journal
from tdcourse.grading.summary import Summary
from tdcourse.live.worker.folder import Folder


def view_of(folder: Folder, summary: Summary | None, unchosen: tuple[str, bytes] | None) -> Json:
    settings = Journal(folder.path).settings
    return {
        "assignment": assignment.Assignment.of_folder(folder.path).to_data(),
        "settings": settings,
        "isUnfinished": folder.is_unfinished,
        "export": export_in(folder, unchosen),
        "results": summary and results_in(folder, summary),
    }


def export_in(folder: Folder, unchosen: tuple[str, bytes] | None) -> Json:
    record, kept = gradebook.Record.of_folder(folder.path), gradebook.kept(folder.path)
    if unchosen:
        export = Export(*unchosen)
    elif kept:
        export = Export(record.file, kept.read_bytes())
    else:
        return None
    return {
        "file": export.file,
        "columns": export.titles(),
        "column": None if unchosen else record.column,
        "isRoster": not export.platform,
    }


def results_in(folder: Folder, summary: Summary) -> Json:
    by_hand: dict[str, Json] = defaultdict(dict)
    for row, override, _ in summary.by_hand:
        by_hand[row.page][override.question] = {
            "score": override.score,
            "comment": override.comment,
        }
    students = [
        {"name": r.name, "id": r.id, "label": r.label, "page": r.page, "byHand": by_hand[r.page]}
        for r in summary.rows
    ]
    listed = {(row.name, row.id) for row in summary.rows}
    students += [
        {"name": p.name, "id": p.id, "label": p.label, "page": None, "byHand": {}}
        for p in (summary.matching.export.people if summary.matching else [])
        if (p.name, p.id) not in listed and (p in summary.absent or is_in_a_team(p, summary))
    ]
    files = [feedback_zip.FILE, reports.GRADES, reports.DETAILS, assignment.FILE, overrides.FILE]
    files[:0] = [summary.gradebook.file] if summary.gradebook else []
    return {
        "page": (folder.path / reports.CLASS_PAGE).read_text(encoding="utf-8"),
        "files": [name for name in files if (folder.path / name).exists()],
        "questions": {name: summary.assignment.marks_of(name) for name in summary.statuses},
        "maxScore": summary.max_score,
        "students": students,
        "mistakes": [
            {
                "question": card.question,
                "diagnosis": card.mistake.diagnosis,
                "message": card.mistake.message.replace("`", ""),
                "count": len(card.students),
            }
            for card in summary.commonest_mistakes()
            if not card.mistake.is_stored
        ],
        "unanswered": summary.unanswered_exercises(),
    }


def is_in_a_team(person: Person, summary: Summary) -> bool:
    matching = summary.matching
    return bool(matching and matching.entrant_of.get(person) in matching.teams)
