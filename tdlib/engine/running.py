"""Running one method on many seeds: compiled in threads, or else interpreted in processes."""

import contextlib
import functools
import os
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np

from tdlib.engine import validation, workers
from tdlib.engine.isolation import isolated
from tdlib.engine.playing import (
    Endless,
    Recorder,
    Results,
    Simulator,
    Stopped,
    agent_rng,
    world_rng,
)
from tdlib.engine.whole import WholeLearner
from tdlib.policy import Array
from tdlib.table import Table

# An episode this long is taken to have no end. Either takes seconds at most to reach.
LONGEST_COMPILED, LONGEST_INTERPRETED = 5_000_000, 500_000
# Steps of a trial: before a user's compiled code is trusted, and before another process is.
LONG_TRIAL, SHORT_TRIAL = 20_000, 500
_verdicts: dict[Any, str] = {}  # why each kernel of a user's cannot be used, if it cannot
_said: dict[Any, Any] = {}


def can_compile() -> bool:
    turned_off = int(os.environ.get("NUMBA_DISABLE_JIT") or 0)
    return (
        not turned_off and sys.modules.get("numba", True) is not None and bool(find_spec("numba"))
    )


def quickest(player: Any) -> Any:
    """The `play` of an object of ours, compiled if it can be."""
    if not can_compile():
        return player.play
    from tdlib.engine.compiling import compiled_play

    return compiled_play(player)


def say(line: str) -> None:
    warnings.warn_explicit(line, UserWarning, "tdlib", 1, registry=_said)


