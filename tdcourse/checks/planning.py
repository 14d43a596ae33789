"""Dyna-Q, whose record does not show which pairs it planned from, and a sweep of a whole model.

Short runs are replayed with every pair that planning could have drawn. That says nothing of how
often each is drawn, so in other runs every entry counts its own updates.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from tdcourse.checks.counts import plausible
from tdcourse.checks.functions import distinct_rows
from tdcourse.checks.learners import LearnerQuestion, first_slip, transitions
from tdcourse.checks.probes import PRIZE
from tdcourse.checks.question import TOLERANCE, Json, Mistake
from tdcourse.checks.replay import Node, Rule, Run, Update
from tdcourse.checks.trials import episode, one_step_trials, scripted, trial, with_arguments
from tdcourse.checks.words import text_in

FAIR = ("pairs", "visits")  # see `shares`
UNFAIR = ("only_last_step_planned", "model_forgotten")
# The counts tell how pairs are drawn only if the update is right. These hold even if it is not.
WHATEVER_THE_UPDATE = ("unseen_pairs_planned", "planning_count")


@dataclass(frozen=True)
class PlanningRule(Rule):
    """Its memory is the model, as updates to make again, and the state that it takes to be in."""

    remembers: str = "last"  # of a pair's outcomes; or "first", "all", or "afterwards" of planning
    model_ends: str = "if_terminated"  # or "never", "if_over" or "as_the_real_step"
    goes_on_from: str = ""  # the "state" or "next_state" of the last step planned

    memories = (((), None),)

    def outcomes(self, trial: Json, node: Node, update: Update) -> Iterator[Node]:
        table, (earlier, astray) = node
        if astray is not None:
            update = update._replace(state=astray)
        nodes = list(Rule.outcomes(self, trial, (table, None), update))
        planning = trial["arguments"]["planning"]
        model = self.with_outcome(earlier, update, trial["arguments"]["gamma"]) if planning else ()
        known = earlier if self.remembers == "afterwards" else model
        if self.model_ends == "as_the_real_step":
            known = tuple(planned._replace(discount=update.discount) for planned in known)
        is_lost = self.goes_on_from and update.next_action is not None
        for _ in range(planning if known else 0):
            nodes = [
                (new, getattr(planned, self.goes_on_from) if is_lost else None)
                for old in nodes
                for planned in known
                for new, _ in Rule.outcomes(self, trial, old, planned)
            ]
        return ((table, (model, state)) for table, state in nodes)

    def with_outcome(self, model: tuple[Update, ...], update: Update, gamma: float) -> tuple:
        if self.model_ends == "never":
            update = update._replace(discount=gamma)
        elif self.model_ends == "if_over" and update.last.truncated:
            update = update._replace(discount=0.0)
        others = tuple(old for old in model if old[:2] != update[:2] or self.remembers == "all")
        return model if self.remembers == "first" and others != model else (*others, update)

    def writes(self, trial: Json, due: list[list[Update]]) -> Iterator[Sequence[int]]:
        if not trial["arguments"]["planning"]:
            return super().writes(trial, due)
        return (range(trial["states"] * trial["actions"]) for _ in due)

    def as_probe(self, trial: Json) -> Json:
        return with_arguments(trial, planning=0)


def planning_trials(rng: Generator) -> list[Json]:
    """First plain Q-learning; then runs short enough to search; then those that are counted."""
    plain = [with_arguments(x, planning=0) for x in one_step_trials(rng)]
    # A pair comes again, with another outcome, and an ending is planned once values are not zero.
    shapes = [(2, plan, 1) for plan in ["1T", "2T", "3T", "3C", "1T 2T", "1C 2C", "2T 1C 1B"]]
    shapes += [(1, plan, 1) for plan in ["1T 1T 1T 2C", "1T 1C 1C 1C", "5T", "1B 1B 1C 1C"] * 3]
    shapes += [(2, "2C", 2), (2, "1T 2T", 2), (1, "2C", 3)]
    short = [
        with_arguments(trial(rng, states, 2, plan, epsilon), planning=planning)
        for (states, plan, planning), epsilon in zip(shapes, cycle([0.9, 0.9, 0.0]))
    ]
    # No state comes twice, so it shows if a learner goes on from one that it only planned.
    walks = [episode(rng, 5, 2, word, n=4) for word in ["4T", "4C"] * 4]
    short += [scripted(rng, 5, 2, [walk], 0.9, planning=1) for walk in walks]
    unseen = prizes(rng, 3, 3, [[0, 1, 2, 0]], alpha=0.5, gamma=0.9, planning=15)
    return [
        *plain[:4],
        *short[2:6],  # the place of those that come again with fresh rewards
        *plain[4:],
        *short[:2],
        *short[6:],
        unseen | {"role": "unseen"},
        counted(rng, 2, 2, [[0, 1, 0]], 100, 0.005),
        counted(rng, 6, 2, [[0, 1, 2, 3], [3, 4, 5, 0]], 100, 0.01),
        counted(rng, 1, 3, [[0] * 13], 100, 0.002),
        counted(rng, 1, 12, [[0] * 11], 100, 0.005),
        counted(rng, 40, 2, [[*range(40), 0]], 25, 0.02),
    ]


def prizes(
    rng: Generator, states: int, actions: int, paths: list[list[int]], **settings: float
) -> Json:
    """Every step earns the same, and every action is drawn at random."""
    ending = {"terminated": False, "truncated": True}
    episodes = [{"states": x, "rewards": [[PRIZE]] * (len(x) - 1)} | ending for x in paths]
    return scripted(rng, states, actions, episodes, 1.0, 0, **settings)


def counted(
    rng: Generator, states: int, actions: int, paths: list[list[int]], planning: int, alpha: float
) -> Json:
    """With one state, or one action tried in each, drawing a state first is drawing a pair.

    α lets the values part, in case a draw goes by them, yet each update still shows in float32.
    """
    settings = {"alpha": alpha, "gamma": 0.0, "planning": planning}
    return prizes(rng, states, actions, paths, **settings) | {"role": "counted"}


def pairs_in(run: Run) -> list[tuple[int, int]]:
    """In the order of their first visits."""
    return list(dict.fromkeys((step.state, step.action) for step in run.steps))


def visits_in(run: Run) -> NDArray:
    visits = np.zeros(run.tables[0].shape)
    for step in run.steps:
        visits[step[:2]] += 1
    return visits


def plans_in(run: Run) -> NDArray:
    """After k updates, an entry is short of its reward by (1 - α)^k of it."""
    short = np.clip(1 - run.tables[0] / PRIZE, 1e-9, None)
    return np.log(short) / np.log(1 - run.trial["arguments"]["alpha"]) - visits_in(run)


def shares(way: str, run: Run) -> NDArray:
    """By step, then as the table: each pair's chance in a draw, for one way of drawing."""
    result, seen = [], Counter[tuple[int, int]]()
    for steps in run.episodes:
        if way == "model_forgotten":
            seen.clear()
        for step in steps:
            if way == "only_last_step_planned":
                seen.clear()
            seen[step.state, step.action] += 1
            weights = np.zeros((run.trial["states"], run.trial["actions"]))
            for pair, visits in seen.items():
                weights[pair] = visits if way == "visits" else 1
            result.append(weights / weights.sum())
    return np.array(result)


