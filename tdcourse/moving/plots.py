"""The figures of bars, curves and surfaces."""

from collections.abc import Mapping
from typing import Any

import gymnasium as gym
import numpy as np

import tdlib
from tdcourse.moving.film import Film
from tdcourse.moving.layers import BLUE, ORANGE, Fields, Layer, curves, limit, moment, shape, text
from tdlib.engine.playing import agent_rng, world_rng
from tdlib.learners import SemiGradientSarsa
from tdlib.policy import Array
from tdlib.show import tr

SIDE = 29  # points along each side of the surface


def overrating(
    casino: tdlib.Table, left: Mapping[str, Array], belief: Mapping[str, Array], marks: range,
    **settings: Any,
) -> Film:  # fmt: skip
    """One Q-learner's machines, over how often many agents go left and what they think it pays."""
    last, exact = settings["episodes"], tdlib.solve(casino).q[0, 0]
    episodes = [*range(60), *range(60, last, 3), last]
    machines = tdlib.train(casino, "q_learning", checkpoints=episodes, **settings).history[0, :, 1]
    bars = Layer(
        "bars", [{"values": row, "marked": row.argmax()} for row in machines],
        names=[str(k + 1) for k in range(casino.actions)], digits=2, height=150, colour=ORANGE,
        ys=[machines.min() - 0.03, machines.max() + 0.12], limits=limit(tr("Exact"), exact),
        title=tr("Q(B, ·) in one run of Q-learning"),
    )  # fmt: skip
    growing = [{"until": episode} for episode in episodes]
    least = tdlib.solve(casino, epsilon=settings["epsilon"]).policy[0, 0]
    shares = curves(
        left, range(1, last + 1), growing, title=tr("Goes left"), ys=[0, 1], height=150,
        limits=limit(tr("Least possible"), least),
    )  # fmt: skip
    means = np.array([each.mean(axis=0) for each in belief.values()])
    beliefs = curves(
        belief, marks, growing, named=False, title="Q(A, ←)", xlabel=tr("Episode"), height=180,
        ys=[min(means.min(), exact) - 0.02, means.max() + 0.02], limits=limit(tr("Exact"), exact),
    )  # fmt: skip
    return Film([bars, shares, beliefs], [tr("Episode {k}", k=k) for k in episodes], 160)


def diverging(sampled: Array, expected: Array) -> Film:
    """Baird's weights in the first run, over w₈ in all of them and with expected updates."""
    steps, run = range(0, len(expected), 10), sampled[0]
    bars = Layer(
        "bars", [{"values": run[t]} for t in steps], names=[f"w{k}" for k in "₁₂₃₄₅₆₇₈"], marked=7,
        digits=0, ys=[min(run.min(), 0), 1.15 * run.max()], height=180, colour=BLUE,
        title=tr("The weights in one run"),
    )  # fmt: skip
    series = {tr("Sampled updates"): sampled[:, :, 7], tr("Expected updates"): expected[:, 7]}
    growing, top = [{"until": t} for t in steps], 1.2 * expected.max()
    eighth = curves(
        series, range(len(expected)), growing, title="w₈", xlabel=tr("Step"), ys=[0, top]
    )
    return Film([bars, eighth], [tr("Step {t}", t=t) for t in steps], 110)


class _Watched(gym.Wrapper):
    """Keeps each state that the car reaches, with the weights at that moment."""

    def __init__(self, env: gym.Env, learner: SemiGradientSarsa) -> None:
        super().__init__(env)
        self.learner, self.states, self.weights = learner, list[Array](), list[Array]()

    def reset(self, **_: Any) -> Any:
        return self.env.reset(seed=int(world_rng(0).integers(2**31)))  # as `train` does for seed 0

    def step(self, action: int) -> Any:
        outcome = self.env.step(action)
        self.states.append(outcome[0].astype(float))
        self.weights.append(self.learner.q.copy())
        return self.states[-1], *outcome[1:]


def driving(car: gym.Env, alpha: float) -> Film:
    """The cost to go, through the first episode and 500 more, and then a greedy drive over it."""
    marks = [1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500]
    settings: Fields = {"alpha": alpha, "gamma": 1.0, "epsilon": 0.0}
    history = tdlib.train(car, "semi_gradient_sarsa", checkpoints=marks, **settings).history[0]
    learner = SemiGradientSarsa(car, rng=agent_rng(0), **settings)
    tdlib.loops.sarsa_episode(first := _Watched(car, learner), learner)
    learner.q, learner.alpha = history[-1], 0.0
    tdlib.loops.sarsa_episode(last := _Watched(gym.wrappers.TimeLimit(car, 500), learner), learner)

    low, high = np.array([-1.2, -0.07]), np.array([0.5, 0.07])
    points = np.stack(np.meshgrid(*np.linspace(low, high, SIDE).T), axis=-1).reshape(-1, 2)
    tiles = np.array([learner.coder.active(s) for s in points])
    surfaces, cars, captions, delays = list[Fields](), list[Fields](), list[str](), list[int]()

    def add(q: Array, states: Any, caption: str, delay: int, is_new: bool = True) -> None:
        costs = [-q[learner.coder.active(s)].sum(axis=0).max() for s in states]
        places = (np.reshape(states, (-1, 2)) - low) / (high - low) * (SIDE - 1)
        surfaces.append({"trail": np.column_stack([places, costs]).round(1)})
        if is_new:
            heights = -q[tiles].sum(axis=1).max(axis=1).reshape(SIDE, SIDE)
            top = 20 * max(np.ceil(heights.max() / 20), 2)
            surfaces[-1] |= {"heights": heights.round(1), "top": top}
        cars.append(
            {"shapes": [shape("dot", (x, np.sin(3 * x) + 0.3), role="ink") for x, _ in states[-1:]]}
        )
        captions.append(caption)
        delays.append(delay)

    for t in range(0, len(first.states), 8):
        trail = first.states[max(t - 16, 0) : t + 1]
        add(first.weights[t], trail, moment(1, t + 1), 90, t % 32 == 0)
    for mark, q in zip(marks, history, strict=True):
        add(q, [], tr("After episode {k}", k=mark), 700)
    for t in sorted({*range(1, len(last.states), 2), len(last.states)}):
        add(history[-1], last.states[:t], tr("Greedy episode, step {k}", k=t), 90, False)

    hill = [(x, np.sin(3 * x)) for x in np.linspace(-1.2, 0.6, 50)]
    ground = [shape("area", (-1.2, -1.2), *hill, (0.6, -1.2), role="faint"), text(0.5, 0.55, "G")]
    sides = [[tr("Position x"), "−1.2", "0.5"], [tr("Velocity v"), "−0.07", "0.07"]]
    parts = [
        Layer(
            "sketch", cars, ground=ground, xs=[-1.3, 0.7], ys=[-1.2, 1.7], height=100, colour=ORANGE
        ),
        Layer("surface", surfaces, sides=sides, height=310, colour=ORANGE, title=tr("Cost to go")),
    ]
    return Film(parts, captions, delays)
