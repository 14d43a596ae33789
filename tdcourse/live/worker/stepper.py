"""The first method's own steps on one seed, with both methods learning from those same steps."""

from typing import Any

import numpy as np

from tdcourse.live.worker.equations import MOST_SHOWN, Explainer
from tdcourse.live.worker.learner import Run, fed, method_of
from tdcourse.live.worker.pictures import picture
from tdcourse.live.worker.settings import Settings
from tdcourse.live.worker.slices import Work
from tdcourse.live.worker.terms import figure
from tdlib import Step
from tdlib.engine.playing import agent_rng

MOST_STEPS = 20_000  # going back a step replays all that came before it


class Stepper:
    def __init__(self, settings: Settings, seed: int) -> None:
        self.settings, self.seed = settings, seed
        self.methods = [method_of(settings, name) for name in settings.methods]
        self.steps = list[Step]()
        self.places = list[tuple[int, int]]()  # the episode of each step, and its time in it
        self.dice = list[Any]()  # the generator, as `learn` found it at each step
        self.playing = self._play(Run(self.methods[0], settings.table, seed, settings.max_steps))
        self._rewind()

    def _play(self, run: Run) -> Work:
        for episode in range(1, self.settings.episodes + 1):
            for time, step in enumerate(run.steps()):
                self.steps.append(step)
                self.places.append((episode, time))
                self.dice.append(run.learner.rng.bit_generator.state)
                yield
                for _ in fed(run.method, run.learner, step):
                    yield

    def _rewind(self) -> None:
        self.sides = [Explainer(each, each.learner(agent_rng(self.seed))) for each in self.methods]
        self.applied, self.is_midway = 0, False

    def has(self, index: int) -> Work:
        """Whether there is such a step to show. Steps are played only as they are asked for."""
        while len(self.steps) <= min(index, MOST_STEPS) and next(self.playing, "over") is None:
            yield
        return index < min(len(self.steps), MOST_STEPS)

    def _apply(self, most_shown: int = 0) -> Work:
        results, self.is_midway = [], True  # and it stays so, if the reader stops the work here
        for side in self.sides:
            # So that Double Q-learning's coin falls as it did in the run.
            side.learner.rng.bit_generator.state = self.dice[self.applied]
            results.append((yield from side.feed(self.steps[self.applied], most_shown)))
        self.applied, self.is_midway = self.applied + 1, False
        yield
        return results

    def _tables_differ(self) -> bool:
        """By more than rounding: two methods may reach one number by different sums."""
        first, second = (side.learner.q[self.settings.table.legal] for side in self.sides)
        return bool(np.abs(first - second).max() > 1e-12)

    def parting(self, index: int) -> Work:
        """The first step that leaves the tables different, or else this one."""
        self._rewind()
        while (yield from self.has(self.applied)):
            yield from self._apply()
            if self._tables_differ():
                return (yield from self.frame(self.applied - 1)) | {"parts": True}
        same_for = self.applied
        return (yield from self.frame(index)) | {"same_for": same_for}

    def next_episode(self, index: int) -> Work:
        """The first step of the episode after this step's, or else the last step of all."""
        while (yield from self.has(index := index + 1)) and self.places[index][1]:
            pass
        return (yield from self.frame(index))

    def frame(self, index: int) -> Work:
        """One step, each method's updates on it, and their tables afterwards."""
        is_last = not (yield from self.has(index + 1))
        index = min(index, len(self.steps) - 1, MOST_STEPS - 1)
        if self.applied > index or self.is_midway:
            self._rewind()
        while self.applied < index:
            yield from self._apply()
        step, table = self.steps[index], self.settings.table
        explained = yield from self._apply(MOST_SHOWN)
        return {
            "index": index,
            "is_last": is_last,
            "is_cut": is_last and len(self.steps) > MOST_STEPS,  # the run goes on
            "episode": self.places[index][0],
            "time": self.places[index][1],
            "state": int(step.state),
            "action": int(step.action),
            "reward": figure(step.reward),
            "next_state": step.next_state,
            "next_action": None if step.terminated else int(step.next_action),
            "truncated": step.truncated and not step.terminated,
            "differ": self._tables_differ(),
            "sides": [
                updates | {"picture": picture(table, side.learner.q)}
                for updates, side in zip(explained, self.sides, strict=True)
            ],
        }
