"""How fast `tdcourse grade` is, isolation on. From the checkout's root, on Linux:

python -m benchmarks.grading nbgrader PATH/TO/bin/nbgrader
python -m benchmarks.grading scale
"""

import argparse
import ctypes
import itertools
import os
import resource
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.grading_nbgrader import NbgraderCourse
from tests.grading import classes

PR_SET_CHILD_SUBREAPER = 36
CORES = os.cpu_count() or 1
MISHAPS_PER_200 = 2  # students with each mishap


@dataclass
class Cost:
    students: int
    wall: float
    processor: float
    peak_megabytes: float

    def show(self, label: str) -> None:
        print(
            f"{label:<24} {self.students:>5} students {self.wall:7.1f} s "
            f"{60 * self.students / self.wall:7.0f} a minute "
            f"{self.processor / self.students:6.3f} processor s each "
            f"{self.peak_megabytes:5.0f} MB",
            flush=True,
        )


def measure(students: int, commands: list[list[str]]) -> Cost:
    """Run the commands side by side. Memory is theirs and their workers', not the kernels'."""
    with tempfile.TemporaryFile() as log:
        before, start, peak = processor_seconds(), time.perf_counter(), 0
        runs = [psutil.Popen(command, stdout=log, stderr=log) for command in commands]
        while running := [run for run in runs if run.poll() is None]:
            with suppress(psutil.Error):
                workers = [w for run in running for w in run.children() if is_worker(w)]
                peak = max(peak, sum(p.memory_info().rss for p in [*running, *workers]))
            with suppress(psutil.TimeoutExpired):
                running[0].wait(timeout=0.5)
        wall = time.perf_counter() - start
        if any(run.returncode for run in runs):
            log.seek(0)
            sys.exit(log.read().decode())
    with suppress(ChildProcessError):
        while True:  # Sandboxes end as orphans, and only count once they are waited for.
            os.wait()
    return Cost(students, wall, processor_seconds() - before, peak / 2**20)


def is_worker(process: psutil.Process) -> bool:
    return "--multiprocessing-fork" in process.cmdline()


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def make_class(size: int, with_mishaps: bool) -> dict[str, classes.Case]:
    mishaps = [*classes.MISHAPS.values()] * MISHAPS_PER_200 if with_mishaps else []
    ordinary = itertools.islice(itertools.cycle(classes.ORDINARY.values()), 200 - len(mishaps))
    cases = itertools.islice(itertools.cycle([*mishaps, *ordinary]), size)
    return {f"student{number:04}": case for number, case in enumerate(cases)}


def grade(folder: Path, cases: dict[str, classes.Case], options: list[str]) -> Cost:
    program = str(Path(sys.executable).with_name("tdcourse"))
    command = [program, "grade", str(folder / "class"), "--out", str(folder / "out"), *options]
    cost = measure(len(cases), [command])
    cost.show("tdcourse grade")
    check_rows(folder / "out", cases)
    return cost


def check_rows(out: Path, cases: dict[str, classes.Case]) -> None:
    found = classes.outcomes(out)
    wrong = [name for name, case in cases.items() if found[name] != classes.right_outcome(case)]
    print(f"  right rows: {len(found) - len(wrong)} of {len(cases)}")
    if wrong:
        sys.exit(f"Wrong rows: { ({name: found[name] for name in wrong}) }")


def scale(folder: Path, sizes: list[int]) -> None:
    costs = []
    for size in sizes:
        cases = make_class(size, with_mishaps=True)
        classes.write_class(folder / str(size) / "class", cases)
        costs.append(grade(folder / str(size), cases, classes.OPTIONS))
    small, large = costs[0], costs[-1]
    print(
        f"{large.students / small.students:g} times the students: "
        f"{large.wall / small.wall:.2f} times the time, "
        f"{large.processor / small.processor:.2f} times the processor time, "
        f"{large.peak_megabytes / small.peak_megabytes:.2f} times the memory"
    )


def against_nbgrader(folder: Path, program: str, size: int) -> None:
    """No mishaps here: nbgrader gives no grade for several, and timeouts would blur the rates."""
    cases = make_class(size, with_mishaps=False)
    # nbgrader marks one submission at a time, so it gets a course of its own for each core.
    courses = [NbgraderCourse(folder / f"course{core}", program) for core in range(CORES)]
    submissions = {}
    for (name, case), course in zip(cases.items(), itertools.cycle(courses)):
        submitted = course.submit(name, case.files["03.ipynb"])
        submissions[name] = case._replace(files={"03.ipynb": submitted})
    classes.write_class(folder / "class", submissions)

    ours = grade(folder, cases, ["--exercises", "3"])
    theirs = measure(size, [course.command("autograde", "three") for course in courses])
    theirs.show(f"nbgrader, {CORES} at once")
    scores = {name: score for course in courses for name, score in course.scores().items()}
    agreed = sum(scores[name] == int(classes.right_outcome(c)[1]) for name, c in cases.items())
    print(f"  right rows: {agreed} of {size}")
    print(
        f"tdcourse marks {theirs.wall / ours.wall:.1f} times as many a minute, and "
        f"{theirs.processor / ours.processor:.1f} times as many for the same processor time"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    modes = parser.add_subparsers(dest="mode", required=True)
    versus = modes.add_parser("nbgrader", help="the same class through both graders")
    versus.add_argument("program", help="nbgrader's command, in an environment of its own")
    versus.add_argument("--students", type=int, default=200)
    growth = modes.add_parser("scale", help="classes with every mishap, small and large")
    growth.add_argument("--students", type=int, nargs="+", default=[200, 2000])
    args = parser.parse_args()
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with tempfile.TemporaryDirectory() as folder:
        if args.mode == "scale":
            scale(Path(folder), args.students)
        else:
            against_nbgrader(Path(folder), args.program, args.students)


if __name__ == "__main__":
    main()
