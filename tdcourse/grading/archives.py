"""Reading zip, tar and 7z. Nothing is ever extracted: members are read into memory, in limits."""

import io
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import PureWindowsPath
from typing import IO, NamedTuple

from tdcourse.errors import UserError
from tdcourse.grading.causes import Unreadable
from tdcourse.grading.limits import MAX_STUDENT_ZIP_BYTES, MAX_ZIP_MEMBERS, MEGABYTE
from tdcourse.grading.refusals import Refusal

TAR_ENDINGS = (".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".tgz", ".tar", ".gz", ".bz2", ".xz")
ENDINGS = (".zip", ".7z", ".rar", *TAR_ENDINGS)
ZIP, SEVEN_ZIP, RAR = b"PK\3\4", b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\7"
ENCRYPTED, DECLARED_UTF8 = 0x1, 0x800  # a zip member's flags


class Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes]] | None  # None for a folder


def is_archive(name: str) -> bool:
    return name.lower().endswith(ENDINGS)


def members_of(
    file: IO[bytes], max_bytes: int, encoding: str, exact_names: bool = False
) -> list[Member]:
    """The format is known by the content. Names that are only shown need not be exact."""
    file.seek(0)
    head = file.read(8)
    file.seek(0)
    if head.startswith(RAR):  # Every library for it needs another program installed.
        raise Unreadable("unsupported_archive", ".rar")
    with faults_as_causes():
        # A tar and a 7z are compressed as a whole, so they are held in memory as a whole.
        in_memory = min(max_bytes, MAX_STUDENT_ZIP_BYTES)
        if head.startswith(SEVEN_ZIP):
            return seven_zip_members(file, in_memory)
        if head.startswith(ZIP) or not tarfile.is_tarfile(file):
            return within(max_bytes, zip_members(file, encoding, exact_names))
        with tarfile.open(fileobj=file, encoding=encoding) as tar:
            return [held(member) for member in within(in_memory, tar_members(tar))]


@contextmanager
def faults_as_causes() -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except Exception:  # Each method of compression has exceptions of its own.
        raise Unreadable("damaged_archive") from None


def within(max_bytes: int, members: Iterator[Member]) -> list[Member]:
    found, size = [], 0
    for member in members:
        found.append(member)
        size += member.size
        path = PureWindowsPath(member.name)  # It knows both separators, and drives.
        if len(found) > MAX_ZIP_MEMBERS:
            raise Unreadable("too_many_entries", MAX_ZIP_MEMBERS)
        if size > max_bytes:
            raise Unreadable("unpacks_too_large", max_bytes // MEGABYTE)
        if path.root or ".." in path.parts:
            raise Unreadable("path_leaves", member.name)
    return found


def zip_members(file: IO[bytes], encoding: str, exact_names: bool) -> Iterator[Member]:
    def open_member(info: zipfile.ZipInfo) -> IO[bytes]:
        if info.flag_bits & ENCRYPTED:
            raise Unreadable("password")
        return archive.open(info)

    try:
        archive = zipfile.ZipFile(file, metadata_encoding=encoding if exact_names else None)
    except UnicodeDecodeError:
        if not exact_names:
            raise
        raise Refusal("zip_encoding", encoding=encoding) from None
    for info in archive.infolist():
        name = info.filename
        if not (exact_names or info.flag_bits & DECLARED_UTF8):
            name = name.encode("cp437", "replace").decode(encoding, "replace")
        is_folder = info.is_dir() or name.endswith("\\")  # as PowerShell writes one
        yield Member(name, info.file_size, None if is_folder else partial(open_member, info))


def tar_members(tar: tarfile.TarFile) -> Iterator[Member]:
    for info in tar:
        read = partial(tar.extractfile, info) if info.isfile() else None
        yield Member(info.name, info.size, read)  # type: ignore[arg-type]


def held(member: Member) -> Member:
    return member._replace(open=member.open and partial(io.BytesIO, member.open().read()))


def seven_zip_members(file: IO[bytes], max_bytes: int) -> list[Member]:
    try:
        import py7zr  # It has compiled parts, which a browser's Python lacks.
    except ImportError:
        raise Unreadable("unsupported_archive", ".7z") from None

    unpacked = py7zr.io.BytesIOFactory(max_bytes)
    try:
        with py7zr.SevenZipFile(file) as archive:  # type: ignore[arg-type]
            within(max_bytes, (Member(f.filename, f.uncompressed, None) for f in archive.list()))
            archive.extractall(factory=unpacked)
    except py7zr.PasswordRequired:
        raise Unreadable("password") from None
    return [
        Member(name, product.size(), partial(io.BytesIO, product.read()))
        for name, product in unpacked.products.items()
    ]


def parts_of(name: str) -> tuple[str, ...]:
    return tuple(part for part in name.replace("\\", "/").split("/") if part not in ("", "."))
