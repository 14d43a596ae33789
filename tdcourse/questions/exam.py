"""From an exam's settings to its four files. It writes nothing, so a page can call it."""

import base64
import hashlib
import io
import math
import re
import secrets
import shlex
import unicodedata
from itertools import islice, pairwise
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from tdcourse.errors import UserError
from tdcourse.grading.refusals import Refusal
from tdcourse.questions.kind import TOLERANCE, Kind, Variant
from tdcourse.questions.kinds import KINDS
from tdcourse.questions.wording import Wording, fill, wording, written
from tdcourse.templating import templates_of
from tdcourse.words import LANGUAGES, words

KEY = "key.html"
VARIANTS, MOST_VARIANTS = 40, 1000
LONGEST_SEED = 200
LAST_CHAPTER = max(kind.chapter for kind in KINDS.values())
PER_PAGE = 4

templates = templates_of("tdcourse.questions")
templates.filters.update(fill=fill, written=written)
templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}


class Question(NamedTuple):
    number: int
    kind: Kind
    says: Wording
    variants: list[Variant]  # one for each paper


def exam_files(
    *,
    variants: int = VARIANTS,
    chapters: str | None = None,
    seed: str | None = None,
    language: str = LANGUAGES[0],
    font: bytes = b"",
) -> dict[str, bytes]:
    """The files by name, the key first. With no `seed`, a secret one is drawn for the key.

    `font` is a WOFF file to embed, for a computer that lacks the language's characters.
    """
    if not isinstance(variants, int) or not 1 <= variants <= MOST_VARIANTS:
        raise Refusal("exam_variants", limit=MOST_VARIANTS, value=variants)
    if language not in LANGUAGES:
        raise UserError(f"the language must be one of {', '.join(LANGUAGES)}: {language!r}")
    # A seed is copied from the key's page, which shows neither line breaks nor outer spaces.
    seed = secrets.token_hex(16) if seed is None else seed.strip()
    if not (0 < len(seed) <= LONGEST_SEED and seed.isprintable()):
        raise Refusal("exam_seed", limit=LONGEST_SEED)
    chosen = chapters_in(f"1-{LAST_CHAPTER}" if chapters is None else chapters)
    kinds = [kind for kind in KINDS.values() if kind.chapter in chosen]
    questions = [
        Question(n, kind, wording(kind, language), list(islice(kind.variants(seed), variants)))
        for n, kind in enumerate(kinds, start=1)
    ]
    unbroken = len(chosen) == chosen[-1] - chosen[0] + 1
    listed = f"{chosen[0]}-{chosen[-1]}" if unbroken else ",".join(map(str, chosen))
    options = [f"--variants={variants}", f"--chapters={listed}", f"--lang={language}"]
    # On every file, to match papers with their key and to keep two exams' banks apart.
    code = hashlib.sha256(f"{listed} {language} {seed}".encode()).hexdigest()[:6].upper()
    quiz = f"quiz_{code}"
    context: dict[str, Any] = words("questions", language) | {
        "language": words("languages", language)["html_lang"],
        "questions": questions,
        "papers": range(variants),
        "pages": pages_of(questions),
        "tolerance": TOLERANCE,
        "font": base64.b64encode(font).decode(),
        "code": code,
        "quiz": quiz,
    }

    def render(name: str, **more: Any) -> bytes:
        return templates.get_template(name).render(context | more).encode()

    command = ["tdcourse", "quiz", "--out", "DIR", *options, shlex.quote(f"--seed={seed}")]
    canvas = {
        "imsmanifest.xml": render("imsmanifest.xml"),
        f"{quiz}/assessment_meta.xml": render("assessment_meta.xml"),
        f"{quiz}/{quiz}.xml": render("canvas.xml"),
    }
    return {
        KEY: render(KEY, command=command),
        "papers.html": render("papers.html"),
        "moodle.xml": render("moodle.xml"),
        "canvas.zip": zipped(canvas),
    }


def chapters_in(text: str) -> list[int]:
    """Such as "3-5" or "1,4,7-9", with any dash or comma."""
    chosen: set[int] = set()
    for part in re.split("[,、]", unicodedata.normalize("NFKC", text)):
        match = re.fullmatch(r"\s*(\d{1,3})\s*(?:[-–—−~]\s*(\d{1,3})\s*)?", part)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= first <= last <= LAST_CHAPTER:
            raise Refusal("exam_chapters", limit=LAST_CHAPTER, value=text)
        chosen.update(range(first, last + 1))
    return sorted(chosen)


def pages_of(questions: list[Question]) -> list[list[Question]]:
    """An even number of pages, so that two papers share no sheet when both sides are printed."""
    count = 2 * math.ceil(len(questions) / (2 * PER_PAGE))
    edges = [math.ceil(page * len(questions) / count) for page in range(count + 1)]
    return [questions[start:end] for start, end in pairwise(edges)]


def zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()
