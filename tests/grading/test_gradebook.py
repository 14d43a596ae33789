"""The teacher's export comes back with the right marks in the right rows, and nothing else."""

import csv
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.styles import Font, PatternFill

from tdcourse.grading.refusals import Refusal
from tdcourse.grading.tables import TextTable
from tests.grading.folders import WORKSHEETS, Folder, moodle_file, participant, worksheet

CLASS = {
    moodle_file("Ana Núñez", 6): 10,
    moodle_file("Ana Núñez", 8): 4,
    moodle_file("Bruno DMuestra Prueba", 3): 2,
    moodle_file("Elena Ilegible", 5): None,
    moodle_file("Otro Grupo", 9): 8,
}
PEOPLE = [(8, "Ana Núñez"), (6, "Ana Núñez"), (3, "Bruno D'Muestra_Prueba")]
PEOPLE += [(5, "Elena Ilegible"), (1, "Diego Sinentrega")]
TEAMS = {
    moodle_file("Equipo 1", 2): 10,
    moodle_file("Los Q, 2", 1): 4,
    "Default group_assignsubmission_file/01.ipynb": 8,
}
MEMBERS = [
    participant(1, "Ana Ruiz", group="Equipo_1"),
    participant(2, "Bo Paz", group='Los ""Q"", 2'),
    participant(3, "Cy Sol", group="Equipo_1"),
    participant(4, "Di Mar", group="Default group"),
    participant(5, "Eva Luz", group="Equipo_10"),
]


def sheet(grades=("",) * 5, lang="en"):
    pairs = zip(PEOPLE, grades, strict=True)
    return worksheet(*(participant(*who, grade=grade) for who, grade in pairs), lang=lang)


def names(listed):
    return [each.name for each in listed]


@pytest.mark.parametrize("lang", WORKSHEETS)
def test_moodles_worksheet_differs_only_in_its_grades(lang, tmp_path):
    folder = Folder(tmp_path, CLASS).write(sheet(lang=lang), rules="marks.why_they_part = 4")
    parts = ['"8,33"'] * 2 if lang == "es" else ["8.33"] * 2
    assert folder.filled.decode() == sheet([parts[0], "25", parts[1], "", ""], lang)
    text = folder.text()
    assert "no entregaron; no pusimos nota (1) Diego Sinentrega (1)" in text
    assert "no están en tu lista (1) Otro Grupo" in text
    assert "no tienen total; no pusimos nota (1) Elena Ilegible (5)" in text


@pytest.mark.parametrize(("lang", "third"), [("en", "8.33"), ("es", "8,33")])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_resaved_with_semicolons_it_keeps_a_decimal_mark_that_moodle_reads(
    lang, third, encoding, tmp_path
):
    def resaved(text):
        rows = csv.reader(io.StringIO(text.lstrip("\ufeff").replace("25.00", '"25,00"')))
        csv.writer(buffer := io.StringIO(), delimiter=";").writerows(rows)
        return buffer.getvalue().encode(encoding)

    folder = Folder(tmp_path, CLASS).write(resaved(sheet(lang=lang)), rules="marks.why_they_part=4")
    assert folder.filled == resaved(sheet([f'"{third}"', "25", f'"{third}"', "", ""], lang))


def test_a_teams_mark_reaches_each_member_whatever_their_numbers(tmp_path):
    folder = Folder(tmp_path, TEAMS).write(worksheet(*MEMBERS))
    assert folder.column("Grade") == ["25", "10", "25", "20", ""]
    folder.write(by_hand=["Equipo 1,,total,8,", "Cy Sol,,sarsa_by_hand,0,No vino"])
    assert folder.column("Grade") == ["20", "10", "15", "20", ""]
    assert "No vino" in folder.text("Cy Sol (3)")
    assert "No vino" not in folder.text("Equipo 1")
    assert "Entregas: 3 · Promedio: 6.7 de 10" in folder.text()  # Cy's row is no fourth team.
    assert "2 de 3" in folder.text()
    folder.write(by_hand=[])
    assert len(list((folder.out / "feedback").iterdir())) == len(TEAMS)


