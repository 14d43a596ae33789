"""The figures on grids."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

import tdlib
from tdcourse.live.worker.learner import Run, quick_method
from tdcourse.moving import layers
from tdcourse.moving.film import Film
from tdcourse.moving.layers import Fields, arrows, grid, moment, of, values
from tdlib import Step, Table, show
from tdlib.engine.methods import Method
from tdlib.engine.playing import agent_rng
from tdlib.policy import Array
from tdlib.show import tr

TRAIL = 5  # squares behind the agent
MOST_STEPS = 30  # shown of an episode on the cliff


def _run(
    table: Table, name: str, episodes: int, **settings: Any
) -> Iterator[tuple[int, Step, Array]]:
    """Seed 0 of `tdlib.train`, a step at a time: the episode, the step, and Q after it."""
    method = quick_method(name, table, **settings)
    run = Run(method, table, seed=0, max_steps=None)
    for episode in range(1, episodes + 1):
        for step in run.steps():
            list(method.feed(run.learner, step))
            yield episode, step, run.learner.q


def walking(cliff: Table, *, episodes: int, **settings: Any) -> Film:
    """Both agents on the cliff: the start of some early episodes, and of the last five."""
    shown = [1, 10, 50, 100, 200, *range(episodes - 4, episodes + 1)]
    width, walks = len(cliff.grid[0]), dict[str, dict[int, list[Fields]]]()
    moves, endings = [dy * width + dx for dy, dx in tdlib.tasks.MOVES.values()], {}
    for name in ("sarsa", "q_learning"):
        walks[name], falls, trail = {episode: [] for episode in shown}, 0, list[int]()
        for episode, step, q in _run(cliff, name, episodes, **settings):
            falls += (fell := step.reward < -1)
            walk = walks[name].get(episode)
            if walk is not None and len(walk) < MOST_STEPS:
                at = step.state + moves[step.action] if fell else step.next_state
                trail = [*(trail if walk and not walk[-1]["fell"] else [step.state]), at][-TRAIL:]
                where = {"agent": at, "fell": bool(fell), "route": trail}
                walk.append(arrows(cliff, q) | where | {"note": tr("Falls: {k}", k=falls)})
        where = {"agent": None, "fell": False, "route": tdlib.route(cliff, q)}
        endings[name] = arrows(cliff, q) | where | {"note": tr("Falls: {k}", k=falls)}
    times = [(e, t) for e in shown for t in range(max(len(each[e]) for each in walks.values()))]
    sides = {
        name: [*(each[e][t] if t < len(each[e]) else {} for e, t in times), endings[name]]
        for name, each in walks.items()
    }
    delays = [
        700 if a.get("fell") or b.get("fell") else 130 for a, b in zip(*sides.values(), strict=True)
    ]
    captions = [moment(e, t + 1) for e, t in times] + [tr("Greedy routes after {k}", k=episodes)]
    return Film(
        [grid(cliff, frames, **of(name)) for name, frames in sides.items()], captions, delays
    )


def leaving(cliff: Table, epsilons: Array, best: Array, edge: Array) -> Film:
    """The best ε-greedy route for each ε, over its return and that of keeping to the edge."""
    routes, cursors = list[Fields](), list[Fields]()
    for epsilon, *returns in zip(epsilons, best, edge, strict=True):
        solution = tdlib.solve(cliff, epsilon=epsilon)
        route = tdlib.route(cliff, solution)
        note = tr("Route of {k} steps", k=len(route) - 1)
        routes.append(arrows(cliff, solution.best) | {"route": route, "note": note})
        cursors.append({"cursor": epsilon, "note": " / ".join(map(show.number, returns))})
    name = tr("Best ε-greedy (exact)")
    series = {name: best, tr("Edge route (exact)"): edge}
    axes: Fields = {
        "ys": [1.05 * edge.min(), 0],
        "xlabel": "ε",
        "title": tr("Return"),
        "height": 220,
    }
    parts = [
        grid(cliff, routes, title=name, colour=layers.BLUE),
        layers.curves(series, epsilons, cursors, **axes),
    ]
    return Film(parts, [f"ε = {each:.3f}" for each in epsilons], 350, still=len(epsilons) // 2)


def spreading(corridor: Table, steps: Sequence[Step], *, episodes: int, **settings: Any) -> Film:
    """The same walk again and again, learned from with n = 1, 3 and 10."""
    parts = []
    for n in (1, 3, 10):
        rows = tdlib.replay(corridor, "n_step_sarsa", [*steps] * episodes, n=n, **settings).rows
        frames = [
            values(row.after.max(axis=1))
            | {"agent": row.step.next_state, "marked": np.nonzero(row.after != row.before)[0]}
            for row in rows
        ]
        parts.append(grid(corridor, frames, **of("n_step_sarsa") | {"title": f"n = {n}"}))
    captions = [moment(e + 1, t + 1) for e in range(episodes) for t in range(len(steps))]
    delays = [1600 if step.terminated else 300 for step in steps] * episodes
    return Film(parts, captions, delays, still=len(steps) - 1)


def fading(maze: Table, steps: Sequence[Step], **settings: Any) -> Film:
    """SARSA(λ) on one episode: the traces that each error finds, and the values that it leaves."""
    method = Method("sarsa_lambda", maze, **settings)
    learner, traces, learned = method.learner(agent_rng(0)), list[Fields](), list[Fields]()
    mark = learner.mark

    def watched(s: int, a: int) -> None:
        mark(s, a)
        traces.append(values(learner.trace.max(axis=1)))

    learner.mark = watched
    for step in steps:
        [(_, update)] = method.feed(learner, step)
        traces[-1]["agent"] = step.next_state
        learned.append(values(learner.q.max(axis=1)) | {"note": f"δ = {update.delta:g}"})
    parts = [
        grid(maze, traces, title=tr("The trace z"), colour=show.COLORS["sarsa_lambda"], half=True),
        grid(maze, learned, title=tr("The values Q"), colour=layers.BLUE, half=True),
    ]
    return Film(parts, [moment(1, t + 1) for t in range(len(steps))], 600)


def filling(maze: Table, planning: Sequence[int], **settings: Any) -> Film:
    """Dyna-Q from just before its first reward to the end of its second episode."""
    walks = []
    for k in planning:
        walk, trail = [list[Any](), list[Any]()], list[int]()
        for episode, step, q in _run(maze, "dyna_q", 2, planning=k, **settings):
            trail = [*(trail if walk[episode - 1] else [step.state]), step.next_state][-TRAIL:]
            walk[episode - 1].append((q.copy(), trail))
        walks.append(walk)
    # Step by step until the first of them arrives, and then in long strides.
    first, last = (pick(len(walk[1]) for walk in walks) for pick in (min, max))
    rest = np.unique(np.linspace(first, last, 12).astype(int))
    times = [(0, t) for t in range(-5, 0)] + [(1, t - 1) for t in [*range(1, first), *rest]]

    def frame(q: Array, trail: list[int]) -> Fields:
        return arrows(maze, q) | {"shades": q.any(axis=1) * 0.6, "route": trail, "agent": trail[-1]}

    parts = [
        grid(maze, [frame(*walk[e][min(t, len(walk[e]) - 1)]) for e, t in times], half=True,
             title=f"planning={k}", colour=show.COLORS["dyna_q" if k else "q_learning"])
        for k, walk in zip(planning, walks, strict=True)
    ]  # fmt: skip
    captions = [moment(2, t + 1) if e else tr("The end of episode 1") for e, t in times]
    return Film(parts, captions, [130 if e else 450 for e, _ in times])
