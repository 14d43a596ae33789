"""From each kind of download to the sheet: work is graded, or left for the teacher with a cause."""

import html
import json
from pathlib import Path
from typing import NamedTuple

import pytest

from tdcourse.words import words
from tests.grading import classes
from tests.grading.downloads import (
    Q_LEARNING,
    SARSA,
    WHY,
    as_zip,
    by_hand,
    edition,
    notebook,
    page,
    seven_zipped,
    tarred,
    zipped,
)

ROOT = Path(__file__).parents[2]
RIGHT = by_hand()
BLANK = (ROOT / "exercises/es/01-by-hand.ipynb").read_bytes()
SCRIPT = f"{SARSA}\n{Q_LEARNING}\n{WHY}\n".encode()
EXERCISE_3 = classes.exercise()
COLAB_LINK = '<a href="https://colab.research.google.com/drive/1a">mi cuaderno</a>'
GENERATED_DOC = b'<w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml">'


def sheet(out):
    rows = classes.read_sheet(out / "grades.csv")
    return [(row["student"], row["id"], row["score"], row["notes"]) for row in rows]


def feedback(out, student):
    [path] = (out / "feedback").glob(f"{student.replace(' ', '_')}[-_]*.html")
    return html.unescape(path.read_text("utf-8"))


def moodle(name, id, text="", **files):
    prefix = f"{name}_{id}_assignsubmission"
    named = {f"{prefix}_file/{file}": content for file, content in files.items()}
    return named | {f"{prefix}_onlinetext/onlinetext.html": page(text)}


DOWNLOADS = {
    "Moodle with online text": (
        moodle("Ana", 6, **{"01.ipynb": RIGHT})
        | moodle("Ana", 8, "<p>Hola, profesora.</p>", **{"01.ipynb": by_hand(4)})
        | moodle("Bo", 2, **{"“01-by-hand.ipynb”的副本": RIGHT})
        | moodle("Cy", 5, "<p>Hola, profesora.</p>")
        | moodle("Di", 3, COLAB_LINK, **{"01.ipynb": RIGHT})
        | moodle("Ed", 4, "<p>why_fair_ties&nbsp;= &quot;b&quot;</p>", **{"01.ipynb": RIGHT}),
        [
            ("Ana (6)", "6", "10", ""),
            ("Ana (8)", "8", "4", ""),
            ("Bo", "2", "10", ""),
            ("Cy", "5", "", "unreadable"),
            ("Di", "3", "", "unreadable"),
            ("Ed", "4", "", "unreadable"),
        ],
    ),
    "Moodle's teams": (
        {
            "Equipo 2_2_assignsubmission_onlinetext_onlinetext.html": page(),
            "Equipo 2_2_assignsubmission_file_01-by-hand.ipynb": by_hand(4),
            "Default group_assignsubmission_onlinetext_onlinetext.html": page(),
            "Default group_assignsubmission_file_01-by-hand.ipynb": RIGHT,
        },
        [("Default group", "", "10", ""), ("Equipo 2", "2", "4", "")],
    ),
    "Blackboard": (
        {
            "T_ana_intento_2026-03-04-10-11-12.txt": b"Nombre: Ana (ana)",
            "T_ana_intento_2026-03-04-10-11-12_x.ipynb": RIGHT,
            "T_ana_intento_2026-03-05-09-00-00_x.ipynb": by_hand(8),
            "T_bo_intento_2026-03-04-10-11-12.txt": b"Nombre: Bo (bo)",
        },
        [("ana", "ana", "8", ""), ("bo", "bo", "", "unreadable")],
    ),
    "Canvas": (
        {
            "grupo_1_11_501_x.ipynb": RIGHT,
            "ruizbo_12_link.html": page(COLAB_LINK),
            "ruizcy_LATE_13_text.html": page("Hola"),
        },
        [
            ("grupo_1", "11", "10", ""),
            ("ruizbo", "12", "", "unreadable"),
            ("ruizcy", "13", "", "unreadable"),
        ],
    ),
    "学习通": (
        {
            "信息学院-计算机-1班-20210001-张三.zip": zipped(
                {"答题.doc": GENERATED_DOC, "x.ipynb": RIGHT}
            ),
            "20210002-李四.zip": zipped({"李四.docx": b"PK", "x.ipynb": RIGHT}),
            "20210003-王五.doc": GENERATED_DOC,
        },
        [
            ("张三", "20210001", "10", ""),
            ("李四", "20210002", "", "unreadable"),
            ("王五", "20210003", "", "unreadable"),
        ],
    ),
    "Brightspace": (
        {
            "index.html": page(),
            "1-5 - Ana - Mar 4, 2026 1011 AM/x.ipynb": by_hand(4),
            "1-5 - Ana - Mar 4, 2026 105 PM/y.zip": zipped({"y.ipynb": by_hand(8)}),
            "1-5 - Ana - Mar 4, 2026 911 AM/x.ipynb": RIGHT,
            "2-5 - Bo - Mar 4, 2026 1011 AM/x.ipynb": RIGHT,
            "2-5 - Bo - Mar 5, 2026 1011 AM/02.ipynb": notebook(
                "why_fair_ties = 'x'", "epsilon_greedy = action_probabilities = ..."
            ),
            "3-5 - Cy - Mar 4, 2026 1011 AM/x.ipynb": RIGHT,
            "3-5 - Cy - Mar 4, 2026 1011 AM/y.ipynb": by_hand(4),
        },
        [("Ana", "1", "8", ""), ("Bo", "2", "10", ""), ("Cy", "3", "", "two_files")],
    ),
    "Google Forms, which dates nothing": (
        {
            "x - Ana Ruiz.ipynb": by_hand(4),
            "x (1) - Ana Ruiz.ipynb": RIGHT,
            "x - Bo Paz.ipynb": RIGHT,
        },
        [("Ana Ruiz", "", "", "two_files"), ("Bo Paz", "", "10", "")],
    ),
}


