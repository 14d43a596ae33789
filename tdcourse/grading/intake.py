"""From a notebook, a folder or an archive to the list of students and their files."""

import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from tdcourse.errors import UserError
from tdcourse.grading import archives, platforms
from tdcourse.grading.causes import Cause, Unreadable
from tdcourse.grading.contents import (
    DOCUMENT_ENDINGS,
    NOTEBOOK_ENDINGS,
    PICTURE_ENDINGS,
    SCRIPT_ENDINGS,
    WEB_ENDINGS,
    Entry,
    File,
    Reader,
    clean,
    entries_of,
    is_clutter,
)
from tdcourse.grading.journal import JOURNAL_NAME
from tdcourse.grading.limits import MAX_CLASS_ZIP_BYTES
from tdcourse.grading.platforms import Upload
from tdcourse.grading.refusals import TERMINAL, Refusal
from tdcourse.grading.versions import teams_version
from tdcourse.words import words

WORK_ENDINGS = (*NOTEBOOK_ENDINGS, *SCRIPT_ENDINGS, *archives.ENDINGS)


@dataclass(frozen=True, slots=True)
class Student:
    name: str
    id: str  # the platform's
    label: str  # the name, made unique in the class
    entries: list[Entry]
    platform: str = ""


@dataclass(frozen=True)
class Roll:
    students: list[Student]
    ignored: list[str]  # files that are nobody's
    wrappers: list[str]  # the folders around the class


class UnreadableArchive(Refusal):
    def __init__(self, path: Path, cause: Cause) -> None:
        self.cause = cause
        super().__init__("unreadable_archive", str(path))

    def text(self, lang: str) -> str:
        if lang == TERMINAL:
            return f"{super().text(lang)}{self.cause}."
        cause = words("grading", lang)["cause"][self.cause.code]
        return super().text(lang) + cause.format(value=self.cause.value)


@contextmanager
def open_class(path: Path, out: Path, encoding: str) -> Iterator[Roll]:
    if path.is_dir():
        yield roll_of(list(folder_entries(path, out)), path.resolve().name, is_zip=False)
        return
    if not path.is_file():
        raise UserError(f"{path} does not exist.")
    alone = Entry((clean(path.name),), partial(open_inside, path.resolve().parent, path))
    if not archives.is_archive(path.name):
        if not may_be_graded(alone):
            raise Refusal("not_a_class", path=path)
        yield roll_of([alone])
        return
    with path.open("rb") as file:

        def listed(exact_names: bool) -> list[Entry]:
            try:
                members = archives.members_of(file, MAX_CLASS_ZIP_BYTES, encoding, exact_names)
            except Unreadable as error:
                raise UnreadableArchive(path, error.cause) from None
            except Refusal as error:
                raise Refusal(error.code, str(path), 0, **error.values) from None
            return list(entries_of(members))

        if platforms.is_one_student(path.name) and not holds_class(listed(False), path.name):
            yield roll_of([alone])
        else:
            yield roll_of(listed(exact_names=True), path.stem, is_zip=True)


def holds_class(entries: list[Entry], name: str) -> bool:
    """Whether an archive that bears a student's name holds a platform's files of someone else."""
    return bool(platforms.owners_of(top_names(entries)) - platforms.owners_of([name]))


def folder_entries(root: Path, out: Path) -> Iterator[Entry]:
    def refuse(error: OSError) -> None:
        raise UserError(f"Cannot read the folder {error.filename}: {error.strerror}.")

    def holds_grades(folder: Path) -> bool:
        return folder.resolve() == out.resolve() or (folder / JOURNAL_NAME).exists()

    for top, folders, files in os.walk(root, onerror=refuse):
        here = Path(top)
        folders[:] = [f for f in folders if not is_clutter(f) and not holds_grades(here / f)]
        for name in (*folders, *files):
            path = here / name
            parts = tuple(map(clean, path.relative_to(root).parts))
            if name in folders and not path.is_symlink():
                yield Entry(parts)
            elif not is_clutter(name):
                # A linked folder is not followed; it stands as one notebook that will not open.
                linked = ("link.ipynb",) if name in folders else ()
                yield Entry(parts + linked, partial(open_inside, root, path))


def open_inside(root: Path, path: Path) -> IO[bytes]:
    if not path.resolve().is_relative_to(root.resolve()):
        raise Unreadable("outside_link")
    if not (path.is_file() and os.access(path, os.R_OK)):
        raise Unreadable("cannot_open")
    return path.open("rb")


def unwrap(entries: list[Entry], container: str, is_zip: bool) -> tuple[list[Entry], list[str]]:
    """Step into the folders that zipping, unzipping or a platform puts around a class."""
    wrappers: list[str] = []
    while folders := around_a_class(entries, container, is_zip):
        wrappers += sorted(folders)
        inside = [replace(e, parts=e.parts[1:]) if e.parts[0] in folders else e for e in entries]
        entries, container, is_zip = [entry for entry in inside if entry.parts], "", False
    return entries, wrappers