@dataclass
class Job:
    source: Any
    method: Any
    episodes: int
    limit: int | None
    seeds: list[int]

    def blank(self, count: int) -> Results:
        shape, marks = self.method.shape, len(self.method.checkpoints)
        return Results(
            q=np.zeros((count, *shape)),
            returns=np.zeros((count, self.episodes)),
            lengths=np.zeros((count, self.episodes), np.int64),
            visits=np.zeros((count, *self.source.legal.shape), np.int64),
            history=np.zeros((count, marks, *shape)),
        )

    def run(self, threads: int) -> Results:
        out, allowed = self.blank(len(self.seeds)), np.array([sys.maxsize])
        threads = min(validation.whole("threads", threads), len(self.seeds))
        if (reason := self.why_interpreted()) and self.method.theirs:
            if can_compile():
                say(f"{self.method.name} runs interpreted, as tdlib cannot compile it: {reason}")
            if not _same(self.trial(SHORT_TRIAL), self.trial(SHORT_TRIAL)):
                raise ValueError(
                    f"{self.method.name} gave two results for one seed. Draw random numbers "
                    "from rng or np.random, and keep nothing from one run to the next"
                )
        sample = out.lengths.ravel()[:: out.lengths.size // 100_000 + 1]
        with workers.progress(lambda: np.count_nonzero(sample) / sample.size):
            if not reason:
                self.in_threads(out, allowed, threads)
            elif threads > 1 and find_spec("loky"):
                from tdlib.engine.processes import in_processes

                in_processes(self, out, allowed, threads)
            else:
                self.interpreted([range(len(self.seeds))], out, allowed)
        return out

    def in_threads(self, out: Results, allowed: Array, threads: int) -> None:
        queue, first = iter(workers.portions(len(self.seeds), threads)), self.program(out, allowed)

        def work(program: Any = None) -> None:
            self.compiled(program or self.program(out, allowed), queue, out)

        works = [functools.partial(work, first), *[work] * (threads - 1)]
        workers.in_threads(works, stop=lambda: allowed.fill(-1))

    def recorder(self, world: Any, out: Results, longest: int, allowed: Array) -> Recorder:
        n = self.method.settings.get("n") or self.method.settings.get("planning")
        longest //= 1 + min(self.source.actions + (n if isinstance(n, int) else 0), 2500) // 25
        return Recorder(world, out, self.limit or longest, longest + (self.limit or 0), allowed)

    def interpreted(self, queue: Any, out: Results, allowed: Array) -> None:
        method = self.method
        code = [method.given, method.settings] if method.theirs else None
        with isolated(self.source, code) as start:
            for row in (row for rows in queue for row in rows):
                start(seed := self.seeds[row])
                world, rng = self.source.world(world_rng(seed)), agent_rng(seed)
                env = self.recorder(world, out, LONGEST_INTERPRETED, allowed)
                env.run = row
                player = None if isinstance(method, WholeLearner) else method.player(rng)
                with self.checked(range(row, row + 1), out, env, player) as returned:
                    returned.append(player.play(env) if player else method.play(env, rng))
                    env.finish()

    def program(self, out: Results, allowed: Array, ready: bool = True) -> Any:
        from tdlib.engine.car import Car
        from tdlib.engine.compiling import Program

        source, rng = self.source, agent_rng(0)
        world = Simulator(source, rng, True) if isinstance(source, Table) else Car(source.env, rng)
        env = self.recorder(world, out, LONGEST_COMPILED, allowed)
        program = Program(self.method.player(agent_rng(0)), env, self.seeds, self.method.theirs)
        if ready:
            program.compile()
        return program

    def compiled(self, program: Any, queue: Any, out: Results) -> None:
        for rows in queue:
            with self.checked(rows, out, program.env, program.player) as returned:
                returned += program(rows)

    @contextlib.contextmanager
    def checked(self, rows: range, out: Results, env: Recorder, player: Any) -> Iterator[list]:
        """Takes what the runs of these rows return, or explains why one of them failed."""
        returned, part = list[Any](), slice(rows.start, rows.stop)
        try:
            yield returned
        except (Endless, ValueError) as error:
            if hasattr(player, "learner"):
                self.check_values(player.learner.q)
            if isinstance(error, ValueError):
                raise
            raise RuntimeError(
                f"an episode of seed {self.seeds[rows[out.lengths[part, -1].argmin()]]} had not "
                f"ended after {env.longest:,} steps. "
                "Explore more, or cut episodes off with max_steps"
            ) from None
        if isinstance(self.method, WholeLearner):
            out.q[part] = [self.method.table(each) for each in returned]
        if env.allowed[0] == sys.maxsize and not out.lengths[part, -1].all():
            raise ValueError(f"{self.method.name} played fewer episodes than it was asked to")
        self.check_values(out.q[part])

    def check_values(self, q: Array) -> None:
        legal = self.source.legal if self.method.shape == self.source.legal.shape else True
        validation.finite(q, legal)

    def trial(self, steps: int, program: bool = False) -> Results:
        """The first seed's run, as far as the episode that passes so many steps."""
        out, allowed = self.blank(1), np.array([steps])
        with contextlib.suppress(Stopped):
            if program:
                self.compiled(self.program(out, allowed), [range(1)], out)
            else:
                self.interpreted([range(1)], out, allowed)
        return out

    def why_interpreted(self) -> str:
        if not (isinstance(self.source, Table) or self.source.is_car):
            return f"the environment must be stepped ({self.source.reason})"
        if not can_compile() or max(self.seeds) >= 2**63:
            return "it needs Numba, and seeds below 2**63"
        if self.method.starts_at_random:
            return "its __init__ draws random numbers"
        if not self.method.theirs:
            return ""
        try:
            kernel = self.program(self.blank(1), np.array([0]), ready=False).kernel
        except Exception as error:
            return _in_one_line(error)
        if kernel not in _verdicts:
            expected = self.trial(LONG_TRIAL)  # a mistake of the user's shows here, as Python's own
            try:
                same = _same(expected, self.trial(LONG_TRIAL, program=True))
                _verdicts[kernel] = "" if same else "compiled, it gives other digits"
            except Exception as error:  # Numba's refusals come in many types
                _verdicts[kernel] = _in_one_line(error)
        return _verdicts[kernel]


def _same(one: Results, other: Results) -> bool:
    return all(np.array_equal(*pair, equal_nan=True) for pair in zip(one, other, strict=True))


def _in_one_line(error: Exception) -> str:
    """Numba's message runs to pages. Its cause comes first, and then where."""
    text = re.sub(r"\x1b\[\d+m|_[0-9a-f]{16}(_checked)?| from '[^']*'", "", str(error))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    causes = (line for line in lines if not line.startswith(("Failed in", "- Resolution")))
    cause = next(causes, type(error).__name__).partition(": Cannot determine")[0]
    if call := next((line for line in lines if line.startswith(">>>")), ""):
        cause = f"Numba has no {call[4:]}"
    if "OverloadSelector" in cause:
        cause = "it refers to an object outside it, such as a generator other than rng"
    place = re.search(r'File "(?![^"]*(?:tdlib|numba)[/\\])[^"]*", line (\d+)', text)
    return cause[:160] + (f" (line {place[1]})" if place else "")
