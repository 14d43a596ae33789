"""Marking many students at once, each worker process with a launcher of its own."""

import multiprocessing
import os
import shutil
import signal
import sys
import threading
from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, as_completed, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from tdcourse.errors import UserError
from tdcourse.grading import sandbox
from tdcourse.grading.contents import File
from tdcourse.grading.launchers import ForkedInSandbox, Launcher, SpawnedInSandbox
from tdcourse.grading.limits import Limits
from tdcourse.grading.marking import Marking, result_of_fault
from tdcourse.grading.results import Result
from tdcourse.grading.session import LaunchError, Session

if TYPE_CHECKING:  # Each worker imports this module, and needs none of the reports' libraries.
    from tdcourse.grading.run import Job

launcher: Launcher  # in a worker


@dataclass(frozen=True)
class Plan:
    questions: list[str]
    limits: Limits
    launcher: type[Launcher]
    jobs: int


def find_isolation() -> type[Launcher]:
    """The fastest isolated launcher that really starts a process on this computer."""
    reason = sandbox.NOT_INSTALLED if sys.platform == "linux" else sandbox.NOT_LINUX
    if sys.platform == "linux" and shutil.which("bwrap"):
        complaints = []
        for kind in (ForkedInSandbox, SpawnedInSandbox):
            with closing(kind(Limits())) as candidate, closing(Session(candidate)) as session:
                try:
                    session.start()
                    return kind
                except LaunchError as error:
                    complaints.append(f"  {error}")
        reason = sandbox.FAILED.format(complaints="\n".join(dict.fromkeys(complaints)))
    raise UserError(sandbox.NO_ISOLATION.format(reason=reason))


def mark_all(jobs: Iterable["Job"], plan: Plan) -> Generator[tuple["Job", Result], None, None]:
    """Results as they finish. Work is read only just ahead of the workers."""
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    pending: dict[Future[Result], Job] = {}
    with ProcessPoolExecutor(plan.jobs, context, start_worker, (plan, lifeline)) as pool, held:
        try:
            for job in jobs:
                pending[pool.submit(mark_student, job.files, plan.questions, job.lang)] = job
                if len(pending) >= 2 * plan.jobs:
                    for future in wait(pending, return_when=FIRST_COMPLETED).done:
                        yield pending.pop(future), future.result()
            for future in as_completed(pending):
                yield pending[future], future.result()
        except (LaunchError, BrokenProcessPool) as error:
            raise UserError(
                f"Grading stopped ({error}). Finished grades are saved: run the command again."
            ) from None


def start_worker(plan: Plan, lifeline: Connection) -> None:
    global launcher
    launcher = plan.launcher(plan.limits)
    # A worker ends only through its lifeline, so that it always takes its sandbox with it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    threading.Thread(target=end_with, args=(lifeline,)).start()


def end_with(lifeline: Connection) -> None:
    """The line closes when the run is over, is interrupted or is killed."""
    try:
        lifeline.poll(None)
    finally:
        try:
            launcher.close()
        finally:
            os._exit(0)


def mark_student(files: list[File], questions: list[str], lang: str) -> Result:
    try:
        marking = Marking(files, questions, lang)
        for examination in marking.examinations.values():
            with closing(Session(launcher)) as session:
                examination.conduct(session.send)
        return marking.result()
    except LaunchError:
        raise
    except Exception:
        return result_of_fault(questions, lang)