@pytest.mark.parametrize("platform", DOWNLOADS)
def test_only_those_whose_work_may_be_unread_lack_a_total(platform, grade, tmp_path):
    files, rows = DOWNLOADS[platform]
    assert grade(as_zip(tmp_path, files), tmp_path / "out", "--exercises", "1,2") == 0
    assert sheet(tmp_path / "out") == rows


def test_text_typed_on_the_platform_is_not_called_a_broken_file(grade, tmp_path):
    out, files = tmp_path / "out", moodle("Cy", 5, "<p>Hola, profesora.</p>")
    assert grade(as_zip(tmp_path, files), out, "--exercises", "1") == 0
    for text in ((out / "index.html").read_text("utf-8"), feedback(out, "Cy")):
        assert "no es un cuaderno" in text and cause("text_only") in text


class Case(NamedTuple):
    files: dict[str, bytes]
    score: str = "10"
    notes: str = ""
    told: str = ""  # to the student, and to the teacher among those who need attention


def versions(*contents):
    return {f"T/Version {n}/x{n}.ipynb": content for n, content in enumerate(contents, start=9)}


def cause(code, value=""):
    return words("grading", "es")["cause"][code].format(value=value).split("`")[0]


HALF = notebook(SARSA, "q_learning_by_hand = ...", "why_they_part = ...")
# Exercise 1 is set.
CASES = {
    "colab copy": Case({"Copia de ejercicio 1": RIGHT, "03.ipynb": EXERCISE_3}),
    "json": Case({"tarea.json": RIGHT, "03.ipynb": EXERCISE_3, "grid.json": b'{"cells": [1]}'}),
    "utf16 text": Case({"tarea.txt": RIGHT.decode().encode("utf-16")}),
    "notebook as pdf": Case({"tarea.pdf": RIGHT}),
    "notebook as py": Case({"tarea.py": RIGHT}),
    "notebook as zip": Case({"tarea.zip": RIGHT}),
    "cut copy": Case({"Copia": RIGHT[:90], "03.ipynb": EXERCISE_3}, "", "unreadable", "línea 1"),
    "tar": Case({"x.tar.gz": tarred({"a/x.ipynb": RIGHT})}),
    "seven": Case({"x.7z": seven_zipped({"x.py": SCRIPT})}),
    "rar": Case({"x.rar": b"Rar!\x1a\x07\x00"}, "", "unreadable", cause("unsupported_archive")),
    "script": Case({"x.py": SCRIPT, "utils.py": b"x = 1"}),
    "script from windows": Case({"x.py.txt": b"# Pe\xf1a\r\n" + SCRIPT.replace(b"\n", b"\r\n")}),
    "script as notebook": Case({"x.ipynb": SCRIPT}),
    "stale twin": Case({"x.ipynb": by_hand(8), "x.py": SCRIPT}, "8"),
    "beside its blank": Case({"x.ipynb": BLANK, "x.py": SCRIPT}),
    "in parts": Case({"a.py": SARSA.encode(), "b.py": f"{Q_LEARNING}\n{WHY}".encode()}),
    "with a helper": Case({"x.py": SCRIPT, "helper.py": b"sarsa_by_hand = [1]"}),
    "imported": Case(
        {
            "x.ipynb": notebook("from mine import sarsa_by_hand", Q_LEARNING, WHY),
            "mine.py": SARSA.encode(),
        }
    ),
    "two scripts": Case({"a.py": SCRIPT, "b.py": SCRIPT + b"why_they_part = 'a'"}, "", "two_files"),
    "only a helper": Case({"x.py": b"x = 1"}, "", "unreadable", cause("helper")),
    "text": Case({"x.ipynb": HALF, "resto.md": WHY.encode()}, "", "unreadable", "resto.md"),
    "word": Case({"x.ipynb": HALF, "x.doc": WHY.encode("utf-16-le")}, "", "unreadable", "x.doc"),
    "html twin": Case({"x.ipynb": HALF, "x.html": page(f"<pre>{SARSA}</pre>")}, "4"),
    "picture": Case({"01.ipynb": BLANK, "foto.jpg": b"\xff\xd8\0"}, "0", "not_read", "foto.jpg"),
    "markdown": Case(
        {"x.ipynb": notebook(SARSA, Q_LEARNING, ("markdown", WHY))}, "", "not_code", "why_they_part"
    ),
    "all raw": Case({"x.ipynb": notebook(("raw", SCRIPT.decode()))}, "", "not_code"),
    "comment": Case({"x.py": SCRIPT.replace(b"why", b"# why")}, "", "not_code"),
    "notes in prose": Case({"x.ipynb": by_hand(10, ("markdown", "why_they_part = 'a'"))}),
    "untouched": Case({"x.ipynb": BLANK}, "0"),
    "blank made markdown": Case(
        {"x.ipynb": notebook(SARSA, Q_LEARNING, ("markdown", "why_they_part = ..."))},
        "8",
        "renamed",
        "x.ipynb",
    ),
    "other exercise": Case({"tres.ipynb": EXERCISE_3}, "0", "other_exercise", "del ejercicio 3"),
    "other and blank": Case(
        {"tres.ipynb": EXERCISE_3, "x.ipynb": BLANK}, "0", "other_exercise", "tres.ipynb"
    ),
    "all renamed": Case({"mio.ipynb": notebook("r1 = [1]")}, "0", "no_answers", "mio.ipynb"),
    "one renamed": Case(
        {"x.ipynb": notebook(SARSA, Q_LEARNING, "porque = 'c'")}, "8", "renamed", "why_they_part"
    ),
    "latest": Case(versions(RIGHT, by_hand(4)), "4"),
    "latest blank": Case(versions(RIGHT, BLANK), "10", "two_files"),
    "latest has less": Case(versions(RIGHT, HALF), "4", "earlier_answer", "x9.ipynb"),
    "latest damaged": Case(versions(RIGHT, b""), "", "unreadable", cause("empty")),
    "earlier damaged": Case(versions(b"", RIGHT), "10", "unreadable"),
    "two assignments": Case(
        {"A/Version 1/x.ipynb": RIGHT, "B/Version 2/x.ipynb": HALF}, "", "two_files"
    ),
}


