"""Who handed in what, from each kind of download. Nothing is run here."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdcourse.errors import UserError
from tdcourse.grading import contents, intake, platforms
from tdcourse.grading.intake import open_class, read_files
from tdcourse.grading.versions import brightspace_version
from tests.grading.downloads import (
    RawName,
    RawUtf8Name,
    as_folder,
    as_zip,
    by_hand,
    seven_zipped,
    tarred,
    zipped,
)

WORK = by_hand()


def read(path, encoding="utf-8", out=Path("out")):
    """By label and id: the content of each file, or why it has none."""
    with open_class(path, out, encoding) as roll:
        return {
            (s.label, s.id): [str(f.problem or "") or f.content for f in read_files(s, encoding)]
            for s in roll.students
        }


LAYOUTS = {
    "subfolders": {"Ana/03.ipynb": ("Ana", ""), "王芳/hw/03.ipynb": ("王芳", "")},
    "stems": {"ana.ipynb": ("ana", ""), "J. Ruiz.ipynb.json": ("J. Ruiz", "")},
    "macOS accents": {"Jose\u0301.ipynb": ("José", ""), "bo.ipynb": ("bo", "")},
    "a year is no Canvas id": {
        "tarea_3_2026_ana.ipynb": ("tarea_3_2026_ana", ""),
        "tarea_3_2026_bo.ipynb": ("tarea_3_2026_bo", ""),
    },
    "Moodle": {
        "Ana Peña_101_assignsubmission_file/x.ipynb": ("Ana Peña", "101"),
        "Li_Wei_102_assignsubmission_file_/x.ipynb": ("Li_Wei", "102"),
        "Bo Díaz_103_assignsubmission_file_hw_1_2_x.ipynb": ("Bo Díaz", "103"),
    },
    "namesakes": {
        "王伟_1_assignsubmission_file/x.ipynb": ("王伟 (1)", "1"),
        "王伟_2_assignsubmission_file/x.ipynb": ("王伟 (2)", "2"),
    },
    "Canvas": {
        "penaana_4411_90001_hw_3_2_final.ipynb": ("penaana", "4411"),
        "diazbo_LATE_4412_90002_x.ipynb": ("diazbo", "4412"),
    },
    "Blackboard": {
        "Tarea_3_a_pena_attempt_2026-03-01-10-00-00_x.ipynb": ("a_pena", "a_pena"),
        "Tarea_3_bdiaz_attempt_2026-03-01-11-00-00_my_hw.ipynb": ("bdiaz", "bdiaz"),
    },
    "one from Blackboard": {"HW_3_bo_attempt_2026-03-01-11-00-00_x.ipynb": ("bo", "bo")},
    "学习通": {"2024001-王芳.zip": ("王芳", "2024001"), "0042-李-明.zip": ("李-明", "0042")},
    "学习通, one unpacked and one late": {
        "2024001-王芳.zip": ("王芳", "2024001"),
        "2024002-李明/x.ipynb": ("李明", "2024002"),
        "2024003-赵六.ipynb": ("赵六", "2024003"),
    },
    "numbered stems": {"1-ana.ipynb": ("1-ana", ""), "2-bo.ipynb": ("2-bo", "")},
    "Moodle's teams": {
        "Equipo 1_1_assignsubmission_file_x.ipynb": ("Equipo 1", "1"),
        "Grupo predeterminado_assignsubmission_file_x.ipynb": ("Grupo predeterminado", ""),
    },
    "a dot for a first name": {". Sari_7_assignsubmission_file/x.ipynb": (". Sari", "7")},
    **{
        f"Blackboard's {word}": {
            f"Tarea 1_ana_{word}_2026-03-04-10-11-12_x.ipynb": ("ana", "ana"),
            f"Tarea 1_b_diaz_{word}_2026-03-04-10-11-13_mi_x_2.ipynb": ("b_diaz", "b_diaz"),
        }
        for word in ("intento", "尝试", "tentativa", "Versuch", "lần thử")
    },
    "a time is not Blackboard's": {
        f"hw_3_{name}_2026-03-04-10-11-12.ipynb": (f"hw_3_{name}_2026-03-04-10-11-12", "")
        for name in ("ana", "bo")
    },
    "a Blackboard name handed in to Canvas": {
        "ana_11_501_T_ana_attempt_2026-03-04-10-11-12_x.ipynb": ("ana", "11"),
        "bo_12_502_x.ipynb": ("bo", "12"),
    },
    "anonymous Canvas": {
        "anon_aB3xQ_501_x.ipynb": ("anon_aB3xQ", "aB3xQ"),
        "LATE_anon_7z9Kp_502_3_x.ipynb": ("anon_7z9Kp", "7z9Kp"),
    },
    "Canvas's groups": {
        "grupo_1_11_501_x.ipynb": ("grupo_1", "11"),
        "grupo_2_LATE_12_502_1_x.ipynb": ("grupo_2", "12"),
        "los_pumas_2026_13_503_x.ipynb": ("los_pumas_2026", "13"),
        "ruizana_14_504_20210001_x.ipynb": ("ruizana", "14"),
        "diazbo_15_505_3_x.ipynb": ("diazbo", "15"),
    },
    "only groups": {f"pumas_{n}_1{n}_50{n}_x.ipynb": (f"pumas_{n}", f"1{n}") for n in (1, 2)},
    "only numbered files": {
        f"bo{n}_441{n}_900{n}_3_x.ipynb": (f"bo{n}", f"441{n}") for n in (1, 2)
    },
    "学习通 with the faculty": {
        "信息学院-计算机-1班-20210001-张三.zip": ("张三", "20210001"),
        "信息学院-2021-210101-B20210002-阿依-古丽.zip": ("阿依-古丽", "B20210002"),
    },
    "a date is no student number": {
        f"rl-20260304-{name}.zip": (f"rl-20260304-{name}", "") for name in ("ana", "bo")
    },
    "Brightspace": {
        "1001-555 - Ana Ruiz - Mar 4, 2026 1011 AM/x.ipynb": ("Ana Ruiz", "1001"),
        "1002-555 - Bo Díaz-Paz - 4 de marzo de 2026 1411 - x - 2026.ipynb": (
            "Bo Díaz-Paz",
            "1002",
        ),
        "1003-555 - 张三 - 2026年3月4日 下午211/x.ipynb": ("张三", "1003"),
    },
    **{
        f"Teams in {around or 'nothing'}": {
            f"{around}Ana Ruiz/Tarea 1/Version 2/x.ipynb": ("Ana Ruiz", ""),
            f"{around}Bo/Tarea 1/Versión 1/x.ipynb": ("Bo", ""),
        }
        for around in ("", "Submitted files/", "Student Work/Submitted files/")
    },
    "one from Teams": {
        "Ana Ruiz/Tarea 1/Version 1/x.ipynb": ("Ana Ruiz", ""),
    },
    "Google Forms": {
        "x (1) - Ana Ruiz.ipynb": ("Ana Ruiz", ""),
        "03 - final - Bo Díaz(1).ipynb": ("Bo Díaz", ""),
        "Copia de ejercicio 3 - J. Paz": ("J. Paz", ""),
    },
    "Google Forms with two questions": {
        "T (File responses)/Uno (File responses)/x - Ana Ruiz.ipynb": ("Ana Ruiz", ""),
        "T (File responses)/Dos (File responses)/y - Bo.ipynb": ("Bo", ""),
    },
    **{
        f"{title} is not from Google Forms": {
            f"{name} - {title}.ipynb": (f"{name} - {title}", "") for name in ("Ana Ruiz", "Bo Paz")
        }
        for title in ("Tarea", "Lab 3", "Mi trabajo")
    },
    "surnames before names": {
        f"{name}.ipynb": (name, "") for name in ("Ruiz - Ana", "Paz - Ana", "Gil - Bo")
    },
    "names before groups": {
        f"{name}.ipynb": (name, "") for name in ("张三 - 一班", "李四 - 一班", "王五 - 二班")
    },
    "Brightspace and one added by hand": {
        "1001-555 - Ana - Mar 4, 2026 1011 AM - x.ipynb": ("Ana", "1001"),
        "x - Bo Paz.ipynb": ("Bo Paz", ""),
    },
    "known by content": {"ana": ("ana", ""), "bo.json": ("bo", ""), "J.Paz": ("J.Paz", "")},
    "wrapped": {"download/ana/x.ipynb": ("ana", ""), "download/bo/x.ipynb": ("bo", "")},
    "wrapped 学习通": {"作业三/2024001-王芳.zip": ("王芳", "2024001")},
}
CLUTTER = ["__MACOSX/Ana/._03.ipynb", "._ana.ipynb", ".ipynb_checkpoints/a.ipynb", ".DS_Store"]


@pytest.mark.parametrize("save", [as_zip, as_folder])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_download_names_its_students(layout, save, tmp_path):
    own_zip = zipped({"作业/x.ipynb": WORK, "作业/.ipynb_checkpoints/x.ipynb": b""}, RawName)
    files = {name: own_zip if name.endswith(".zip") else WORK for name in LAYOUTS[layout]}
    path = save(tmp_path, files | dict.fromkeys(CLUTTER, b"clutter"))
    assert read(path) == {owner: [WORK] for owner in LAYOUTS[layout].values()}


def test_a_zipped_folder_is_its_contents_but_a_lone_subfolder_is_a_student(tmp_path):
    files = {"ana/03.ipynb": WORK, "ana/04.ipynb": WORK}
    assert read(as_folder(tmp_path, files)) == {("ana", ""): [WORK, WORK]}
    files = {"group A/ana.ipynb": WORK, "group A/bo.ipynb": WORK}
    assert read(as_zip(tmp_path, files)) == {("ana", ""): [WORK], ("bo", ""): [WORK]}


@pytest.mark.parametrize("save", [as_zip, as_folder])
@pytest.mark.parametrize("around", ["Tarea/", "Descargas/Tarea/"])
@pytest.mark.parametrize("layout", ["Moodle", "Canvas", "Blackboard"])
def test_an_unzipped_download_beside_its_export_is_still_a_class(layout, around, save, tmp_path):
    files = {around + name: WORK for name in LAYOUTS[layout]} | {"hoja.csv": b"Nombre"}
    assert read(save(tmp_path, files)) == {owner: [WORK] for owner in LAYOUTS[layout].values()}


def test_a_zip_with_backslashes_has_folders_too(tmp_path):
    files = {"ana\\": b"", "ana\\x.ipynb": WORK, "bo\\": b""}
    assert read(as_zip(tmp_path, files)) == {
        ("ana", ""): [WORK],
        ("bo", ""): ["there are no files"],
    }


def test_a_lone_notebook_or_student_zip(tmp_path):
    folder = as_folder(tmp_path, {"ana.ipynb": WORK, "77001-王芳.zip": zipped({"x.ipynb": WORK})})
    assert read(folder / "ana.ipynb") == {("ana", ""): [WORK]}
    assert read(folder / "77001-王芳.zip") == {("王芳", "77001"): [WORK]}


@pytest.mark.parametrize(
    "name", ["2026-1", "3-作业", "20260301-tareas", "tarea_3_2026_grupo", "RL-20261-A"]
)
@pytest.mark.parametrize("wrapped", [False, True])
def test_a_class_named_by_its_term_is_not_one_student(name, wrapped, tmp_path):
    around = f"{name}/" * wrapped
    path = tmp_path / f"{name}.zip"
    path.write_bytes(zipped({f"{around}ana.ipynb": WORK, f"{around}bo.ipynb": WORK}))
    assert read(path) == {("ana", ""): [WORK], ("bo", ""): [WORK]}


def test_a_bulk_download_left_zipped_in_a_folder_is_not_taken_for_a_student(tmp_path):
    bulk = zipped(dict.fromkeys(LAYOUTS["Moodle"], WORK))
    [[problem]] = read(as_folder(tmp_path, {"moodle.zip": bulk})).values()
    assert "PATH" in problem


def test_students_with_nothing_readable_keep_their_row(tmp_path):
    files = {"ana/x.ipynb": WORK, "bo/x.pdf": b"", "di.zip": b"?", "list.csv": b""}
    files |= {"cy.rar": b"Rar!\x1a\x07\x01\x00", "fe.docx": zipped({"word/document.xml": b""})}
    folder = as_folder(tmp_path, files)
    (folder / "ed").mkdir()
    assert {name: found for (name, _), found in read(folder).items()} == {
        "ana": [WORK],
        "bo": ["a document, not a notebook"],
        "cy": [".rar files are not read"],
        "di": ["not a readable zip, tar or 7z archive"],
        "ed": ["there are no files"],
        "fe": ["a document, not a notebook"],
    }
    with open_class(folder, tmp_path / "out", "utf-8") as roll:
        assert roll.ignored == ["list.csv"]


def test_zip_names_are_utf8_or_the_error_names_the_option(tmp_path):
    files, expected = {"王芳/作业.ipynb": WORK}, {("王芳", ""): [WORK]}
    files |= {"王芳/": b"", "李明/": b""}
    expected |= {("李明", ""): ["there are no files"]}
    assert read(as_zip(tmp_path, files, RawUtf8Name)) == expected
    with pytest.raises(UserError, match="--zip-encoding"):
        read(as_zip(tmp_path, files, RawName))
    assert read(as_zip(tmp_path, files, RawName), "gbk") == expected


@pytest.mark.parametrize("name", ["../x.ipynb", "a/../../x", "/x.ipynb", "C:\\x", "a\\..\\..\\x"])
def test_paths_that_leave_their_folder_are_refused(name, tmp_path):
    with pytest.raises(UserError, match="leaves"):
        read(as_zip(tmp_path, {"ana.ipynb": WORK, name: WORK}))
    found = read(as_zip(tmp_path, {"ana.ipynb": WORK, "bo.zip": zipped({name: WORK})}))
    assert found["ana", ""] == [WORK]
    assert "leaves" in found["bo", ""][0]


def test_sizes_are_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "MAX_NOTEBOOK_BYTES", 2**20)
    monkeypatch.setattr(contents, "MAX_STUDENT_ZIP_BYTES", 2**21)
    files = {"ana.ipynb": bytes(2**20 + 1), "bo.zip": zipped({"x.ipynb": bytes(2**22)})}
    assert read(as_zip(tmp_path, files)) == {
        ("ana", ""): ["larger than 1 MB"],
        ("bo", ""): ["the archive unpacks to more than 2 MB"],
    }
    monkeypatch.setattr(intake, "MAX_CLASS_ZIP_BYTES", 2**20)
    with pytest.raises(UserError, match="more than 1 MB"):
        read(as_zip(tmp_path, files))


def test_links_out_of_the_class_are_not_followed(tmp_path):
    (tmp_path / "solution.ipynb").write_bytes(b"the teacher's")
    folder = as_folder(tmp_path, {"ana.ipynb": WORK})
    (folder / "bo.ipynb").symlink_to(tmp_path / "solution.ipynb")
    (folder / "cy").symlink_to(tmp_path)
    found = read(folder)
    assert found["bo", ""] == found["cy", ""] == ["it is a link that leaves the class's folder"]


def test_folders_of_grades_are_no_students(tmp_path):
    folder = as_folder(tmp_path, {"ana.ipynb": WORK, "old/journal.jsonl": b"", "new/x": b""})
    assert read(folder, out=folder / "new") == {("ana", ""): [WORK]}


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent", "does not exist"), ("a.pdf", "not a notebook"), ("b.zip", "zip"), ("", "no note")],
)
def test_a_wrong_path_gets_its_cause(name, cause, tmp_path):
    folder = as_folder(tmp_path, {"a.pdf": b"", "b.zip": b""} if name else {"a.pdf": b""})
    with pytest.raises(UserError, match=cause):
        read(folder / name)


def test_a_students_uploads_make_one_row(tmp_path):
    for names, owner in [
        (
            [
                "T_ana_intento_2026-03-04-10-11-12_x.ipynb",
                "T_ana_intento_2026-03-05-09-00-00_y.ipynb",
            ],
            ("ana", "ana"),
        ),
        (["anon_aB3xQ_501_x.ipynb", "anon_aB3xQ_502_y.ipynb"], ("anon_aB3xQ", "aB3xQ")),
        (["x - Ana Ruiz.ipynb", "x (1) - Ana Ruiz.ipynb"], ("Ana Ruiz", "")),
        (
            [f"7-5 - Grupo 1 - {who} - Mar 4, 2026 911 AM/x.ipynb" for who in ("Ana", "Bo")],
            ("Grupo 1", "7"),
        ),
    ]:
        assert read(as_zip(tmp_path, dict.fromkeys(names, WORK))) == {owner: [WORK, WORK]}


def test_the_platforms_own_names_stay_at_hand(tmp_path):
    name = "ruizana_LATE_11_501_x.ipynb"
    files = {name: WORK, "index.html": b"<html>"}
    with open_class(as_zip(tmp_path, files), tmp_path / "out", "utf-8") as roll:
        [student] = roll.students
    assert (student.platform, student.id, student.entries[0].parts) == ("canvas", "11", (name,))
    assert roll.ignored == ["index.html"]


def test_the_working_files_of_teams_are_not_handed_in(tmp_path):
    files = {f"Work/Submitted files/{name}/T/Version 1/x.ipynb": WORK for name in ("Ana", "Bo")}
    path = as_zip(tmp_path, files | {"Work/Working files/Ana/T/x.ipynb": b"{}"})
    assert read(path) == {("Ana", ""): [WORK], ("Bo", ""): [WORK]}


def test_whoever_handed_in_only_clutter_has_a_row(tmp_path):
    files = {"ana/x.ipynb": WORK, "bo/.ipynb_checkpoints/x.ipynb": WORK}
    assert read(as_zip(tmp_path, files))["bo", ""] == ["there are no files"]


@pytest.mark.parametrize(
    "dates",
    [
        [
            "Dec 31, 2025 1159 PM",
            "Mar 4, 2026 1205 AM",
            "Mar 4, 2026 911 AM",
            "Mar 4, 2026 1011 AM",
            "Mar 4, 2026 1200 PM",
            "Mar 4, 2026 100 PM",
            "Mar 10, 2026 100 AM",
            "Apr 1, 2026 100 AM",
        ],
        [
            "9 de enero de 2026 2359",
            "4 de marzo de 2026 911",
            "4 mar. 2026 1_05 p. m.",
            "1 abr 2026 005",
        ],
        ["2026年3月4日 上午1011", "2026年3月4日 下午211", "2026-03-04 1412", "2026年10月1日 800"],
    ],
)
def test_brightspaces_dates_are_put_in_order(dates):
    numbers = [brightspace_version(date).number for date in dates]
    assert numbers == sorted(set(numbers))


@pytest.mark.parametrize("date", ["04-03-2026 1011", "4 maaliskuuta 2026 1011", "Mar 4, 2026"])
def test_a_date_in_doubt_orders_nothing(date):
    assert brightspace_version(date) is None


PIECES = ["_", "-", " - ", "1", "501", "2026", "ana", "LATE", "anon", "Mar 4, ", ".zip", "(1)", " "]


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join), max_size=4)
)
def test_whatever_the_names_nobody_is_left_nameless(names):
    assert all(upload.name for upload in platforms.identify(names).values())


ARCHIVES = {
    "x.tar.gz": tarred,
    "x.tgz": tarred,
    "x.tar": lambda files: tarred(files, ""),
    "x.tar.bz2": lambda files: tarred(files, "bz2"),
    "x.tar.xz": lambda files: tarred(files, "xz"),
    "x.7z": seven_zipped,
    "renamed.rar": zipped,
    "renamed.zip": seven_zipped,
    "renamed.ipynb": zipped,
    "no extension": zipped,
    "self-extracting.zip": lambda files: b"MZ" + zipped(files),
}


@pytest.mark.parametrize("name", ARCHIVES)
def test_an_archive_is_read_whole_and_its_damage_is_named(name, tmp_path):
    archive = ARCHIVES[name]({"作业/x.ipynb": WORK, "作业/._x.ipynb": b"clutter"})
    files = {f"ana/{name}": archive, f"bo/{name}": archive[:60]}
    assert read(as_zip(tmp_path, files)) == {
        ("ana", ""): [WORK],
        ("bo", ""): ["not a readable zip, tar or 7z archive"],
    }


@pytest.mark.parametrize("name", ["x.tar.gz", "x.7z"])
def test_other_archives_may_hold_the_class_and_have_the_same_limits(name, tmp_path, monkeypatch):
    (tmp_path / name).write_bytes(ARCHIVES[name]({"ana.ipynb": WORK, "bo/x.ipynb": WORK}))
    assert read(tmp_path / name) == {("ana", ""): [WORK], ("bo", ""): [WORK]}
    monkeypatch.setattr(contents, "MAX_STUDENT_ZIP_BYTES", 2**20)
    path = as_zip(tmp_path, {name: ARCHIVES[name]({"a": bytes(2**20), "b": b"1"})})
    assert read(path) == {("x", ""): ["the archive unpacks to more than 1 MB"]}


def test_a_password_is_named(tmp_path):
    locked = bytearray(zipped({"x.ipynb": WORK}))
    locked[locked.rfind(b"PK\1\2") + 8] |= 1
    files = {"ana.zip": locked, "bo.7z": seven_zipped({"x.ipynb": WORK}, password="secret")}
    assert list(read(as_zip(tmp_path, files)).values()) == [["the archive has a password"]] * 2


@pytest.mark.parametrize("student", ["ana", "20210001-张三", "Ana_1_assignsubmission_file_x"])
@pytest.mark.parametrize(
    "inner", [("02-epsilon-greedy", "03-sarsa-q-learning"), ("1-primero", "2-segundo")]
)
def test_numbered_zips_in_a_students_zip_are_no_students(student, inner, tmp_path):
    own = zipped({f"{name}.zip": zipped({"x.ipynb": WORK}) for name in inner})
    assert list(read(as_zip(tmp_path, {f"{student}.zip": own})).values()) == [[WORK, WORK]]
    if student != "ana":
        (tmp_path / f"{student}.zip").write_bytes(own)
        assert list(read(tmp_path / f"{student}.zip").values()) == [[WORK, WORK]]


def test_reading_and_reporting_need_no_process_and_nothing_compiled_for_archives():
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['psutil', 'py7zr', 'lzma', 'numba']));"
        "from tdcourse.grading import intake, marking, reports, updating"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_without_its_library_a_7z_gets_its_cause(tmp_path, monkeypatch):
    path = as_zip(tmp_path, {"ana.7z": seven_zipped({"x.ipynb": WORK})})
    monkeypatch.setitem(sys.modules, "py7zr", None)
    assert read(path) == {("ana", ""): [".7z files are not read"]}
