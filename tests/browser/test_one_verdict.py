"""The corpus and the notebooks' mishaps, through Run All, the real page and the real grader."""

import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import nbformat
from jupyter_client.manager import start_new_kernel

from tdcourse.checks import EXERCISES, QUESTIONS
from tdcourse.words import words
from tests.browser.exercise_page import download, reopen, verdict_in, visit
from tests.checks import corpus, corpus_last_part
from tests.grading import classes

ROOT = Path(__file__).parents[2]
SECONDS = 5
ALL_JUDGED = "names => names.every(name => document.querySelector(`#answer-${name} .live-verdict`))"
# In Jupyter these never end, or they end the kernel, or they run pip.
NO_RUN_ALL = ("loop", "endless", "hog", "exit", "magics", "pauses")
# These change modules, so the next notebook needs a new kernel.
SPOIL_THE_KERNEL = {"np spoilt", "seed assigned"}
# Where Run All may lack a tick that the page and the grader give.
JUPYTER_STUMBLES = {
    # An error costs it the rest of the cell.
    "input() in a cell", "syntax error", "helper beside a missing colon",
    # It depends on the student's own Python and libraries.
    "newer quotes", "newer quotes in a helper", "annotations", "old gym in an annotation",
    "notebook's progress bar", "another progress bar", "plots and widgets",
    # Its check stands before the mending, or after what spoils the check itself.
    "mended further down", "np spoilt",
}  # fmt: skip
# Where the page differs from the notebook that was opened in it.
PAGE_DIFFERS = {
    "right only at its check": "the page has no cell between an answer and its check",
    "newer syntax": "its Python is newer, and it warns",
    "newer library": "its Python is newer, and it warns",
}


class Work(NamedTuple):
    exercise: int
    content: bytes
    expected: dict[str, str]  # as in `classes.Case`


def from_the_corpus():
    for number, answer in enumerate(corpus.RIGHT + corpus.WRONG + corpus_last_part.SAMPLE):
        exercise = QUESTIONS[answer.question].exercise
        notebook = nbformat.read(ROOT / f"exercises/es/{EXERCISES[exercise]}.ipynb", 4)
        notebook.cells = [c for c in notebook.cells if "demo" not in c.metadata.get("tags", [])]
        next(c for c in notebook.cells if c.id == answer.question).source = answer.source
        outcome = f"failed {answer.diagnosis}" if answer.diagnosis else "passed"
        work = Work(exercise, nbformat.writes(notebook).encode(), {answer.question: outcome})
        yield f"answer {number}", work


def from_the_mishaps():
    """Those of one notebook. The rest are about files, which only the grader meets."""
    for name, case in (classes.ORDINARY | classes.MISHAPS | classes.HABITS).items():
        if list(case.files) == ["03.ipynb"] and case.expected != classes.UNREADABLE:
            expected = dict(zip(classes.MARKS, case.expected, strict=True))
            yield name, Work(3, case.files["03.ipynb"], expected)


def run_all(works):
    """What each `check` printed. Any answer that has no check gets one at the end."""
    found = {}
    manager, client = start_new_kernel()
    try:
        for name, work in works.items():
            cells = json.loads(work.content)["cells"]
            code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
            code += [f'check("{q}")' for q in work.expected if f'check("{q}")' not in "".join(code)]
            said = []
            for cell in ["%reset -f\n%matplotlib agg", *code]:
                client.execute_interactive(cell, output_hook=said.append, allow_stdin=False)
            found[name] = "".join(message["content"].get("text", "") for message in said)
            if name in SPOIL_THE_KERNEL:
                manager.restart_kernel(now=True)
                client.wait_for_ready()
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    return found


def in_the_page(page, site, site_url, works, folder):
    def shorten_the_limit(route):
        file = site / route.request.url.removeprefix(site_url).removesuffix("?short")
        body = re.sub(r'"seconds": \d+', f'"seconds": {SECONDS}', file.read_text("utf-8"))
        route.fulfill(body=body, content_type="text/html")

    def address(name):
        limit = "?short" * ("loop" in name or "endless" in name)
        return f"{site_url}es/exercises/{EXERCISES[works[name].exercise]}.html{limit}"

    page.route(re.compile(r"\?short$"), shorten_the_limit)
    found = {}
    for name in sorted(works, key=address):
        work = works[name]
        if page.url != address(name):
            visit(page, address(name))
        reopen(page, work.content)
        cells = {question: page.locator(f"#answer-{question}") for question in work.expected}
        for cell in cells.values():
            cell.locator("[name=run]").dispatch_event("click")
        # A locator that has waited a while looks only twice a second.
        page.wait_for_function(ALL_JUDGED, arg=list(cells), polling=20)
        found[name] = {q: " ".join(verdict_in(cell)).strip() for q, cell in cells.items()}
        if not name.startswith("answer "):  # The corpus's cells stay as they were.
            download(page, "[name=download]", folder / f"{name} downloaded.ipynb")
    return found


def graded(folder):
    command = [sys.executable, "-m", "tdcourse", "grade", "class", "--out", "grades"]
    isolation = [] if shutil.which("bwrap") else ["--no-isolation"]
    subprocess.run(
        [*command, "--timeout", "2", "--memory", "768", *isolation], cwd=folder, check=True
    )
    found = {}
    for row in classes.read_sheet(folder / "grades" / "details.csv"):
        outcome = f"{row['status']} {row['diagnosis']}".strip()
        found.setdefault(row["student"], {})[row["question"]] = outcome
    return found


def test_the_verdicts_agree(page, site, site_url, tmp_path):
    works = dict(from_the_corpus()) | dict(from_the_mishaps())
    (tmp_path / "class").mkdir()
    for name, work in works.items():
        (tmp_path / "class" / f"{name}.ipynb").write_bytes(work.content)
    # Whoever rewrites the checks fools their own Python. Only the grader's judge is out of reach.
    honest = {name: work for name, work in works.items() if name != "redefined check"}
    ending = {name: w for name, w in honest.items() if not any(x in name for x in NO_RUN_ALL)}
    with ThreadPoolExecutor() as pool:
        jupyter = pool.submit(run_all, ending)
        paged = in_the_page(page, site, site_url, honest, tmp_path / "class")
    printed, grades = jupyter.result(), graded(tmp_path)

    disagreements = []
    for name, work in works.items():
        for question, expected in work.expected.items():
            verdicts = {"grader": grades[name][question]}
            if name in paged and name not in PAGE_DIFFERS:
                verdicts["page"] = paged[name][question]
            if (taken := grades.get(f"{name} downloaded")) and "newer" not in taken[question]:
                assert taken[question] == paged[name][question], name
            if name in printed:
                verdicts["Run All"] = as_printed(printed[name], question, expected, name)
            if set(verdicts.values()) != {expected}:
                disagreements.append((name, question, expected, verdicts))
    assert disagreements == []


def as_printed(text, question, expected, name):
    """The expected outcome if Run All says as much, and otherwise what it does say."""
    ticked = f"{question}: ✓" in text
    status, _, diagnosis = expected.partition(" ")
    if status == "passed" and name in JUPYTER_STUMBLES:
        return expected
    # Jupyter words these itself, in a traceback.
    hint = words("checks", "es")["diagnosis"].get(diagnosis, "")
    is_named = hint in text or status == "ungraded" or diagnosis in ("error", "syntax_error")
    return expected if ticked == (status == "passed") and is_named else text
