"""What a notebook or a script holds, read from its sources alone and without running any."""

import ast
import json
import re
from collections import Counter
from dataclasses import dataclass

from tdcourse.checks import QUESTIONS
from tdcourse.grading.causes import Unreadable
from tdcourse.grading.contents import File, text_of
from tdcourse.grading.limits import MAX_CODE_CHARACTERS, MAX_CODE_LINES
from tdcourse.grading.scripts import script_cells
from tdcourse.grading.versions import Version
from tdcourse.grading.written import written_answers
from tdcourse.runner.script import Script


@dataclass(frozen=True, eq=False)
class Notebook:
    name: str
    script: Script
    attempted: set[str]
    as_text: frozenset[str]  # answered only where nothing runs: in Markdown, or in a comment
    imported: set[str]  # answered only by an import
    exercises: set[int]  # those that it is a copy of, whatever else was pasted in
    is_script: bool
    version: Version | None

    @property
    def is_begun(self) -> bool:
        return bool(self.attempted or self.as_text)


def read_notebook(file: File) -> Notebook:
    """Raises `Unreadable` with the cause if the file cannot be read."""
    if file.problem:
        raise Unreadable(file.problem.code, file.problem.value)
    if file.is_script:
        text = "\n".join(within_limits([text_of(file.content)]))
        script = Script(script_cells(text))
    else:
        cells = cells_of(file.content)
        script = Script(within_limits([source for is_code, source in cells if is_code]))
        text = "\n".join(source for _, source in cells)
    as_text = written_answers(text) - script.attempted
    own = [s for s in script.statements if not isinstance(s.node, ast.ImportFrom)]
    return Notebook(
        name=file.name,
        script=script,
        attempted=script.attempted,
        as_text=as_text,
        imported=script.attempted.difference(*(s.binds for s in own if not s.is_blank)),
        exercises=own_exercises(script.present | as_text, script.checked),
        is_script=file.is_script,
        version=file.version,
    )


def cells_of(content: bytes) -> list[tuple[bool, str]]:
    """Whether each is code, and its source. Metadata and outputs may be anything."""
    if not content.strip():
        raise Unreadable("empty")
    try:
        cells = json.loads(content)["cells"]
        return [(c.get("cell_type") == "code", "".join(c.get("source") or "")) for c in cells]
    except UnicodeDecodeError as error:
        if error.end == len(content):  # cut short, inside a character
            raise Unreadable("invalid_json", content.count(b"\n") + 1) from None
        raise Unreadable("not_utf8") from None
    except json.JSONDecodeError as error:
        raise Unreadable("invalid_json", error.lineno) from None
    except (KeyError, TypeError, AttributeError, ValueError, RecursionError):
        raise Unreadable("no_cells") from None


def within_limits(sources: list[str]) -> list[str]:
    if sum(map(len, sources)) > MAX_CODE_CHARACTERS:
        raise Unreadable("too_many_characters", MAX_CODE_CHARACTERS)
    sources = [re.sub(r"\r\n?", "\n", s).encode(errors="replace").decode() for s in sources]
    if sum(source.count("\n") + 1 for source in sources) > MAX_CODE_LINES:
        raise Unreadable("too_many_lines", MAX_CODE_LINES)
    return sources


def own_exercises(bound: set[str], checked: set[str]) -> set[int]:
    """A notebook as handed out binds all its exercise's names; a paste brings only some."""
    present = {QUESTIONS[name].exercise for name in bound}
    complete = present - {q.exercise for q in QUESTIONS.values() if q.name not in bound}
    if complete or not present:
        return complete
    # Failing that, go by its checks, and then by the rule that earlier work is pasted into later.
    checks = Counter(QUESTIONS[name].exercise for name in checked & QUESTIONS.keys())
    return {max(present, key=lambda exercise: (checks[exercise], exercise))}