@pytest.fixture(scope="module")
def out(grade, tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    files = {f"{who}/{name}": data for who in CASES for name, data in CASES[who].files.items()}
    assert grade(as_zip(folder, files), folder / "out", "--exercises", "1") == 0
    return folder / "out"


@pytest.mark.parametrize("student", CASES)
def test_no_zero_is_silent(out, student):
    case = CASES[student]
    assert (student, "", case.score, case.notes) in sheet(out)
    attention = html.unescape((out / "index.html").read_text("utf-8")).split("<h2>")[1]
    entries = [entry for entry in attention.split("<li>") if f">{student}</a>" in entry]
    assert len(entries) == (bool(case.notes) and case.score != "10")
    if case.told:
        [path] = [p for p in (out / "feedback").iterdir() if p.name in entries[0]]
        assert case.told in entries[0]
        assert case.told in html.unescape(path.read_text("utf-8"))


@pytest.mark.parametrize("says_edition", [True, False])
def test_whoever_names_no_edition_is_answered_in_the_classs(says_edition, grade, tmp_path):
    first = ("ana", by_hand(10, edition("zh"))) if says_edition else ("张三", RIGHT)
    files = {f"{first[0]}.ipynb": first[1], "李四.ipynb": b"", "王五.ipynb": by_hand(4)}
    out = tmp_path / "out"
    assert grade(as_zip(tmp_path, files), out, "--exercises", "1") == 0
    assert "文件是空的" in feedback(out, "李四")
    assert "不是可以读取的笔记本" in feedback(out, "李四")
    assert "第一个出错的是第" in feedback(out, "王五")
    assert "全班成绩" in (out / "index.html").read_text("utf-8")
    lines = map(json.loads, (out / "journal.jsonl").read_text().splitlines()[1:])
    langs = {line["name"]: line["lang"] for line in lines}
    assert langs["王五"] is None  # It follows the class, should that change.
