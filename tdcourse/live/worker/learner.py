"""One run of one method, an update at a time. `tdlib.train` gives the same, but all at once."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tdcourse.live.worker.settings import LONGEST_EPISODE, Refusal, Settings, own_settings
from tdcourse.live.worker.slices import Work
from tdlib import Step, Table
from tdlib.engine.functions import swapped
from tdlib.engine.methods import Method, Update
from tdlib.engine.playing import agent_rng, world_rng
from tdlib.loops import n_step_episode, q_learning_episode

LARGEST_ERROR = 1e9  # the longest episode cannot earn a hundredth of this


def quick_method(name: str, table: Table, **numbers: Any) -> Method:
    method = Method(name, table, **numbers)
    method.cls = swapped(method.cls, {}, max=quick_max)
    return method


def method_of(settings: Settings, name: str) -> Method:
    shared = {key: getattr(settings, key) for key in ("alpha", "gamma", "epsilon")}
    own = {key: settings.own[key] for key in own_settings(name)}
    return quick_method(name, settings.table, **shared, **own)


def fed(method: Method, learner: Any, step: Step) -> Iterator[tuple[Step, Update]]:
    """`method.feed`, refusing to go on once accumulating traces have blown the values up."""
    for learned_from, update in method.feed(learner, step):
        if hasattr(learner, "trace") and abs(update.delta) > LARGEST_ERROR:
            raise Refusal("alpha", "diverges", method=method.name)
        yield learned_from, update


def quick_max(values: Any, *others: Any) -> Any:
    """Python's `max` takes three times as long over a short array, and a step calls it twice."""
    if others or type(values) is not np.ndarray:
        return max(values, *others)
    return values[values.argmax()]


class Run:
    """tdlib's loops cannot pause within an episode, which may take minutes. This can."""

    def __init__(self, method: Method, table: Table, seed: int, max_steps: int | None) -> None:
        self.method, self.seed, self.max_steps = method, seed, max_steps
        self.learner = method.learner(agent_rng(seed))
        self.world = table.world(world_rng(seed))
        self.played = 0

    def steps(self) -> Iterator[Step]:
        """One more episode. The learner must be fed each step before the next is asked for."""
        choose, loop = self.learner.choose, self.method.loop
        self.played += 1
        state, action = self.world.reset(), -1
        for time in range(1, (self.max_steps or LONGEST_EPISODE) + 1):
            action = choose(state) if action < 0 else action
            to, reward, terminated, _, _ = self.world.step(action)
            waits = loop is q_learning_episode or (terminated and loop is n_step_episode)
            chosen = -1 if waits else choose(to)
            yield Step(state, action, reward, to, terminated, chosen, time == self.max_steps)
            if terminated:
                return
            state, action = to, chosen
        if not self.max_steps:
            blanks = {"method": self.method.name, "episode": self.played, "seed": self.seed}
            raise Refusal("max_steps", "endless", steps=LONGEST_EPISODE, **blanks)

    def play(self) -> Work:
        """One more episode's return and length."""
        total, length = 0.0, 0
        for step in self.steps():
            total, length = total + step.reward, length + 1
            for _ in fed(self.method, self.learner, step):
                yield
        return total, length
