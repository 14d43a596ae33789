"""The assignment's rules, and scores set by hand."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdcourse.checks import EXERCISES
from tdcourse.grading import overrides, reports
from tdcourse.grading.assignment import Assignment
from tdcourse.grading.journal import Journal
from tdcourse.grading.overrides import Override
from tdcourse.grading.refusals import Refusal
from tests.grading.classes import read_sheet
from tests.grading.downloads import as_folder, by_hand
from tests.grading.folders import Folder, moodle_file, participant, worksheet

RULES = """\
exercises = [1]
out_of = 20

[marks]
why_they_part = 0
q_learning_by_hand = 2.5

[part_marks.sarsa_by_hand]
q_learning_target = 3
error = 2.5

[late]
percent = 10
due = 2026-03-04T23:59:00
"""
DAILY = "late = { percent = 5, percent_per_day = 10, max_percent = 40, grace_minutes = 2 }"
CLASS = {
    moodle_file("Ana Núñez", 6): 10,
    moodle_file("Ana Núñez", 8): 4,
    moodle_file("张三", "007"): None,
    moodle_file("Bo", 202412345678): 8,
}


def test_marks_and_part_marks_reach_everyone(tmp_path):
    outcomes = {
        "right": 10,
        "one": ("q_learning_target",),
        "two": ("q_learning_target", "error"),
        "another too": ("q_learning_target", "timeout"),
    }
    folder = Folder(tmp_path, {f"{name}.ipynb": each for name, each in outcomes.items()})
    folder.write(rules=RULES)
    assert folder.scores == {"right": "6.5", "one": "5.5", "two": "4", "another too": "2.5"}
    assert "5.5 de 6.5 puntos" in folder.text("one")
    assert "Parcialmente correcta · 3 / 4" in folder.text("one")
    reports.write(folder.out, delimiter=";")
    assert read_sheet(folder.out / "grades.csv", ";")[0]["score"] == "2,5"


def test_an_assignment_survives_the_form_and_its_file(tmp_path):
    assignment = Assignment.from_toml(RULES)
    assert Assignment.from_data(json.loads(json.dumps(assignment.to_data()))) == assignment
    (tmp_path / "assignment.toml").write_text(f"# mine\n{RULES}", "utf-8-sig")
    assert Assignment.of_folder(tmp_path) == assignment
    for each in (assignment, Assignment()):
        each.write(tmp_path)
        assert Assignment.of_folder(tmp_path) == each
    [earlier] = (tmp_path / "replaced").iterdir()
    assert b"# mine" in earlier.read_bytes()
    typed = {"exercises": ["3"], "marks": {"sarsa": "2,5", "q_learning": ""}, "late": {"due": ""}}
    assert Assignment.from_data(typed) == Assignment((3,), {"sarsa": 2.5})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[marks]\nsarsa = 2,5\n", "line 2: this is not valid TOML"),
        ("exercise = [1]", "no setting exercise"),
        ("late.per_day = 1", "no setting late.per_day"),
        ("late = 10", "late must be a table"),
        ("exercises = [1, 99]", "exercises takes a list"),
        ("exercises = 1", "exercises takes a list"),
        ("marks.zarza = 1", "marks.zarza names no question"),
        ("marks.sarsa = -1", "marks.sarsa takes a number from 0"),
        ("marks.sarsa = nan", "marks.sarsa takes a number from 0"),
        ("marks.sarsa = true", "marks.sarsa takes a number from 0"),
        ("part_marks.sarsa.typo = 1", "typo names no mistake"),
        ("part_marks.sarsa.two_files = 1", "two_files names no mistake"),
        ("part_marks.sarsa.error = 5", "from 0 to 4, not 5"),
        ("late.percent = 110", "from 0 to 100"),
        ("late.due = 2026-03-04T23:59:00Z", "no time zone"),
        ('late.due = "4/3/2026"', "late.due takes a time"),
    ],
)
def test_a_wrong_assignment_is_refused_by_its_key(text, cause):
    with pytest.raises(Refusal, match=f"^mine.toml.*{cause}"):
        Assignment.from_toml(text, "mine.toml")


def test_lateness_is_what_moodle_says_in_each_language(tmp_path):
    statuses = {
        "Submitted for grading - Graded": "10",
        "Submitted for grading - 1 min 5 secs late": "10",
        "Submitted for grading - 2 mins 1 sec late - Graded": "8.5",
        "Submitted for grading - 23 hours 59 mins late": "8.5",
        "Submitted for grading - 1 day late": "7.5",
        "Draft (not submitted) - 1 year 2 days late": "6",
        "Enviado para calificar - 2 días 2 horas después": "6.5",
        "Enviado para calificar - Plazo ampliado hasta: lunes, 4 de mayo de 2026, 16:57": "10",
        "已提交请评分 - 迟1 天 3 小时": "7.5",
        "已经提交 - 5 分钟之后": "8.5",
        "已提交请评分 - 延期到：2026年12月30日 星期三 16:57": "10",
        "Submitted for grading – 3 mins late": "8.5",
        "Submitted for grading, 3 mins late": "",
        # The worksheet is older than the work, or its words are not known.
        "No submission - Assignment is overdue by: 1 hour": "",
        "Submitted for grading - 3 Tage später": "",
    }
    folder = Folder(tmp_path, {moodle_file(f"S{n}", n): 10 for n in range(len(statuses))})
    folder.write(rules=DAILY)
    assert set(folder.scores.values()) == {"10"}
    assert f"Entregas sin fecha ({len(statuses)})" in folder.text()
    folder.write(worksheet(*(participant(n, f"S{n}", text) for n, text in enumerate(statuses))))
    assert {text: folder.scores[f"S{n}"] for n, text in enumerate(statuses)} == statuses
    assert "10 puntos, y se descontó el 35 % por entregar tarde. Retraso: 2 d 2 h." in folder.text(
        "S6"
    )
    folder.write(by_hand=["S6,,late,0,Justificante", "S13,,late,50%,", "S4,,total,9,"])
    assert [folder.scores[name] for name in ("S6", "S13", "S4")] == ["10", "5", "9"]


def test_canvas_says_who_was_late_but_not_how_much(tmp_path):
    folder = Folder(tmp_path, {"ana_LATE_10_500_a.ipynb": 8, "bo_11_501_LATE_a.ipynb": 8})
    assert folder.write(rules="late.percent = 25").scores == {"ana": "6", "bo": "8"}
    assert folder.write(rules=DAILY).scores == {"ana": "", "bo": "8"}
    assert "Canvas dice que llegó tarde" in folder.text()


def test_the_upload_that_was_graded_is_the_one_that_is_dated(tmp_path):
    times = ["ana_attempt_2026-03-04-23-59-59_a.ipynb", "ana_attempt_2026-03-09-00-00-00_a.pdf"]
    times += ["bo_attempt_2026-03-05-23-59-59_a.ipynb", "cy_attempt_2026-03-06-00-00-00_a.ipynb"]
    folder = Folder(tmp_path, {f"T_{name}": 10 for name in times})
    folder.write(rules="late = { percent_per_day = 10, due = 2026-03-04 }")
    assert folder.scores == {"ana": "10", "bo": "9", "cy": "8"}


def test_a_date_that_may_be_in_march_or_april_is_not_guessed(tmp_path):
    dates = {"Ana": "Mar 4, 2026 1159 PM", "Bo": "5 de marzo de 2026 001", "Cy": "4-3-2026 1411"}
    files = [f"{n}-7 - {name} - {date}/a.ipynb" for n, (name, date) in enumerate(dates.items())]
    folder = Folder(tmp_path, dict.fromkeys(files, 10))
    folder.write(rules="late = { percent = 10, due = 2026-03-04T23:59:00 }")
    assert folder.scores == {"Ana": "10", "Bo": "9", "Cy": ""}


def test_scores_and_comments_as_excel_saves_them(tmp_path):
    folder = Folder(tmp_path, CLASS)
    (folder.out / "overrides.csv").write_text(
        "Revisiones;;;;;\r\nid;Student;question;score;comment;mine\r\n"
        '8;Ana Núñez (8);why_they_part;1,5;"<b>Casi</b>;\nbien";x\r\n;;;;;\r\n'
        "7;;;7;;\r\n2,02412E+11;bo ;total;;Visto;\r\n",
        "utf-8-sig",
        newline="",
    )
    folder.write()
    assert folder.scores == {"Ana Núñez (6)": "10", "Ana Núñez (8)": "5.5", "Bo": "8", "张三": "7"}
    assert "<b>Casi</b>; bien" in folder.text("Ana Núñez (8)")
    assert "Calificada por tu docente · 1.5 / 2" in folder.text("Ana Núñez (8)")
    assert "Visto" in folder.text("Bo") and "Visto" not in folder.text("张三")
    assert not folder.summary.attention

    overrides.put(folder.out, Override("Ana Núñez", "8", "why_they_part", 0.5))
    overrides.put(folder.out, Override("Ana Núñez", "6", "total", 9.5))
    overrides.put(folder.out, Override("张三", "007", "total", None))
    assert list(folder.write().scores.values()) == ["9.5", "4.5", "8", ""]
    assert ";0,5;;x" in (folder.out / "overrides.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Ana Nuñes,6,total,1,", 'nearest is "Ana Núñez 6"'),
        ("Bo,6,total,1,", "nobody in the class"),
        (",,total,1,", "nobody in the class"),
        ("Ana Núñez,,total,1,", r"any of Ana Núñez \(6\), Ana Núñez \(8\)"),
        ("Bo,,sarsa_byhand,1,", "names no question"),
        ("Bo,,sarsa,1,", "in no exercise of this assignment"),
        ("Bo,,why_they_part,2.5,", "from 0 to 2, not 2.5"),
        ("Bo,,total,85,", "from 0 to 10, not 85"),
        ("Bo,,total,-1,", 'not "-1"'),
        ("Bo,,total,07-May,", 'not "07-May"'),
        ("Bo,,total,7,5,Bien", "more cells than the header"),
        (",007,,2,", "line 2 already sets"),
    ],
)
def test_a_wrong_line_is_refused_by_its_number_and_nothing_is_written(line, cause, tmp_path):
    folder = Folder(tmp_path, CLASS)
    before = folder.scores
    with pytest.raises(Refusal, match=f"overrides.csv, line 3: .*{cause}") as refusal:
        folder.write(by_hand=["张三,,total,1,", line])
    assert "línea 3" in refusal.value.text("es") and "第 3 行" in refusal.value.text("zh")
    assert folder.scores == before


def test_someone_who_handed_in_nothing_gets_a_score_only_by_hand(tmp_path):
    folder = Folder(tmp_path, {"Ana.ipynb": 4})
    folder.write("Nombre,T\nAna,\nBo,\nCy,\n", by_hand=["Bo,,,7,", "Cy,,,,¿Y tu tarea?"])
    assert folder.column("T") == ["4", "7", ""]


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.text('=+-@,;" \na1', max_size=8).map(str.strip), st.sampled_from(",;"))
def test_a_comment_comes_back_as_it_was_and_is_no_formula(tmp_path_factory, comment, delimiter):
    out, line = tmp_path_factory.getbasetemp(), Override("=Ana", "007", "total", 1.5, comment)
    (out / overrides.FILE).write_bytes(overrides.empty(delimiter))
    overrides.put(out, line)
    assert overrides.read(out) == [line]
    [row] = read_sheet(out / "overrides.csv", delimiter)
    assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in row.values())


def test_every_report_can_be_made_from_the_state_alone(tmp_path):
    folder = Folder(tmp_path, CLASS)
    folder.write(worksheet(participant(8, "Ana Núñez")), rules=RULES, by_hand=["Bo,,,1,"])
    (copy := tmp_path / "copy").mkdir()
    for path in reports.state(folder.out):
        shutil.copy(path, copy)
    reports.write(copy)

    def files(out):
        return {p.relative_to(out): p.read_bytes() for p in out.rglob("*") if p.is_file()}

    assert files(copy) == files(folder.out)


def test_the_command_keeps_what_it_was_given_through_every_later_run(grade, tmp_path, capsys):
    files = {moodle_file("Ana", 1): by_hand(10), moodle_file("Bo", 2): by_hand(4)}
    download, out = as_folder(tmp_path, files), tmp_path / "out"
    rules, export = tmp_path / "week.toml", tmp_path / "sheet.csv"
    rules.write_text("exercises = [1, 2] # mine\nlate.percent = 50")
    late = "Submitted for grading - 1 hour late"
    export.write_text(worksheet(participant(1, "Ana", late), participant(2, "Bo")), "utf-8")

    def grades(*options):
        assert grade(download, out, "--jobs", "1", *map(str, options)) == 0
        return [row["Grade"] for row in read_sheet(out / "gradebook.csv")]

    assert grade(download, out, "--assignment", str(rules), "--exercises", "3") == 2
    assert "it sets the exercises 1,2" in capsys.readouterr().err and not out.exists()
    assert grades("--assignment", rules, "--gradebook", export) == ["6.25", "5"]
    assert (out / "assignment.toml").read_bytes() == rules.read_bytes()

    journal = (out / "journal.jsonl").read_bytes()
    overrides.put(out, Override("Bo", "2", "why_they_part", 1))
    rules.write_text("exercises = [1]")
    assert grades("--update", "--assignment", rules) == ["25", "12.5"]
    assert "# mine" in (out / "replaced" / "assignment-1.toml").read_text()

    overrides.put(out, Override("Nadie", "", "total", 1))
    assert grade(download, out, "--overwrite") == 2
    assert "overrides.csv, line 3" in capsys.readouterr().err
    assert (out / "journal.jsonl").read_bytes() == journal
    overrides.put(out, Override("Nadie", "", "total", None))
    export.write_text("Name,Week 1,Week 2\nAna,,\nBo,,\n")
    for options, status in [(["--update", "--column", "Week 1"], 0), (["--overwrite"], 2)]:
        assert grade(download, out, "--gradebook", str(export), *options) == status
    assert "which column" in capsys.readouterr().err
    export.write_text(worksheet(participant(1, "Ana"), participant(2, "Bo")), "utf-8")
    assert grades("--update", "--gradebook", export) == ["25", "12.5"]
    export.unlink()
    assert grades("--overwrite") == ["25", "12.5"]


def test_a_folder_keeps_its_exercises_when_the_course_gains_one(grade, tmp_path, monkeypatch):
    download, out = as_folder(tmp_path, {"Ana.ipynb": by_hand(10)}), tmp_path / "out"
    with monkeypatch.context() as patch:
        patch.delitem(EXERCISES, max(EXERCISES))
        assert grade(download, out) == 0
    before = (out / "grades.csv").read_bytes(), Journal(out).size
    assert grade(download, out, "--update") == 0
    assert ((out / "grades.csv").read_bytes(), Journal(out).size) == before
