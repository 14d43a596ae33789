"""What a student's code can reach. Every file and listener tried here is made by the test."""

import shutil
import socket
import subprocess
import sys
from contextlib import closing

import pytest

from tdcourse.cli import main
from tdcourse.errors import UserError
from tdcourse.grading import batch, sandbox
from tdcourse.grading.launchers import ForkedInSandbox, SpawnedInSandbox, Unisolated
from tdcourse.grading.limits import Limits
from tdcourse.grading.session import Session
from tests.grading import classes

LIMITS = Limits(seconds=10, megabytes=768)


@pytest.fixture(scope="module", params=[ForkedInSandbox, SpawnedInSandbox])
def isolated(request, isolation):
    if request.param is ForkedInSandbox and isolation is not ForkedInSandbox:
        pytest.skip("this computer forbids namespaces within bubblewrap's")
    with closing(request.param(LIMITS)) as launcher:
        yield launcher


def run(session, code):
    reply = session.send({"run": code, "step": "", "line": 1, "show": False, "echo": False})
    return reply.get("stopped") or reply["error"] or None


def errors(launcher, *cells):
    with closing(Session(launcher)) as session:
        return [run(session, cell) for cell in cells]


def test_files_listeners_and_variables_are_out_of_reach(isolated, tmp_path, monkeypatch):
    secret = tmp_path / "other-student.ipynb"
    secret.write_text("an answer")
    monkeypatch.setenv("TEACHERS_VARIABLE", "1")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = [
            f"open({str(secret)!r}).read()",
            f"open({str(tmp_path / 'planted')!r}, 'w').close()",
            f"import socket; socket.create_connection({listener.getsockname()}, 2).close()",
            "import os; os.environ['TEACHERS_VARIABLE']",
        ]
        with closing(type(isolated)(LIMITS)) as started_now:
            assert all(errors(started_now, *attempts))
        assert not (tmp_path / "planted").exists()
        with closing(Unisolated(LIMITS)) as unisolated:  # The attempts themselves do work.
            assert not any(errors(unisolated, *attempts))


def test_of_a_checkout_only_the_packages_show_and_they_are_read_only(
    isolated, tmp_path, monkeypatch
):
    package = tmp_path / "checkout" / "course_package"
    solution = tmp_path / "checkout" / "exercises" / "solution.py"
    for file in (package / "__init__.py", solution):
        file.parent.mkdir(parents=True)
        file.write_text("")
    packages = [*sandbox.course_packages(), package]
    monkeypatch.setattr(sandbox, "course_packages", lambda: packages)
    with closing(type(isolated)(LIMITS)) as launcher:
        imported, read, written = errors(
            launcher,
            "import course_package",
            f"open({str(solution)!r})",
            "open(course_package.__file__, 'w')",
        )
    assert imported is None
    assert "No such file" in read
    assert "Read-only" in written


def test_the_libraries_that_students_use_work(isolated):
    imports = "import numpy, gymnasium, tdlib, tdcourse.checks"
    uses = ["gymnasium.make('CliffWalking-v1')", "tdlib.solve(tdlib.tasks.staircase())"]
    assert errors(isolated, imports, *uses) == [None] * 3


@pytest.mark.parametrize(
    "line", [b"[]", b"{", b'{"stopped": "notebook_timeout"}', b'{"stopped": {}}']
)
def test_a_made_up_reply_is_only_a_crash(isolated, line):
    forge = f"import os, sys; sys._getframe(3).f_locals['writer'].write({line!r} + b'\\n')"
    assert errors(isolated, forge, "pass") == ["crash", None]


def test_a_fork_does_not_answer_too(isolated):
    assert errors(isolated, "import os; os.fork()", "1 / 0", "pass")[::2] == [None, None]


def test_one_student_leaves_nothing_for_the_next(isolated):
    paths = [f"{folder}/note" for folder in sandbox.writable_folders()]
    leave = [f"open({path!r}, 'w').close()" for path in paths]
    assert not any(errors(isolated, "import numpy; numpy.note = 1", *leave))
    assert all(errors(isolated, "import numpy; numpy.note", *(f"open({p!r})" for p in paths)))


def test_a_process_has_no_capabilities(isolated):
    capabilities = """
import ctypes
sets = (ctypes.c_uint32 * 6)()
assert ctypes.CDLL(None).capget((ctypes.c_uint32 * 2)(0x20080522, 0), sets) == 0
assert not any(sets)"""
    assert errors(isolated, capabilities) == [None]


