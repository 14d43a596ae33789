"""One class with every mishap, graded once by the real command."""

from contextlib import closing

import pytest

from tdcourse.grading import batch
from tdcourse.grading.contents import File
from tdcourse.grading.launchers import Unisolated
from tdcourse.grading.limits import Limits
from tests.grading import classes

CASES = classes.ORDINARY | classes.MISHAPS | classes.HABITS


def snapshot(folder):
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*") if p.is_file()}


@pytest.fixture(scope="module")
def out(grade, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mishaps")
    submissions = classes.write_class(folder / "class", CASES)
    before = snapshot(submissions)
    assert grade(submissions, folder / "out", *classes.OPTIONS) == 0
    assert snapshot(submissions) == before
    return folder / "out"


@pytest.mark.parametrize("student", CASES)
def test_a_mishap_costs_at_most_its_own_question(out, student):
    assert classes.outcomes(out)[student] == classes.right_outcome(CASES[student])


def test_the_sheets_have_the_promised_columns_and_no_score_for_the_ungraded(out):
    details = classes.read_sheet(out / "details.csv")
    assert list(details[0]) == ["student", "question", "status", "score", "max_score", "diagnosis"]
    assert len(details) == 3 * len(CASES)
    assert all((row["score"] == "") == (row["status"] == "ungraded") for row in details)
    grades = {row["student"]: row for row in classes.read_sheet(out / "grades.csv")}
    assert list(grades["two files"].values()) == ["two files", "", "", "10", "3", "", "two_files"]
    assert grades["same file twice"]["notes"] == "two_files"
    assert grades["corrupt other file"]["notes"] == "unreadable"
    assert grades["pasted function"]["notes"] == grades["with a report"]["notes"] == ""


def test_feedback_names_both_files_and_what_was_skipped(out):
    def page(student):
        return next((out / "feedback").glob(f"{student}-*.html")).read_text("utf-8")

    assert len(list((out / "feedback").iterdir())) == len(CASES)
    assert "two files/03 final.ipynb\ntwo files/03.ipynb" in page("two_files")
    assert "os._exit(0)" in page("os__exit_in_a_cell")
    assert "SyntaxError" in page("syntax_error")
    assert "con este nombre" in page("half_done")


def test_the_class_page_puts_the_commonest_mistake_first(out):
    page = (out / "index.html").read_text("utf-8")
    first = page.split('<article class="failed">')[1]
    assert "q_learning_target" in first
    assert f"4 de {len(CASES)}" in first


def test_a_notebook_out_of_time_is_ungraded_and_not_failed(monkeypatch):
    monkeypatch.setattr(Limits, "notebook_seconds", 0)
    with closing(Unisolated(Limits())) as launcher:
        monkeypatch.setattr(batch, "launcher", launcher, raising=False)
        result = batch.mark_student([File("x", classes.exercise())], ["sarsa"], "es")
    assert [(mark.score, mark.diagnosis) for mark in result.marks] == [(None, "notebook_timeout")]


def test_a_fault_of_the_grader_costs_only_that_students_grade(monkeypatch):
    monkeypatch.setattr(batch, "launcher", None, raising=False)
    result = batch.mark_student([File("x", classes.exercise())], ["sarsa"], "zh")
    assert [(mark.score, mark.diagnosis) for mark in result.marks] == [(None, "grader_error")]
