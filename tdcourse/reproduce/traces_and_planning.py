"""Section C: Sutton and Barto's TD(λ) on the random walk, and their Dyna maze."""

from collections.abc import Iterator

import numpy as np

import tdlib
from tdcourse.lessons.traces import forward_view
from tdcourse.reproduce.finding import Finding, above, below, near
from tdcourse.reproduce.textbook import WALK_SEEDS, rms_error, walk_error
from tdlib.show import tr
from tdlib.stats import Estimate

ALPHAS = [0.01, 0.03, 0.06, *(k / 10 for k in range(1, 11))]


def td_lambda() -> Iterator[Finding]:
    errors = {lam: dict[float, Estimate]() for lam in (0, 0.4, 0.8, 0.9, 0.95, 1)}
    for lam, curve in errors.items():
        for alpha in ALPHAS:
            curve[alpha] = walk_error("td_lambda", lam=lam, alpha=alpha)
            if curve[alpha].mean > 0.6:  # worse than learning nothing; a larger α overflows
                break
    alpha_of = {lam: min(curve, key=curve.__getitem__) for lam, curve in errors.items()}
    least = {lam: curve[alpha_of[lam]] for lam, curve in errors.items()}
    best = min(least, key=least.__getitem__)
    what = tr("Lead in RMS error of the best λ ({lam}) over λ = 0 and 1", lam=best)
    yield above("C9", what, 0, min(least[0].low, least[1].low) - least[best].high)
    what = tr("Best α of λ = 0.4, less that of λ = 0.95")
    yield above("C9", what, 0, alpha_of[0.4] - alpha_of[0.95])

    waited = np.array([forward_view(0.9, [0.1, 0.5], seed) for seed in WALK_SEEDS])
    what = tr("λ = 0.9, α = 0.1: gap in RMS error between TD(λ) and the forward view")
    yield below("C9", what, 0.02, abs(errors[0.9][0.1].mean - rms_error(waited[:, 0]).mean))
    what = tr("λ = 0.9, α = 0.5: TD(λ)'s RMS error, less the forward view's")
    yield above("C9", what, 0, errors[0.9][0.5].low - rms_error(waited[:, 1]).high)


def dyna_maze() -> Iterator[Finding]:
    """The book gives no criterion for near-optimal performance, so this one is ours.

    It also plans from a random state and then a random action, where `dyna_q` draws a pair.
    """
    maze = tdlib.tasks.dyna_maze()
    shortest = len(tdlib.route(maze, tdlib.solve(maze, 0.95).q)) - 1
    for k, published in [(0, 25), (5, 5), (50, 3)]:
        runs = tdlib.train(maze, "dyna_q", planning=k, gamma=0.95, episodes=50, seeds=range(300))
        needed = np.argmax(runs.lengths.mean(axis=0) < 2 * shortest) + 1
        what = tr(
            "{k} planning steps: episodes until the mean is under twice the shortest route", k=k
        )
        yield near("C10", what, published, published / 5, float(needed))


def findings() -> Iterator[Finding]:
    yield from td_lambda()
    yield from dyna_maze()
