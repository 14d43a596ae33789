"""Apply an update rule, right or wrong, to a recorded trajectory.

The record does not show every choice: a coin flip, a broken tie, the action drawn after a
truncation, the pair drawn for planning. So the replay carries every table that the rule could have
reached, and narrows them down each time an entry takes its final value.
"""

import functools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tdcourse.checks.question import TOLERANCE, Json
from tdcourse.checks.trials import Step, rows_of

Table: TypeAlias = tuple[float, ...]  # flat: by state, then by table if there are two, then action
Node: TypeAlias = tuple[Table, Any]  # and what else the learner remembers: its traces, its model


class Update(NamedTuple):
    state: int
    action: int
    rewards: float
    discount: float  # 0 where nothing is bootstrapped
    next_state: int
    next_action: int | None  # None where it was never played
    last: Step  # the latest step seen


@dataclass(frozen=True)
class Rule:
    """The defaults are right; each other value is a way to go wrong.

    The methods are those of a plain table. Traces, planning and tiles each replace some.
    """

    next_value: str  # see `next_values`
    tables: int = 1
    bootstraps_past_end: bool = False
    truncation_ends: bool = False
    discounts_rewards: bool = True
    bootstrap_power: str = "steps"  # of γ; or "zero", "one", "n" or "one_less"
    extra_steps: int = 0
    drops_last_reward: bool = False
    final_updates: str = "all"  # or "first" or "none", of those that an episode's end brings
    arithmetic: str = "right"  # see `weights`
    advances_state: bool = True
    next_row: str = "next"  # or "current", or "all" for the whole table

    memories: ClassVar[tuple[Any, ...]] = (None,)  # those that a learner may start with

    def outcomes(self, trial: Json, node: Node, update: Update) -> Iterator[Node]:
        """All that one update may turn this node into."""
        (table, memory), width, arguments = node, trial["actions"], trial["arguments"]
        keep, gain = weights(self.arithmetic, arguments["alpha"])
        start = update.next_state * self.tables * width
        rows = [table[start + k * width : start + (k + 1) * width] for k in range(self.tables)]
        for coin in range(self.tables):
            entry = (update.state * self.tables + coin) * width + update.action
            own, other = table if self.next_row == "all" else rows[coin], rows[coin - 1]
            for value in next_values(self.next_value, own, other, update, arguments["epsilon"]):
                new = keep * table[entry] + gain * (update.rewards + update.discount * value)
                yield (*table[:entry], new, *table[entry + 1 :]), memory

    def writes(self, trial: Json, due: list[list[Update]]) -> Iterator[Sequence[int]]:
        """Step by step, the entries that may change."""
        for updates in due:
            yield [
                (update.state * self.tables + coin) * trial["actions"] + update.action
                for update in updates
                for coin in range(self.tables)
            ]

    def values(self, trial: Json, table: Table, state: int) -> Table:
        """What the policy takes each action to be worth."""
        width = trial["actions"]
        rows = table[state * self.tables * width : (state + 1) * self.tables * width]
        return rows if self.tables == 1 else tuple(sum(rows[a::width]) for a in range(width))

    def as_probe(self, trial: Json) -> Json:
        """The probe with what else the learner takes, set so that it learns as a plain one."""
        return trial


class Run(NamedTuple):
    trial: Json
    actions: list[int]
    episodes: list[list[Step]]
    table: Table

    @property
    def role(self) -> str:
        return self.trial["role"]

    @property
    def epsilon(self) -> float:
        return self.trial["arguments"]["epsilon"]

    @property
    def steps(self) -> list[Step]:
        return [step for episode in self.episodes for step in episode]

    @property
    def tables(self) -> NDArray:
        """By table, then by state, then by action."""
        shape = rows_of(self.trial), -1, self.trial["actions"]
        return np.reshape(self.table, shape).transpose(1, 0, 2)


class Replay(NamedTuple):
    table: Table  # the nearest to the student's that was found
    matches: bool
    greedy_steps: int  # how many came before the first that ε = 0 does not allow


class Undecided(Exception):
    """This trial can neither confirm this rule nor refute it."""


def update_for(
    rule: Rule, steps: list[Step], first: int, last: int, n: int, gamma: float
) -> Update:
    """The update of steps[first], made when steps[last] has been seen."""
    end, count = steps[last], last - first + 1
    seen = steps[first : last + 1 - rule.drops_last_reward]
    weight = gamma if rule.discounts_rewards else 1.0
    power = {"steps": count, "zero": 0, "one": 1, "n": n, "one_less": count - 1}
    ends = (end.terminated and not rule.bootstraps_past_end) or (
        end.truncated and rule.truncation_ends
    )
    return Update(
        steps[first if rule.advances_state else 0].state,
        steps[first].action,
        sum(step.reward * weight**delay for delay, step in enumerate(seen)),
        0.0 if ends else gamma ** power[rule.bootstrap_power],
        steps[first].state if rule.next_row == "current" else end.next_state,
        steps[last + 1].action if last + 1 < len(steps) else None,
        end,
    )


