"""The command's side of a run: isolated processes, and what the terminal says."""

import argparse
import sys
from contextlib import closing
from pathlib import Path

from tqdm import tqdm

from tdcourse.checks import EXERCISES
from tdcourse.errors import UserError
from tdcourse.grading import reports, sandbox
from tdcourse.grading.batch import Plan, find_isolation, mark_all
from tdcourse.grading.journal import Journal
from tdcourse.grading.launchers import Unisolated
from tdcourse.grading.remarks import remarks
from tdcourse.grading.run import Run, open_run

INTERRUPTED = 130


def grade(args: argparse.Namespace) -> int:
    if unknown := set(args.exercises or ()) - EXERCISES.keys():
        raise UserError(f"There is no exercise {min(unknown)}: they go from 1 to {max(EXERCISES)}.")
    check_places(args.path, args.out, isolated=not args.no_isolation)
    with open_run(args) as run:
        roll = run.roll
        for name in roll.ignored:
            print(f"Ignored {name!r}: not a notebook, and in no student's folder.", file=sys.stderr)
        launcher = Unisolated if args.no_isolation else find_isolation()
        plan = Plan(run.questions, run.limits, launcher, min(args.jobs, len(roll.students)))
        try:
            run.begin()
            mark_class(run, plan)
            summary = reports.write(args.out, roll, args.delimiter)
        except KeyboardInterrupt:
            again = "with --update" if args.overwrite else "again"
            saved = f"{len(Journal(args.out).lines)} of {len(roll.students)} grades are saved"
            print(f"Interrupted: {saved}. To go on, run the command {again}.", file=sys.stderr)
            return INTERRUPTED
        except OSError as error:
            raise UserError(
                f"Cannot write {error.filename or args.out}: {error.strerror}. "
                "Finished grades are saved: put it right and run the command with --update."
            ) from None

    print(f"Submissions graded: {len(roll.students)}. Open {args.out / reports.CLASS_PAGE}")
    for remark in remarks(summary, is_assigned=bool(args.exercises)):
        print(remark)
    return 0


def mark_class(run: Run, plan: Plan) -> None:
    progress = tqdm(total=len(run.roll.students), desc="Grading", unit="submission", mininterval=1)
    with progress, closing(mark_all(run.jobs(), plan)) as results:
        for job, result in results:
            run.record(job, result)
            progress.update(run.done - progress.n)
        progress.update(run.done - progress.n)


def check_places(path: Path, out: Path, isolated: bool) -> None:
    if out.exists() and not out.is_dir():
        raise UserError(f"--out must be a folder, and {out} is a file.")
    if out.resolve() == path.resolve():
        raise UserError("--out must not be the folder of submissions itself.")
    inside = path.is_dir() and out.resolve().is_relative_to(path.resolve())
    if inside and any(out.rglob("*.ipynb")):
        raise UserError(f"{out} holds submissions. Choose another --out.")
    for shown in sandbox.visible_paths() if isolated else []:
        for private in (path, out):
            if private.resolve().is_relative_to(shown):
                raise UserError(f"Students' code can read {shown}. Move {private} out of it.")