@pytest.mark.parametrize(
    ("download", "export"),
    [
        (CLASS, worksheet(participant(6, "Otra Persona"), participant(16, "Ana Núñez"))),
        (TEAMS, worksheet(participant(1, "Ana Ruiz"), participant(2, "Bo Paz"))),
    ],
)
def test_another_assignments_worksheet_is_refused(download, export, tmp_path):
    with pytest.raises(Refusal, match="this assignment's export"):
        Folder(tmp_path, download).write(export)


def test_marks_made_on_the_platform_stay_and_ours_are_brought_up_to_date(tmp_path):
    folder = Folder(tmp_path, CLASS).write(sheet())
    # Imported; then the teacher raised one mark in Moodle, gave two more, and exported again.
    folder.write(sheet(["10.00", "25.00", "7.00", "12.00", "3.00"]), rules="marks.why_they_part=0")
    assert folder.column("Grade") == ["12.5", "25.00", "7.00", "12.00", "3.00"]
    assert "Bruno D'Muestra_Prueba (3) · en tu archivo, 7.00; aquí, 0" in folder.text()
    assert "marca la casilla" in folder.text()
    for _ in range(2):
        assert folder.write(by_hand=[",3,total,4,"]).column("Grade")[2] == "12.5"
    assert folder.write(by_hand=[]).column("Grade")[2] == "7.00"
    folder.write(sheet(["", "", "20.00", "", ""]), by_hand=[",3,total,4,"])
    assert folder.column("Grade")[2] == "20.00"


def test_comments_reach_moodle_once_as_text_beside_the_teachers_own(tmp_path):
    folder = Folder(tmp_path, CLASS)
    export = worksheet(participant(6, "Ana Núñez", comment="<p>Mío</p>"))
    folder.write(export, by_hand=[',6,,,"=1<2,=3"'])
    comment = "<p>Mío</p><p>=1&lt;2,<span></span>=3</p>"
    assert folder.column("Feedback comments") == [comment]
    assert folder.write(folder.filled).column("Feedback comments") == [comment]
    assert folder.write(by_hand=[]).column("Feedback comments") == ["<p>Mío</p>"]
    # Moodle exports a comment as plain text.
    again = worksheet(participant(6, "Ana Núñez", comment='"Mío   =1<2,=3   "'))
    folder.write(again, by_hand=[',6,,,"=1<2,=3"'])
    assert folder.column("Feedback comments") == ["Mío   =1<2,=3   "]
    assert folder.write(by_hand=[",6,,,Bien"]).column("Feedback comments") == ["Mío   <p>Bien</p>"]


def test_a_gradebook_that_the_teacher_edited_is_set_aside(tmp_path):
    folder = Folder(tmp_path, CLASS).write(sheet()).write(rules="marks.why_they_part = 0")
    assert not (folder.out / "replaced").exists()
    (folder.out / "gradebook.csv").write_text("edited")
    folder.write()
    assert (folder.out / "replaced" / "gradebook-1.csv").read_text() == "edited"
    (folder.out / "export.csv").unlink()
    assert not list(folder.write().out.glob("gradebook.*"))


CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Tarea 1 (71),Tarea 2 (72),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,7.00,(read only)
"Ruiz, Ana",10,0011,aruiz,A,9.00,{},90.00
"Ruiz, Ana",11,0010,aruiz2,A,8.00,{},80.00
"Paz, Bo",12,0012,bpaz,A,7.00,EX,70.00
"Student, Test",13,,a1b2,A,,,
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Total [Total Pts: up to 60 Score] |40"\t\
"Tarea [Total Pts: 50 Score] |41"\r
"Ruiz"\t"Ana"\t"a_ruiz"\t"007"\t"3.00"\t{}\r
"Paz"\t"Bo"\t"bpaz"\t"008"\t""\t{}\r
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,\
Tarea Points Grade <Numeric MaxPoints:20 Weight:10>,End-of-Line Indicator
#0502,#aruiz,Ruiz Sol,Ana,{},#
#0501,#bpaz,Paz,Bo,{},#
"""


def test_canvas(tmp_path):
    files = {"ruizana_10_500_a.ipynb": 4, "ruizana_11_501_a.ipynb": 10, "pazbo_12_502_a.ipynb": 8}
    folder = Folder(tmp_path, files)
    with pytest.raises(Refusal, match=r"--column: Tarea 1 \(71\) \| Tarea 2 \(72\)$"):
        folder.write(CANVAS.format("", ""))
    with pytest.raises(Refusal, match='no column "Tarea 3"'):
        folder.write(CANVAS.format("", ""), "Tarea 3")
    assert folder.write(CANVAS.format("", ""), "tarea 2").filled.decode() == CANVAS.format(2.8, 7)


def test_blackboard(tmp_path):
    stamp = "attempt_2026-03-04-10-11-12"
    folder = Folder(tmp_path, {f"T_a_ruiz_{stamp}_a.ipynb": 6, f"T_bpaz_{stamp}_a.ipynb": 10})
    folder.write(BLACKBOARD.format('"Needs Grading"', '""').encode("utf-16"), file="gc.xls")
    assert (folder.out / "gradebook.xls").read_bytes() == BLACKBOARD.format(30, 50).encode("utf-16")


def test_brightspace_numbers_its_download_otherwise_so_names_decide(tmp_path):
    date = "Mar 4, 2026 911 AM"
    files = {f"501-7 - Ana Ruiz Sol - {date}/a.ipynb": 6, f"502-7 - Bo Paz - {date}/a.ipynb": 10}
    folder = Folder(tmp_path, files).write(BRIGHTSPACE.format("", ""))
    assert folder.filled.decode() == BRIGHTSPACE.format(12, 20)


@pytest.mark.parametrize(
    ("files", "roster", "filled"),
    [
        (  # Either name may come first, and accents may lack.
            {"jose pena.ipynb": 4, "Ana Ruiz Sol.ipynb": 8},
            'Lista del grupo\n\nNombre,Tarea (20 puntos)\n"Peña, José",{}\nRUIZ SOL ANA,{}\n',
            (8, 16),
        ),
        (  # Namesakes, and a name that only begins like another.
            {"Ana Ruiz.ipynb": 4, "Bo.ipynb": 8, "Cy Sol.ipynb": 2},
            "ID,Name,HW\n1,Ana Ruiz,{}\n2,Ana Ruiz,{}\n3,Bo Paz,{}\n4,Cy Sol,{}\n",
            ("", "", "", 2),
        ),
        (  # Two files for one person.
            {"ana ruiz.ipynb": 4, "Ruiz_Ana.ipynb": 8, "bpaz.ipynb": 2},
            "Name,Email,HW\nAna Ruiz,ar@example.com,{}\nBo Paz,bpaz@example.com,{}\n",
            ("", 2),
        ),
        (  # An id in a file's name tells namesakes apart, unless it is somebody else's.
            {"00123张三.ipynb": 4, "张三_00124.ipynb": 8, "李四00126.ipynb": 2},
            "学号,姓名,作业（满分100）\n124,张三,{}\n123,张三,{}\n125,李四,{}\n126,王五,{}\n",
            (80, 40, "", ""),
        ),
        (  # Moodle's participant 2 is not the roster's student 2.
            {moodle_file("三 张", 2): 4, moodle_file("四 李", 1): 8},
            "ID,姓名,作业\n1,张三,{}\n2,李四,{}\n",
            (4, 8),
        ),
        (
            {"Equipo 2.ipynb": 4, "Equipo 1.ipynb": 10},
            "Nombre;Grupo;Equipo;Tarea sobre 7\nAna;2;1;{}\nBo;2;2;{}\nCy;1;2;{}\n",
            (7, "2,8", "2,8"),
        ),
        (
            {"Equipo 2.ipynb": 4, "Bo.ipynb": 10},
            "Nombre,Grupo,Tarea\nAna,2,{}\nBo,2,{}\n",
            ("", 10),
        ),
    ],
)
def test_a_roster_is_filled_only_where_there_is_no_doubt(files, roster, filled, tmp_path):
    folder = Folder(tmp_path, files).write(roster.format(*[""] * len(filled)))
    assert folder.filled.decode() == roster.format(*filled)
    matching = folder.summary.matching
    for entrant in [*matching.doubtful, *matching.strangers]:
        assert entrant.label in folder.text().partition("Los errores")[0]
    assert len(matching.people) + len(matching.doubtful) + len(matching.strangers) == len(files)


def test_a_roster_with_no_empty_column_gains_one(tmp_path):
    folder = Folder(tmp_path, {"Ana.ipynb": 4, "Bo.ipynb": 8})
    assert folder.write("Nombre\nAna\nCy\nTotal").filled == b"Nombre,Puntos\nAna,4\nCy,\nTotal"
    assert names(folder.summary.absent) == ["Cy"]
    with pytest.raises(Refusal, match="which column"):
        folder.write("Nombre,T1\nAna,9\nBo,\n")
    folder.write("Nombre,T1\nAna,9\nBo,\n", "=T2", rules="out_of = 100")
    assert folder.filled.decode() == "Nombre,T1,'=T2\nAna,9,40\nBo,,80\n"


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["说明", "不是名单"])
    for title, rows in [
        ("一班", [("0071", "张三"), (72, "张三")]),
        ("二班", [(202412345678, "李四"), ("0074", "王五")]),
    ]:
        sheet = book.create_sheet(title)
        sheet.append(["强化学习平时成绩"])
        sheet.append(["学号", "姓名", "平时作业", None, "总分", "备注"])
        sheet.append([None, None, "作业1", "作业2"])
        for cells in ("A1:F1", "A2:A3", "B2:B3", "C2:D2"):
            sheet.merge_cells(cells)
        for row, (id, name) in enumerate(rows, start=4):
            sheet.append([id, name, 90, None, f"=SUM(C{row}:D{row})", "=文字"])
            sheet[f"F{row}"].data_type = "s"
            sheet[f"D{row}"].fill = PatternFill("solid", fgColor="FFFF00")
        sheet["A1"].font = Font(bold=True, size=16)
        sheet["A5"].number_format = "0000"
        sheet.column_dimensions["B"].width = 30
        sheet.freeze_panes = "C4"
    book["二班"]["D5"] = "=C5"
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def contents(content):
    book = openpyxl.load_workbook(io.BytesIO(content))
    found = {
        (sheet.title, c.coordinate): (c.value, c.data_type, c.number_format, repr((c.font, c.fill)))
        for sheet in book
        for row in sheet.iter_rows()
        for c in row
    }
    for s in book:
        found[s.title] = (
            set(map(str, s.merged_cells)),
            s.freeze_panes,
            s.column_dimensions["B"].width,
        )
    return found


def test_a_workbook_keeps_its_other_cells_formulas_and_styles(tmp_path):
    people = {"00071-张三": 4, "00072-张三": 10, "202412345678-李四": 8, "00074-王五": 6}
    files = {f"{who}.ipynb": score for who, score in people.items()} | {"00071-张三.doc": 4}
    folder = Folder(tmp_path, files, "zh")
    folder.write(workbook(), "作业 2", "名单.xlsx", rules="out_of = 100")
    before, after = contents(workbook()), contents(folder.filled)
    changed = {key: after[key][0] for key in after if after[key] != before[key]}
    assert changed == {("一班", "D4"): 40, ("一班", "D5"): 100, ("二班", "D4"): 80}
    assert all(after[key][2:] == before[key][2:] for key in changed)
    assert "原表为 =C5，这里为 60" in folder.text()


def test_a_workbook_that_says_nothing_of_calculation_is_filled_too(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.calculation = "Nombre", "Ana", None
    book.save(buffer := io.BytesIO())
    folder = Folder(tmp_path, {"Ana.ipynb": 4}).write(buffer.getvalue(), file="lista.xlsx")
    assert openpyxl.load_workbook(io.BytesIO(folder.filled)).active["B2"].value == 4


@pytest.mark.parametrize(
    ("export", "column", "cause"),
    [
        ("Nombre,T\nAna,\nPeña,\n".encode("cp1252"), "", "line 3: the text is not UTF-8"),
        ("姓名,作业\nAna,\n".encode("gbk"), "", 'line 1: .* in Excel, as "CSV UTF-8"'),
        ("学号,姓名,作业\n2.02412E+11,Ana,\n", "", r"line 2: Excel has turned an id into 2.02"),
        ('Nombre,T\nBo,\n"Ana,\nCy,\n', "", "line 3: a quotation mark"),
        ("", "", "no students"),
        ("a,b\n1,2\n", "", "no students"),
        ("Nombre,T,T\nAna,,\n", "T", 'line 1: two columns are called "T"'),
        ("Nombre,T1,T2\nAna,,\n", "T3", r"no column .* T1 \| T2"),
        ("Nombre,T\nAna,3\n", "Nombre", "no column"),
        (b"\xd0\xcf\x11\xe0 an old workbook", "", "Save it as .xlsx"),
        (b"PK\x03\x04 cut short", "", "Save it as .xlsx"),
        (sheet().replace("Maximum Grade", "Scale"), "", "no column takes points"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_an_export_that_will_not_do_is_refused_and_not_kept(export, column, cause, tmp_path):
    folder = Folder(tmp_path, {"Ana.ipynb": 4})
    before = sorted(folder.out.iterdir())
    with pytest.raises(Refusal, match=cause) as refusal:
        folder.write(export, column)
    assert len({refusal.value.text(lang) for lang in ("en", "es", "zh")}) == 3
    assert sorted(folder.out.iterdir()) == before


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.lists(st.text(',;\t"\r\n a', max_size=5), min_size=3, max_size=3), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.text(',;"\na', max_size=4),
    st.integers(0, 2),
)
def test_one_cell_changes_and_no_other(rows, delimiter, quoting, text, column):
    rows = [["a", "b", "c"], *rows]
    csv.writer(buffer := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows(rows)
    table = TextTable("x", buffer.getvalue().encode())
    assert table.saved() == buffer.getvalue().encode()
    table.set(1, column, text)
    rows[1][column] = text
    saved = io.StringIO(table.saved().decode(), newline="")
    assert list(csv.reader(saved, delimiter=delimiter)) == rows


def zipped_pages(folder):
    with zipfile.ZipFile(folder.out / "feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_moodle_finds_each_students_number_and_nobody_sees_another(tmp_path):
    folder = Folder(tmp_path, CLASS | {moodle_file(". Único", 7): 0, moodle_file("12", 4): 0})
    folder.write(sheet(), by_hand=["Diego Sinentrega,,,5,"])
    owners = {row.id: row for row in folder.summary.rows}
    for name, page in zipped_pages(folder).items():
        _, number, *plugin, _ = name.split("_", 4)
        assert plugin == ["assignsubmission", "file"] and name[0] not in ".~"
        owner = owners.pop(number)
        assert f"<h1>{owner.label}</h1>" in page
        others = [row.name for row in folder.summary.rows if row.name not in (owner.name, "12")]
        assert not any(other in page for other in others)
    assert not owners


def test_moodles_default_group_is_listed_since_its_upload_would_skip_it(tmp_path):
    folder = Folder(tmp_path, TEAMS).write(worksheet(*MEMBERS))
    assert sorted(name.split("_")[1] for name in zipped_pages(folder)) == ["1", "2"]
    assert names(folder.summary.not_zipped) == ["Default group"]


def test_canvas_finds_the_user_and_an_attachment_in_the_first_two_numbers(tmp_path):
    files = ["ruizana_LATE_10_500_01_2.ipynb", "grupo_1_11_501_a.ipynb", "pazbo_12_text.html"]
    files += ["1_13_502_a.ipynb", "solcy_14_text.html", "solcy_14_503_a.ipynb"]
    folder = Folder(tmp_path, dict.fromkeys(files, 10))
    found = [[part for part in name.split("_") if part.isdigit()] for name in zipped_pages(folder)]
    assert sorted(found) == [["10", "500"], ["11", "501"], ["13", "502"], ["14", "503"]]
    assert names(folder.summary.not_zipped) == ["pazbo"]


def test_elsewhere_the_zip_holds_the_pages_as_they_are(tmp_path):
    folder = Folder(tmp_path, {"Ana.ipynb": 4, "Bo.ipynb": 8})
    pages = {p.name: p.read_bytes().decode() for p in (folder.out / "feedback").iterdir()}
    assert zipped_pages(folder) == pages != {}
