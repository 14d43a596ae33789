"""Section C: Sutton and Barto's examples, and van Seijen's comparison."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

import tdlib
from tdcourse.lessons import baird, batch
from tdcourse.reproduce.cliff import CLIFF
from tdcourse.reproduce.finding import Finding, above, below, near, to_the_digit
from tdlib.policy import Array
from tdlib.show import name, tr
from tdlib.stats import Estimate

ALPHAS = [k / 10 for k in range(1, 11)]
WALK = tdlib.tasks.random_walk(19, left_reward=-1)
WALK_VALUES = tdlib.evaluate(WALK).v
WALK_SEEDS = range(100)


def mean_return(runs: tdlib.Runs) -> Array:
    return runs.returns.mean(axis=1)


def windy(full: bool) -> Iterator[Finding]:
    grid = tdlib.tasks.windy_gridworld()
    yield to_the_digit("C1", tr("Shortest path"), 15, -tdlib.solve(grid).start_value, digits=0)
    steps = -tdlib.solve(grid, epsilon=0.1).start_value
    yield near("C1", tr("Steps of the best ε-greedy policy, exactly"), 17, 0.5, steps)
    # The book says "about 17". A learner with a constant α stays a little above the best.
    lengths = tdlib.train(grid, "sarsa", episodes=2000, seeds=range(200)).lengths[:, -100:]
    what = tr("Steps of SARSA after 2000 episodes, α = 0.1")
    yield near("C1", what, 17, 1, tdlib.mean(lengths.mean(axis=1)))

    for method, published in [("expected_sarsa", -45.0), ("sarsa", -58.3)]:
        over = {"alpha": [k / 20 for k in range(1 if full else 10, 21)]}
        trial = range(10_000, 20_000 if full else 10_300)  # other seeds choose α than measure it
        scores = tdlib.sweep(grid, over, mean_return, method=method, episodes=100, seeds=trial)
        alpha = max(scores, key=lambda alpha: scores[alpha].mean)
        seeds = range(10_000 if full else 2000)
        runs = tdlib.train(grid, method, episodes=100, alpha=alpha, seeds=seeds)
        what = tr(
            "{method}, best α = {alpha}: first 100 episodes", method=name(method), alpha=alpha
        )
        yield near("C2", what, published, 0.3, tdlib.mean(mean_return(runs)))


def step_sizes(full: bool) -> Iterator[Finding]:
    over: dict[str, list] = {"method": ["expected_sarsa", "sarsa", "q_learning"], "alpha": ALPHAS}
    sizes = [(100, 50_000), (100_000, 10)] if full else [(100, 400), (5000, 10)]
    for episodes, runs in sizes:
        scores = tdlib.sweep(CLIFF, over, mean_return, episodes=episodes, seeds=range(runs))
        size = {"episodes": episodes, "runs": runs}
        lead = min(
            scores["expected_sarsa", alpha].low - scores[other, alpha].high
            for other, alpha in itertools.product(["sarsa", "q_learning"], ALPHAS)
        )
        what = tr("{runs} runs of {episodes} episodes: Expected SARSA's least lead", **size)
        yield above("C3", what, 0, lead)
        loss = max(scores["sarsa", alpha] for alpha in ALPHAS).low - scores["sarsa", 1.0].high
        what = tr("{runs} runs of {episodes} episodes: SARSA's loss from its best α to 1", **size)
        yield above("C3", what, 0, loss)


def maximization_bias() -> Iterator[Finding]:
    task = tdlib.tasks.maximization_bias()
    best = tdlib.solve(task, epsilon=0.1).policy[0, 0]
    yield to_the_digit("C4", tr("Best possible % of moves left"), 5, 100 * best)
    # Both start at 50%, knowing nothing. An episode that went left has two steps.
    for method, side in [("q_learning", above), ("double_q_learning", below)]:
        left = tdlib.train(task, method, episodes=50, seeds=range(10_000)).lengths == 2
        what = tr("{method}: % left in episodes 11 to 50", method=name(method))
        yield side("C4", what, 50, tdlib.mean(100 * left[:, 10:50].mean(axis=1)))


def rms_error(history: Array) -> Estimate:
    """On the random walk, over its states, averaged over each run's checkpoints."""
    squares = (history - WALK_VALUES)[..., WALK.live] ** 2
    return tdlib.mean(np.sqrt(squares.mean(axis=2)).mean(axis=1))


def walk_error(method: str, **settings: Any) -> Estimate:
    """The book's measure: 100 runs, after each of the first ten episodes."""
    runs = tdlib.predict(
        WALK, method, episodes=10, checkpoints=range(1, 11), seeds=WALK_SEEDS, **settings
    )
    return rms_error(runs.history)


def n_step_prediction(full: bool) -> Iterator[Finding]:
    # Leaving out an n between the two extremes can only make the claim harder to meet.
    lengths = [2**k for k in range(10)] if full else [1, 2, 4, 8, 512]
    errors = {
        n: min(walk_error("n_step_td", n=n, alpha=alpha) for alpha in [0.05, *ALPHAS])
        for n in lengths
    }
    best = min(errors, key=lambda n: errors[n].mean)
    lead = min(errors[1].low, errors[512].low) - errors[best].high
    yield above(
        "C5", tr("Lead in RMS error of the best n ({n}) over n = 1 and 512", n=best), 0, lead
    )


def divergence() -> Iterator[Finding]:
    cases = [
        (tr("Growth of the weights in 1000 sampled updates"), baird.sampled(1000, seed=0)),
        (tr("Growth of the weights in 1000 expected updates"), baird.expected(1000)),
    ]
    for what, weights in cases:
        yield above("C6", what, 10, float(np.linalg.norm(weights[-1]) / np.linalg.norm(weights[0])))


def frozen_lake() -> Iterator[Finding]:
    for lake, published in [("FrozenLake-v1", 0.7442), ("FrozenLake8x8-v1", 0.9132)]:
        what = tr("{env}: best chance of success", env=lake)
        yield to_the_digit("C7", what, published, tdlib.success(lake), digits=4)
    policy = tdlib.solve(lake, gamma=0.99).policy
    what = tr("{env}: success of q*'s policy, γ = 0.99", env=lake)
    yield to_the_digit("C7", what, 0.863, tdlib.success(lake, policy), digits=3)


def batch_prediction() -> Iterator[Finding]:
    for method, published in [("td", [0.75, 0.75]), ("monte_carlo", [0, 0.75])]:
        v = batch.batch_values(batch.EPISODES, batch.TARGETS[method])
        what = tr("{method} on the batch: V(A), V(B)", method=name(method))
        yield to_the_digit("C8", what, published, v[[batch.A, batch.B]], digits=4)


def findings(full: bool) -> Iterator[Finding]:
    yield from windy(full)
    yield from step_sizes(full)
    yield from maximization_bias()
    yield from n_step_prediction(full)
    yield from divergence()
    yield from frozen_lake()
    yield from batch_prediction()
