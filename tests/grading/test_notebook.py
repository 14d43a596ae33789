"""Reading notebooks, and choosing the one that answers a question. Nothing is run here."""

import pytest

from tdcourse.errors import UserError
from tdcourse.grading.choosing import answering
from tdcourse.grading.contents import File
from tdcourse.grading.notebook import read_notebook
from tests.grading import classes


def read(*sources, name="x.ipynb"):
    return read_notebook(File(name, classes.notebook(*sources)))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_notebook_saved_by_a_windows_editor_reads_the_same(encoding):
    clean = classes.exercise(before=["name = 'Peña 王'"])
    text = clean.decode().replace("\n", "\r\n").replace("\\n", "\\r\\n")
    scripts = [
        read_notebook(File("x", content)).script for content in (text.encode(encoding), clean)
    ]
    assert vars(scripts[0]) == vars(scripts[1])
    assert scripts[0].seed("sarsa") == scripts[1].seed("sarsa")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (b"<!doctype html>", "invalid JSON at line 1"),
        ('{"cells": "王芳"}'.encode("gbk"), "not UTF-8"),
        ('{"cells":\n"王'.encode()[:-1], "invalid JSON at line 2"),
        (b"[]", "no list of cells"),
        (b'{"cells": [3]}', "no list of cells"),
        (b"[" * 10**6, "no list of cells"),
        (classes.notebook("\n" * 10_001), "10,000 lines"),
        (classes.notebook("x" * 500_001), "500,000 characters"),
    ],
    ids=range(9),
)
def test_an_unreadable_file_gets_its_cause(content, cause):
    with pytest.raises(UserError, match=cause):
        read_notebook(File("x", content))


def chosen(question, guests=True, **files):
    notebooks = [read(*sources, name=name) for name, sources in files.items()]
    return [notebook.name for notebook in answering(question, notebooks, guests)]


def test_which_file_answers_a_question():
    own, pasted = classes.cells(), [*classes.EXERCISE_4, classes.WRONG_SARSA]
    blank = classes.cells(first=classes.BLANK_SARSA)
    assert chosen("sarsa", a=pasted, b=own) == ["b"]
    assert chosen("sarsa", a=blank, b=own) == ["b"]
    assert chosen("sarsa", a=own, b=own) == ["a"]
    assert chosen("sarsa", a=own, b=classes.cells(first=classes.WRONG_SARSA)) == ["a", "b"]
    assert chosen("sarsa", a=pasted) == ["a"]
    assert chosen("sarsa", guests=False, a=pasted) == []


def test_a_paste_is_known_even_in_notebooks_stripped_to_their_functions():
    third = [classes.sarsa(), classes.q_learning()]
    fourth = [*third, classes.sarsa(name="expected_sarsa")]
    assert chosen("sarsa", a=fourth, b=third) == ["b"]
    assert chosen("expected_sarsa", a=fourth, b=third) == ["a"]


def test_one_notebook_may_hold_several_exercises():
    assert read(*classes.cells(), *classes.EXERCISE_4).exercises == {3, 4}
