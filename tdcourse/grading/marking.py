"""Marking one student: the examinations that their files call for, and the result of them."""

import traceback
from collections import defaultdict

from tdcourse.checks import QUESTIONS
from tdcourse.grading.choosing import NoAnswer, Submission
from tdcourse.grading.contents import File
from tdcourse.grading.likeness import shape_of
from tdcourse.grading.notebook import Notebook
from tdcourse.grading.results import Mark, Note, Result
from tdcourse.grading.wording import own_mark
from tdcourse.runner.examination import Examination

MAX_DETAIL = 4000
MAX_NOTES = 10


class Marking:
    """A host conducts each of the `examinations`, in a fresh interpreter, and takes the result."""

    def __init__(self, files: list[File], questions: list[str], lang: str) -> None:
        self.submission = Submission(files, questions)
        self.lang = lang
        asked = defaultdict(list)
        for name, choice in self.submission.choices.items():
            if isinstance(choice, Notebook):
                asked[choice].append(name)
        self.examinations = {
            notebook: Examination(notebook.script, names, lang) for notebook, names in asked.items()
        }

    def result(self) -> Result:
        notes = self.submission.notes()
        for notebook, examination in self.examinations.items():
            troubles = list(examination.troubles.values())[:MAX_NOTES]
            notes += [Note(trouble.kind, notebook.name, trouble.detail) for trouble in troubles]
        marks = [self.mark(name, choice) for name, choice in self.submission.choices.items()]
        return Result(self.lang, marks, notes)

    def mark(self, name: str, choice: Notebook | NoAnswer) -> Mark:
        if isinstance(choice, NoAnswer):
            status, diagnosis, detail, file = choice
            return own_mark(name, status, diagnosis, self.lang, detail, file)
        examination = self.examinations[choice]
        verdict = examination.verdicts[name]
        return Mark(
            question=name,
            exercise=QUESTIONS[name].exercise,
            status=verdict.status,
            score=None if verdict.status == "ungraded" else verdict.score,
            max_score=verdict.max_score,
            diagnosis=verdict.diagnosis,
            message=verdict.message,
            detail=verdict.detail[:MAX_DETAIL],
            file=choice.name,
            seed=examination.seeds[name],
            also=verdict.also,
            shape=shape_of(choice.script, name),
        )


def result_of_fault(questions: list[str], lang: str) -> Result:
    """While handling an exception: a file that trips the grader must not stop the whole class."""
    error = traceback.format_exc(limit=0)
    marks = [own_mark(name, "ungraded", "grader_error", lang, error) for name in questions]
    return Result(lang, marks, [])