def schedule(rule: Rule, run: Run) -> list[list[Update]]:
    """The updates that follow each step of the run."""
    arguments = run.trial["arguments"]
    n = arguments.get("n", 1) + rule.extra_steps
    if n == 0:
        raise Undecided
    due = []
    for steps in run.episodes:
        for last in range(len(steps)):
            firsts = [last - n + 1]
            if last == len(steps) - 1 and rule.final_updates != "first":
                firsts = [*range(firsts[0], last + 1)] if rule.final_updates == "all" else []
            due.append(
                [update_for(rule, steps, t, last, n, arguments["gamma"]) for t in firsts if t >= 0]
            )
    return due


def best_actions(row: Sequence[float]) -> list[int]:
    least = max(row) - TOLERANCE
    return [action for action, value in enumerate(row) if value >= least]


def next_values(kind: str, own: Table, other: Table, update: Update, epsilon: float) -> set[float]:
    """What a rule may take the next state to be worth, given its row in each table."""
    if not update.discount:
        return {0.0}
    mean = sum(own) / len(own)
    match kind:
        case "played" if update.next_action is not None:
            return {own[update.next_action]}
        case "drawn" if epsilon == 0:
            return {max(own)}
        case "played" | "drawn":
            return set(own)
        case "repeated":
            return {own[update.action]}
        case "best":
            return {max(own)}
        case "worst":
            return {min(own)}
        case "best_index":
            return set(best_actions(own))
        case "mean":
            return {mean}
        case "expected":
            return {max(own) + epsilon * (mean - max(own))}
        case "expected_among_others":
            return {max(own) + epsilon * (mean - max(own)) * len(own) / (len(own) - 1)}
        case "expected_without_share":
            return {max(own) + epsilon * (mean - max(own) - max(own) / len(own))}
        case "expected_without_splitting":
            ties = sum(math.isclose(value, max(own)) for value in own)
            return {(1 - epsilon) * ties * max(own) + epsilon * mean}
        case "valued_by_other":
            values = [other[action] for action in best_actions(own)]
            return {*values, sum(values) / len(values)}
        case "chosen_by_other":
            return {own[action] for action in best_actions(other)}
        case "best_of_other":
            return {max(other)}
    raise ValueError(kind)


@functools.cache
def weights(arithmetic: str, alpha: float) -> tuple[float, float]:
    """What the old value and the target each count for in the new value."""
    return {
        "right": (1 - alpha, alpha),
        "target": (0, 1),
        "adds_target": (1, alpha),
        "only_error": (-alpha, alpha),
        "only_target": (0, alpha),
        "subtracts_error": (1 + alpha, -alpha),
    }[arithmetic]


def is_greedy(rule: Rule, trial: Json, table: Table, step: Step) -> bool:
    return step.action in best_actions(rule.values(trial, table, step.state))


def replay(rule: Rule, run: Run, most_tables: float = math.inf) -> Replay:
    trial, theirs, steps = run.trial, run.table, run.steps
    due = schedule(rule, run)

    @functools.cache
    def settled() -> dict[int, list[int]]:
        """The entries that take their final value at each step. Most replays never need them."""
        writes = enumerate(rule.writes(trial, due))
        last_written = {entry: time for time, entries in writes for entry in entries}
        by_time = defaultdict(list)
        for entry, time in last_written.items():
            by_time[time].append(entry)
        return by_time

    def error(node: Node, entries: Sequence[int]) -> float:
        return max(abs(node[0][entry] - theirs[entry]) for entry in entries)

    # Each with the most greedy steps on any way there.
    reached = {((0.0,) * len(theirs), memory): len(steps) for memory in rule.memories}
    chooses_greedily = run.epsilon == 0
    for time, updates in enumerate(due):
        earlier, reached = reached, {}
        step = steps[time + 1] if chooses_greedily and time + 1 < len(steps) else None
        for before, greedy in earlier.items():
            nodes = [before]
            for update in updates:
                nodes = [new for old in nodes for new in rule.outcomes(trial, old, update)]
            # The next action may have been chosen before these updates, or after them.
            fine = greedy <= time or step is None or is_greedy(rule, trial, before[0], step)
            for after in nodes:
                obeys = fine or (step is not None and is_greedy(rule, trial, after[0], step))
                reached[after] = max(greedy if obeys else time + 1, reached.get(after, 0))
        if len(reached) > 1 and (entries := settled()[time]):
            errors = {node: error(node, entries) for node in reached}
            near = [node for node in reached if errors[node] <= TOLERANCE]
            # Once none can match, one is enough to show: equally bad ones would multiply.
            reached = {x: reached[x] for x in near or [min(errors, key=errors.__getitem__)]}
        if len(reached) > most_tables:
            raise Undecided
    errors = {node: error(node, range(len(theirs))) for node in reached}
    matching = [reached[node] for node in reached if errors[node] <= TOLERANCE]
    nearest, _ = min(errors, key=errors.__getitem__)
    return Replay(nearest, bool(matching), max(matching, default=0))