def around_a_class(entries: list[Entry], container: str, is_zip: bool) -> set[str]:
    tops = top_names(entries)
    if forms := {top for top in tops if top.endswith(platforms.FORMS_FOLDER)}:
        return forms  # one for the form, and one for each of its questions
    folders = {entry.parts[0] for entry in entries if entry.parts[1:]}
    if len(folders) != 1 or platforms.is_one_student(*folders):
        return set()
    if any(teams_version(e.parts) or (not e.parts[1:] and may_be_graded(e)) for e in entries):
        return set()
    # A platform's ids show the class however deep it lies, and with the export beside it.
    uploads = platforms.identify(part for entry in entries for part in entry.parts[1:])
    if len({upload.id for upload in uploads.values() if upload.id}) > 1:
        return folders
    names = {entry.parts[1] for entry in entries if entry.parts[1:]}
    wraps = tops == {container} or (is_zip and len(names) > 1) or platforms.identify(names)
    return folders if wraps and tops == folders else set()


def teams_folder(entries: list[Entry]) -> tuple[str, ...]:
    """The path to Teams's submitted files, which stand alone or beside its working files."""
    files = [entry.parts for entry in entries if entry.open]
    for depth in (1, 2):
        folders = {parts[:depth] for parts in files}
        dated = folders - {parts[:depth] for parts in files if not teams_version(parts[depth:])}
        if len(dated) == 1 and len(folders) <= 2:
            students = {parts[depth] for parts in files if parts[:depth] in dated}
            if len(folders) == 1 or len(students) > 1:
                return dated.pop()
    return ()


def roll_of(entries: list[Entry], container: str = "", is_zip: bool = False) -> Roll:
    ignored: list[str] = []
    if around := teams_folder(entries):
        depth = len(around)
        ignored += sorted({e.parts[:depth][-1] for e in entries if e.open} - {around[-1]})
        inside = [e for e in entries if e.parts[:depth] == around and e.parts[depth:]]
        entries, wrappers = [replace(e, parts=e.parts[depth:]) for e in inside], list(around)
    else:
        entries, wrappers = unwrap(entries, container, is_zip)
    uploads = platforms.identify(top_names(entries))
    if not (uploads or any(map(may_be_graded, entries))):
        raise Refusal("no_notebooks")

    files: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    platform_of: dict[tuple[str, str], str] = {}
    for entry in sorted(entries, key=lambda entry: entry.parts):
        upload = uploads.get(entry.parts[0]) or plain_upload(entry, among_uploads=bool(uploads))
        if upload is None:
            ignored.append(entry.parts[0])
            continue
        owner = upload.name, upload.id
        files[owner].append(replace(entry, version=upload.version, is_page=upload.is_page))
        platform_of[owner] = platform_of.get(owner) or upload.platform
    namesakes = Counter(name for name, _ in files)
    students = [
        Student(name, id, f"{name} ({id})" if id and namesakes[name] > 1 else name, found, platform)
        for ((name, id), found), platform in zip(files.items(), platform_of.values(), strict=True)
    ]
    return Roll(sorted(students, key=alphabetical), ignored, wrappers)


def plain_upload(entry: Entry, among_uploads: bool) -> Upload | None:
    """A folder or a file that bears its student's name, unless it can be nobody's work."""
    top = entry.parts[0]
    if len(entry.parts) > 1 or not entry.open:
        version = teams_version(entry.parts)
        return Upload(top, "", "teams" if version else "", version)
    if top.lower().endswith(WORK_ENDINGS):
        return Upload(without_ending(top))
    [file, *_] = Reader("utf-8").files(top, [entry])
    code = file.problem.code if file.problem else ""
    # In a platform's download, a document that it did not name is its index or the teacher's.
    is_index = among_uploads or top.lower() in (f"index{ending}" for ending in WEB_ENDINGS)
    if code == "no_notebook" or (is_index and file.is_aside and not file.answers):
        return None
    return Upload(without_ending(top))


def without_ending(name: str) -> str:
    for ending in (*WORK_ENDINGS, *DOCUMENT_ENDINGS, *PICTURE_ENDINGS, ".json", ".txt"):
        if name.lower().endswith(ending):
            return name[: -len(ending)]
    return name


def may_be_graded(entry: Entry) -> bool:
    if not entry.open:
        return False
    if entry.parts[-1].lower().endswith(WORK_ENDINGS):
        return True
    return any(file.content for file in Reader("utf-8").files("", [entry]))


def read_files(student: Student, encoding: str) -> list[File]:
    """The student's notebooks and scripts, those in archives too, and what else was there."""
    return Reader(encoding, student.platform).files(student.name, student.entries)


def top_names(entries: list[Entry]) -> set[str]:
    return {entry.parts[0] for entry in entries}


def alphabetical(student: Student) -> tuple[str, str]:
    return unicodedata.normalize("NFD", student.name).casefold(), student.id
