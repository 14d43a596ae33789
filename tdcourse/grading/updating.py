"""What a journal's earlier lines are still worth, beside the files as they are today."""

import hashlib
import re
from collections.abc import Iterable

from tdcourse.grading.causes import Cause, Unreadable
from tdcourse.grading.contents import NOTEBOOK_ENDINGS, File, read, text_of
from tdcourse.grading.intake import Roll, Student, without_ending
from tdcourse.grading.journal import Journal, Key
from tdcourse.grading.limits import MAX_STUDENT_ZIP_BYTES
from tdcourse.grading.results import Result
from tdcourse.grading.written import written_answers

# The first release listed five such files by name, and overlooked all else but notebooks.
FIRST_RELEASE_EXPORTS = (".py", ".pdf", ".html", ".htm", ".doc", ".docx")


def fingerprint(files: list[File]) -> str:
    return digest(
        (file.name, " ".join([str(file.problem or ""), *sorted(file.answers)]), file.content)
        for file in files
    )


def packed_fingerprint(student: Student, files: list[File]) -> str:
    """Of uploads with a 7z, unopened. The page cannot open one, yet must see if it has changed."""
    if not any(".7z" in file.name.lower() for file in files):
        return ""
    try:
        entries = (entry for entry in student.entries if entry.open)
        return digest(("/".join(e.parts), "", read(e, MAX_STUDENT_ZIP_BYTES)) for e in entries)
    except Unreadable:
        return ""


def digest(files: Iterable[tuple[str, str, bytes]]) -> str:
    parts = [(name, problem, hashlib.sha256(content).digest()) for name, problem, content in files]
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def still_holds(
    journal: Journal, key: Key, files: list[File], questions: list[str], retry: bool, packed: str
) -> bool:
    """Whether a student need not be marked again. With `retry`, the ungraded must be."""
    if key not in journal.lines:
        return False
    result = journal.result(*key)
    statuses = {mark.question: mark.status for mark in result.marks}
    if set(questions) - statuses.keys():
        return False
    if packed and any(file.problem == Cause("unsupported_archive", ".7z") for file in files):
        return packed == journal.lines[key].packed
    if retry and "ungraded" in statuses.values():
        return False
    stored = journal.lines[key].fingerprint
    return stored == fingerprint(files) or stored == first_release_fingerprint(files, result)


def first_release_fingerprint(files: list[File], result: Result) -> str | None:
    """None if that release overlooked a file which may change the result."""
    missing = {mark.question for mark in result.marks if mark.status == "missing"}
    problems = {note.file: note.detail for note in result.notes if note.code == "unreadable"}
    notebooks, exports = [], []
    for file in files:
        name = file.name.lower()
        if file.is_aside or file.is_script:
            if missing & (file.answers | written_answers(text_of(file.content))):
                return None
            exports += [(file.name, "no notebook", b"")] * name.endswith(FIRST_RELEASE_EXPORTS)
        elif file.problem and file.name in problems:
            notebooks.append((file.name, problems[file.name], b""))
        elif not file.problem and name.endswith(NOTEBOOK_ENDINGS):
            notebooks.append((file.name, "", file.content))
        else:
            return None
    return digest(notebooks + exports[:5])


def former_rows(journal: Journal, roll: Roll) -> dict[Key, list[Key]]:
    """For each student, the journal's rows that were other readings of their files' names.

    An earlier run may have split a student into a row a file, misread an id, or taken the folder
    around the class for a student.
    """
    absent = journal.lines.keys() - {(student.name, student.id) for student in roll.students}
    with_ids = [key for key in absent if key[1]]
    found = {}
    for student in roll.students:
        tops = {entry.parts[0] for entry in student.entries}
        names = {*tops, *map(without_ending, tops), *(roll.wrappers if student.platform else ())}
        rows = {(name, "") for name in names} & absent
        for path in ("/".join(entry.parts) for entry in student.entries):
            rows.update(key for key in with_ids if all(is_field(text, path) for text in key))
        if rows:
            found[student.name, student.id] = sorted(rows)
    return found


def is_field(text: str, path: str) -> bool:
    return text in path and bool(re.search(rf"(^|[-_/]){re.escape(text)}($|[-_./])", path))