def drawn_as(way: str, run: Run) -> bool:
    """Each pair is counted alone, and with all the older ones, which shows a lean to either end.

    Chernoff's bound holds too for draws whose chances differ, when put to their mean.
    """
    states, actions = np.transpose(pairs_in(run))
    chances, plans = shares(way, run)[:, states, actions], plans_in(run)[states, actions].round()
    planning = run.trial["arguments"]["planning"]
    by_group = np.hstack([chances, chances.cumsum(axis=1)]).T.round(9)
    for by_step, total in zip(by_group, [*plans, *plans.cumsum()], strict=True):
        possible = by_step[(by_step > 0) & (by_step < 1)]
        count, draws = int(total - planning * (by_step == 1).sum()), planning * len(possible)
        if not 0 <= count <= draws or (draws and not plausible(count, draws, possible.mean())):
            return False
    return True


def counted_mistake(unseen: Run, runs: list[Run], lang: str) -> Mistake | None:
    """What is wrong, if anything, with which updates planning makes, and how many."""
    table = unseen.tables[0]
    for state, action in np.argwhere((abs(table) > TOLERANCE) & (visits_in(unseen) == 0)):
        lines = transitions(unseen, len(unseen.actions), lang)
        lines.append(text_in(lang, "never_tried", what=f"Q[{state}, {action}]"))
        return Mistake("unseen_pairs_planned", "\n".join(lines))
    if not all(np.allclose(plans, plans.round(), atol=0.05) for plans in map(plans_in, runs)):
        return Mistake("wrong_update", text_in(lang, "no_whole_updates"))
    for run in runs:
        steps, planning = len(run.actions), run.trial["arguments"]["planning"]
        if (count := round(plans_in(run).sum())) != steps * planning:
            fields = {"steps": steps, "planning": planning, "expected": steps * planning}
            return Mistake("planning_count", text_in(lang, "plan_count", count=count, **fields))
    for run in runs:
        if not any(drawn_as(way, run) for way in FAIR):
            fitting = (way for way in UNFAIR if all(drawn_as(way, other) for other in runs))
            counts = [round(plans_in(run)[pair]) for pair in pairs_in(run)]
            planning = run.trial["arguments"]["planning"]
            detail = text_in(lang, "plans_by_pair", planning=planning, counts=counts)
            return Mistake(next(fitting, "unfair_planning"), detail)
    return None


