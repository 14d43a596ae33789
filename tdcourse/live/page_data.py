"""What a page's script knows before any Python has loaded."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from tdcourse.checks import EXERCISES, QUESTIONS
from tdcourse.checks.choices import ChoiceQuestion
from tdcourse.grading.limits import Limits
from tdcourse.notebooks.addresses import notebook_name
from tdcourse.notebooks.convert import cells_when_served, to_notebook
from tdcourse.pages import PACKAGE, source_of
from tdcourse.runner.examination import SECONDS
from tdcourse.words import LANGUAGES, words


def lab(language: str) -> dict[str, Any]:
    # Here, so that a build without the lab is spared Numba and matplotlib.
    from tdcourse.live.worker.environments import ENVIRONMENTS, grid_text
    from tdcourse.live.worker.settings import DEFAULTS, LONGEST_SIDE, own_settings
    from tdlib import METHODS
    from tdlib.show.language import labels
    from tdlib.show.plots import COLORS, NEUTRAL

    text = words("live", language)
    return {
        "words": text["python"] | text["lab"],
        "refusals": text["refusals"],
        "defaults": DEFAULTS,
        "longestSide": LONGEST_SIDE,
        "methods": {
            method: {
                "name": labels().get(method, {}).get(language, method),
                "colour": COLORS.get(method, NEUTRAL[1]),
                "settings": own_settings(method),
            }
            for method in METHODS
        },
        "environments": {
            key: {
                "name": text["environments"][key],
                "about": text["environments"][f"{key}_about"],
                "grid": grid_text(environment.table()),
                "wind": environment.wind,
            }
            for key, environment in ENVIRONMENTS.items()
        },
    }


def exercise(root: Path, page: str, language: str) -> dict[str, Any]:
    text, source = words("live", language), source_of(page, language)
    own_name = page.rpartition("/")[2]
    return {
        "words": text["python"] | text["exercise"],
        "language": language,
        "name": own_name,
        "notebook": to_notebook(root, source, alone=True),
        "served": cells_when_served(root, source),
        "file": notebook_name(source),
        "questions": {
            name: {
                "title": question.title(language),
                "marks": question.marks,
                "isChoice": isinstance(question, ChoiceQuestion),
            }
            for name, question in QUESTIONS.items()
            if EXERCISES[question.exercise] == own_name
        },
        "seconds": SECONDS,
        "version": checks_version(),
    }


def grade(root: Path, language: str) -> dict[str, Any]:
    from tdcourse.live.worker.grading import MAX_DOWNLOAD_BYTES
    from tdcourse.questions.exam import LAST_CHAPTER, VARIANTS

    def title(name: str) -> str:
        notebook = json.loads((root / source_of(f"exercises/{name}", language)).read_bytes())
        return re.sub(r"^\D*\d+\W+", "", notebook["cells"][0]["source"][0]).strip()

    return {
        "words": words("live", language)["python"] | words("grading_page", language)["page"],
        "language": language,
        "languages": {each: words("languages", each)["name"] for each in LANGUAGES},
        "exercises": {number: title(name) for number, name in EXERCISES.items()},
        "questions": {
            name: {"title": q.title(language), "exercise": q.exercise, "marks": q.marks}
            for name, q in QUESTIONS.items()
        },
        "seconds": Limits.seconds,
        "mostBytes": MAX_DOWNLOAD_BYTES,
        "megabytes": Limits.megabytes,
        "lastChapter": LAST_CHAPTER,
        "variants": VARIANTS,
    }


def checks_version() -> str:
    """A saved verdict is out of date once the code that reached it has changed."""
    files = sorted(path for name in ("checks", "runner") for path in PACKAGE.glob(f"{name}/*.*"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]
