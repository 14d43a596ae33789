"""Both methods on every seed, advanced together so that their curves grow side by side."""

from typing import Any

import numpy as np

import tdlib
from tdcourse.live.worker.learner import Run, method_of
from tdcourse.live.worker.pictures import picture
from tdcourse.live.worker.settings import Settings
from tdcourse.live.worker.slices import Work, resume
from tdlib.policy import Array

LAST_EPISODES = 100  # the published results average over these
MOST_POINTS = 250  # on a curve
WINDOWS = 25  # a curve is smoothed over this fraction of its length


class Experiment:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.done = settings, 0
        self.window = max(settings.episodes // WINDOWS, 1)
        methods = [method_of(settings, name) for name in settings.methods]
        table, seeds, cap = settings.table, range(settings.seeds), settings.max_steps
        self.runs = [[Run(method, table, seed, cap) for seed in seeds] for method in methods]
        self.returns = np.zeros((2, settings.seeds, settings.episodes))
        self.lengths = np.zeros_like(self.returns)
        self.turns = self._take_turns()

    def _take_turns(self) -> Work:
        for episode in range(self.settings.episodes):
            for side, runs in enumerate(self.runs):
                for seed, run in enumerate(runs):
                    place = side, seed, episode
                    self.returns[place], self.lengths[place] = yield from run.play()
            self.done += 1

    def advance(self, seconds: float) -> None:
        resume(self.turns, seconds)

    def curves(self) -> dict[str, Any]:
        """Moving averages over the episodes that every run has played, with their intervals."""
        stride = -(-self.settings.episodes // MOST_POINTS)
        ends = np.unique([*range(1, self.done, stride), self.done]) if self.done else np.arange(0)
        starts = np.maximum(ends - self.window, 0)

        def smoothed(values: Array) -> dict[str, list[float | None]]:
            totals = np.pad(values[:, : self.done].cumsum(axis=1), [(0, 0), (1, 0)])
            estimate = tdlib.mean((totals[:, ends] - totals[:, starts]) / (ends - starts))
            parts = {"mean": estimate.mean, "low": estimate.low, "high": estimate.high}
            return {name: list(map(known, part)) for name, part in parts.items()}

        return {
            "episodes": ends.tolist(),
            "window": self.window,
            "returns": [smoothed(side) for side in self.returns],
            "lengths": [smoothed(side) for side in self.lengths],
        }

    def pictures(self, seed: int) -> list[dict[str, Any]]:
        return [picture(self.settings.table, runs[seed].learner.q) for runs in self.runs]

    def summary(self) -> Work:
        last = min(self.done, LAST_EPISODES)
        sides = []
        for runs, returns in zip(self.runs, self.returns, strict=True):
            greedy = np.zeros(len(runs))
            for seed, run in enumerate(runs):
                greedy[seed] = tdlib.greedy(self.settings.table, run.learner.q).returns
                yield
            circles = np.isnan(greedy)
            recent = returns[:, self.done - last : self.done].mean(axis=1) if last else []
            sides.append(
                {
                    "training": mean_of(recent),
                    "greedy": mean_of(greedy[~circles]),
                    "circles": int(circles.sum()),
                }
            )
        return {"last": last, "sides": sides}


def known(value: float) -> float | None:
    """JSON has no NaN."""
    return None if np.isnan(value) else float(value)


def mean_of(values: Any) -> dict[str, float | None] | None:
    if len(values) == 0:
        return None
    estimate = tdlib.mean(values)
    return {"mean": estimate.mean, "margin": known(estimate.margin)}