def test_the_scratch_folder_is_small(isolated):
    fill = "for n in range(100):\n    with open(str(n), 'wb') as f: f.write(bytes(2**20))"
    assert "No space left" in errors(isolated, fill)[0]


def test_many_processes_are_stopped_and_none_is_left(isolated, survivors, monkeypatch):
    monkeypatch.setattr(isolated, "limits", Limits(megabytes=2**14))  # Not to be stopped for this.
    spawn = """
import os, signal
for _ in range(40):
    if os.fork() == 0:
        os.setsid(); signal.pause(); os._exit(0)
signal.pause()"""

    seen, list_processes = [], isolated.processes
    monkeypatch.setattr(isolated, "processes", lambda: seen.append(list_processes()) or seen[-1])
    assert errors(isolated, spawn) == ["too_many_processes"]
    processes = seen[-1]
    assert processes
    assert not survivors(processes)


def test_memory_that_the_rlimit_does_not_count_is_limited_too(isolated):
    shared = (
        "import mmap, signal\nm = mmap.mmap(-1, 2**30)\nm[::4096] = bytes(2**18)\nsignal.pause()"
    )
    assert errors(isolated, shared) == ["out_of_memory"]


def test_waiting_forever_is_stopped_by_the_clock(isolated, monkeypatch):
    monkeypatch.setattr(Limits, "waiting_seconds", 0.3)
    assert errors(isolated, "import signal; signal.pause()") == ["timeout"]


@pytest.mark.parametrize("lack", ["no bubblewrap", "forbidden"])
def test_without_isolation_it_refuses_and_says_how_to_get_it(lack, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    if lack == "forbidden":
        (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'uid map: Permission denied' >&2; exit 1")
        (tmp_path / "bwrap").chmod(0o755)
    ran = tmp_path / "ran"
    (tmp_path / "ana.ipynb").write_bytes(classes.exercise(before=[f"open({str(ran)!r}, 'w')"]))
    command = ["grade", str(tmp_path / "ana.ipynb"), "--out", str(tmp_path / "out")]

    assert main(command) == 2
    message = capsys.readouterr().err
    assert "--no-isolation" in message and "grade.html" in message
    assert ("install bubblewrap" in message) == (lack != "forbidden" and sys.platform == "linux")
    assert ("Permission denied" in message) == (lack == "forbidden" and sys.platform == "linux")
    assert not ran.exists()
    assert not (tmp_path / "out").exists()

    if lack == "no bubblewrap":
        assert main([*command, "--no-isolation"]) == 0
        assert ran.exists()
        assert classes.outcomes(tmp_path / "out")["ana"][1] == "10"


def test_elsewhere_than_on_linux_it_says_where_to_grade(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(UserError, match=r"(?s)needs Linux.*Windows.*macOS.*grade\.html"):
        batch.find_isolation()


@pytest.mark.parametrize("limit", ["old bubblewrap", "ulimit -f 20000", "ulimit -d 1500000"])
def test_an_old_bubblewrap_or_the_teachers_own_limits_are_no_obstacle(limit, isolation, tmp_path):
    if limit == "old bubblewrap":
        if isolation is not ForkedInSandbox:
            pytest.skip("this computer forbids namespaces within bubblewrap's")
        refusal = 'case " $* " in *" --size "*) echo "Unknown option --size" >&2; exit 1;; esac'
        (tmp_path / "bwrap").write_text(f'#!/bin/sh\n{refusal}\nexec {shutil.which("bwrap")} "$@"')
        (tmp_path / "bwrap").chmod(0o755)
        limit = f"PATH={tmp_path}:$PATH"
    (tmp_path / "ana.ipynb").write_bytes(classes.exercise())
    command = f"{limit}; {sys.executable} -m tdcourse grade ana.ipynb --out out --exercises 3"
    subprocess.run(["bash", "-c", command], cwd=tmp_path, check=True)
    assert classes.outcomes(tmp_path / "out")["ana"][1] == "10"


def test_where_forking_is_forbidden_each_student_gets_a_new_sandbox(isolation, monkeypatch):
    class Forbidden(SpawnedInSandbox):
        def _spawn(self, command, **options):
            super()._spawn([shutil.which("false")], **options)

    monkeypatch.setattr(batch, "ForkedInSandbox", Forbidden)
    assert batch.find_isolation() is SpawnedInSandbox


def test_submissions_in_a_folder_that_students_can_read_are_refused(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sandbox, "library_folders", lambda: [tmp_path])
    assert main(["grade", str(tmp_path / "class"), "--out", str(tmp_path / "out")]) == 2
    assert "Students' code can read" in capsys.readouterr().err