@dataclass(frozen=True)
class PlanningQuestion(LearnerQuestion):
    def judge_runs(self, runs: list[Run], lang: str) -> None:
        """Without planning first, so that what is wrong afterwards is wrong with the planning."""
        plain = [run for run in runs if not run.trial["arguments"]["planning"]]
        if any(any(run.table) for run in runs) and not any(any(run.table) for run in plain):
            raise Mistake("no_direct_update")
        super().judge_runs(plain, lang)
        (unseen,) = (run for run in runs if run.role == "unseen")
        mistake = counted_mistake(unseen, [run for run in runs if run.role == "counted"], lang)
        try:
            replays = self.judge_updates([run for run in runs if run.role == "replay"], lang)
        except Mistake as replayed:
            is_vague = replayed.diagnosis == "wrong_update"
            if is_vague and mistake and mistake.diagnosis in WHATEVER_THE_UPDATE:
                raise mistake from None
            raise
        if mistake:
            raise mistake
        if detail := first_slip(replays, lang):
            raise Mistake("not_greedy", detail)


SWEEP_MISTAKES = (
    "last_outcome_only",
    "outcomes_counted_once",
    "targets_added",
    "untried_pairs_changed",
    "swept_in_place",
    "swept_in_place:by_row",
    "bootstraps_past_end",
    "gamma_forgotten",
    "argmax_for_max",
)


def sweep_cases(rng: Generator) -> list[Json]:
    """Each number in a plan stands for a transition, and those of the same ten share their pair."""
    cases = []
    for plan in [[0], [1], [0, 1], [0, 0, 2], [10, 0, 20], [2, 10, 0, 11, 0, 21, 12, 30, 1, 10]]:
        states, width = len({x // 10 for x in plan}) // 2 + 2, int(rng.integers(2, 4))
        pairs = rng.permutation(states * width).tolist()
        outcomes = {x: (int(rng.integers(1, 9)) - 4.5, int(rng.integers(states))) for x in plan}
        log = [(*divmod(pairs[x // 10], width), *outcomes[x], x % 10 == 1) for x in plan]
        columns = [list(column) for column in zip(*log, strict=True)]
        cases.append([distinct_rows(rng, states, width), *columns, int(rng.integers(5, 10)) / 10])
    return cases


def sweep(
    mistake: str,
    q: Json,
    states: list[int],
    actions: list[int],
    rewards: list[float],
    next_states: list[int],
    terminated: list[bool],
    gamma: float,
) -> Json:
    log = list(zip(states, actions, rewards, next_states, terminated, strict=True))
    result = np.array(q) * (mistake != "untried_pairs_changed")
    values = result if mistake.startswith("swept_in_place") else np.array(q)
    futures = values.argmax if mistake == "argmax_for_max" else values.max
    discount = 1 if mistake == "gamma_forgotten" else gamma
    pairs = dict.fromkeys(step[:2] for step in log)
    for pair in sorted(pairs) if mistake.endswith("by_row") else pairs:
        steps = [step[2:] for step in log if step[:2] == pair]
        wrong = {"last_outcome_only": steps[-1:], "outcomes_counted_once": list(set(steps))}
        targets = [
            reward + discount * futures(1)[landing] * (mistake == "bootstraps_past_end" or not ends)
            for reward, landing, ends in wrong.get(mistake, steps)
        ]
        result[pair] = sum(targets) / (1 if mistake == "targets_added" else len(targets))
    return result.tolist()
