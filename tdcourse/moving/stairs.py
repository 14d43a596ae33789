"""The figures on the staircase."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

import tdlib
from tdcourse.live.worker.equations import Explainer
from tdcourse.live.worker.slices import resume
from tdcourse.live.worker.terms import figure, operand
from tdcourse.moving.film import Film
from tdcourse.moving.layers import BLUE, Fields, Layer, of, shape, text
from tdlib.engine.methods import Method
from tdlib.engine.playing import agent_rng
from tdlib.policy import Array
from tdlib.show import tr

RISE = 0.5


def _stairs(table: tdlib.Table, frames: Sequence[Fields], height: int) -> Layer:
    states = range(table.states)
    edge = [(s + side, RISE * s) for s in states for side in (-0.5, 0.5)]
    ground = [shape("area", (-0.5, -1.3), *edge, (edge[-1][0], -1.3), role="faint")]
    ground += [text(s, -0.95, str(s), "faint") for s in states]
    box = {"xs": [-0.6, table.states - 0.4], "ys": [-1.3, RISE * table.states + 1.2]}
    return Layer("sketch", frames, ground=ground, height=height, colour=BLUE, **box)


def _jump(state: int, to: int, words: str, role: str) -> list[Any]:
    share = np.linspace(0, 1, 15)
    x = state + (to - state) * share
    y = RISE * x + 0.25 + 2.3 * (to - state) * share * (1 - share)
    shift = 0.4 if to - state == 1 else -0.1  # a short jump's label stands clear of the long one
    label = text(x[7] + shift, y[8] + 0.35, words, role)
    return [shape("line", *zip(x, y, strict=True), role=role), label]


def sweeping(table: tdlib.Table, sweeps: Sequence[Array]) -> Film:
    """Value iteration, a state at a time. Every state of a sweep reads the sweep before."""

    def written(v: Array, state: int = -1) -> list[Any]:
        names = [f"V = {figure(each)}" for each in v]
        return [text(s, RISE * s - 0.3, name, "ink" * (s == state)) for s, name in enumerate(names)]

    rule = "max [r + V(s′)]"
    drawn: list[Fields] = [{"shapes": written(sweeps[0])}]
    sums: list[Fields] = [{"lines": [["V(s)", "←", rule, "", ""]]}]
    captions = [tr("Before the first sweep")]
    for k in range(1, len(sweeps)):
        old, v = sweeps[k - 1], sweeps[k - 1].copy()
        q = tdlib.bellman.look_ahead(table, old, 1.0)
        for s in np.flatnonzero(table.live).tolist():
            v[s] = sweeps[k][s]
            shapes, terms = [*written(v, s), shape("dot", (s, RISE * s + 0.25), role="ink")], []
            for a, [(_, to, reward, *_)] in table.P[s].items():
                shapes += _jump(s, to, figure(reward), "ink" if q[s, a] == v[s] else "faint")
                terms.append(f"{figure(reward)} + {operand(old[to])}")
            drawn.append({"shapes": shapes})
            sums.append(
                {"lines": [[f"V({s})", "←", rule, f"max [{', '.join(terms)}]", figure(v[s])]]}
            )
            captions.append(tr("Sweep {k}, state {s}", k=k, s=s))
    layers = [_stairs(table, drawn, 230), Layer("equation", sums)]
    return Film(layers, captions, 1500, still=1 + int(table.live.sum()))


def parting(table: tdlib.Table, steps: Sequence[tdlib.Step], alpha: float) -> Film:
    """SARSA and Q-learning on the same steps. Each step is seen, then its target, then its move."""
    drawn, captions, episode = list[Fields](), list[str](), 1
    for step in steps:
        s, to = step.state, step.next_state
        shapes = _jump(s, to, f"r = {figure(step.reward)}", "")
        drawn += [{"shapes": [*shapes, shape("dot", (to, RISE * to + 0.25))]}] * 3
        chosen = f"a′ = {table.action_names[step.next_action]}"
        told = f"s = {s}, a = {table.action_names[step.action]}, s′ = {to}"
        ending = tr("terminal") if step.terminated else chosen
        captions += [f"{tr('Episode {k}', k=episode)} · {told}, {ending}"] * 3
        episode += step.terminated
    sides = [_learning(table, name, steps, alpha) for name in ("sarsa", "q_learning")]
    return Film([_stairs(table, drawn, 120), *sides[0], *sides[1]], captions, 1300)


def _learning(
    table: tdlib.Table, name: str, steps: Sequence[tdlib.Step], alpha: float
) -> list[Layer]:
    method = Method(name, table, alpha=alpha)
    learner = method.learner(agent_rng(0))
    explainer, sums, tables = Explainer(method, learner), list[Fields](), list[Fields]()

    def written(s: int, a: int) -> Fields:
        corners = [(s + x, y - a) for x, y in [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]]
        pairs = np.argwhere(table.legal & table.live[:, None]).tolist()
        cells = [text(i, -j, figure(learner.q[i, j]), "ink" * ((i, j) == (s, a))) for i, j in pairs]
        return {"shapes": [shape("area", *corners, role="ink"), *cells]}

    for step in steps:
        tables += [written(*step[:2])] * 2
        [update] = resume(explainer.feed(step, 1), math.inf)["updates"]
        tables.append(written(*step[:2]))
        target, move = ["y", "=", *update["target"]], ["Q", "←", *update["move"]]
        bare_target, bare_move = [*target[:3], "", ""], [*move[:3], "", ""]
        stages = [[bare_target, bare_move], [target, bare_move], [target, move]]
        sums += [{"lines": lines} for lines in stages]
    ground = [text(s, 1, f"s = {s}", "faint") for s in np.flatnonzero(table.live).tolist()]
    ground += [text(-1, -a, action, "faint") for a, action in enumerate(table.action_names)]
    box = {"xs": [-1.4, table.states - 1.5], "ys": [-1.5, 1.5], "height": 62}
    colour = of(name)["colour"]
    return [
        Layer("equation", sums, **of(name)),
        Layer("sketch", tables, ground=ground, colour=colour, **box),
    ]
