"""Tile coding: the replay of a learner whose values are sums of weights, and a point's tiles."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle

from numpy.random import Generator

from tdcourse.checks.question import Json
from tdcourse.checks.replay import Node, Rule, Table, Update, next_values, weights
from tdcourse.checks.trials import one_step_trials, trial, with_arguments


@dataclass(frozen=True)
class TileRule(Rule):
    """Its table has a row for each tile, and a trial's "tiles" are the rows of each state."""

    divisor: str = "tilings"  # of α; see `outcomes`
    averages: bool = False  # the active weights, which it should add
    subtracts: str = "value"  # from the target; or "latest", as the weights move, or each "weight"
    sums_next: bool = True  # or each weight's target has only the next weight of its own tiling
    moves: str = "all"  # of the active weights; or the "first" or the "last"
    assigns: bool = False  # the correction, which it should add

    def outcomes(self, trial: Json, node: Node, update: Update) -> Iterator[Node]:
        (table, memory), arguments = node, trial["arguments"]
        keep, gain = weights(self.arithmetic, arguments["alpha"])
        entries = entries_of(trial, update)
        divisor = {
            "tilings": len(entries),
            "none": 1,
            "size": arguments["size"],
            "eight": 8,
            "dimensions": 2,
            "actions": trial["actions"],
            "twice": len(entries) ** 2,
        }[self.divisor]
        tilings = range(len(entries))
        moved = {"all": tilings, "first": tilings[:1], "last": tilings[-1:]}[self.moves]
        before = self.values(trial, table, update.state)[update.action]
        for futures in self.futures(trial, table, update):
            new = list(table)
            for tiling in moved:
                entry, target = entries[tiling], update.rewards + update.discount * futures[tiling]
                old = table[entry] if self.subtracts == "weight" else before
                if self.subtracts == "latest":
                    old = self.values(trial, tuple(new), update.state)[update.action]
                correction = ((keep - 1) * old + gain * target) / divisor
                new[entry] = correction if self.assigns else table[entry] + correction
            yield tuple(new), memory

    def futures(self, trial: Json, table: Table, update: Update) -> list[list[float]]:
        """What the next state may be taken to be worth, in the target of each tiling's weight."""
        tiles, width = trial["tiles"][update.next_state], trial["actions"]
        row = self.values(trial, table, update.next_state)
        values = next_values(self.next_value, row, row, update, trial["arguments"]["epsilon"])
        if self.sums_next or not values.issubset(row):
            return [[value] * len(tiles) for value in values]
        actions = (action for action in range(width) if row[action] in values)
        return [[table[tile * width + action] for tile in tiles] for action in actions]

    def writes(self, trial: Json, due: list[list[Update]]) -> Iterator[Sequence[int]]:
        for updates in due:
            yield [entry for update in updates for entry in entries_of(trial, update)]

    def values(self, trial: Json, table: Table, state: int) -> Table:
        width = trial["actions"]
        rows = [table[tile * width : (tile + 1) * width] for tile in trial["tiles"][state]]
        divisor = len(rows) if self.averages else 1
        return tuple(sum(column) / divisor for column in zip(*rows, strict=True))

    def as_probe(self, trial: Json) -> Json:
        tiles = [[state] for state in range(trial["states"])]
        return with_arguments(trial, size=trial["states"]) | {"tiles": tiles}


def entries_of(trial: Json, update: Update) -> list[int]:
    return [tile * trial["actions"] + update.action for tile in trial["tiles"][update.state]]


def tile_trials(rng: Generator) -> list[Json]:
    """The first tiling tells every state apart; each other has two tiles, which states share."""
    plain = list(zip(one_step_trials(rng), cycle([1, 2, 3, 2, 4])))
    # Many greedy choices, first ones too, where the sum of the weights alone gives the best action.
    plain += [(trial(rng, 6, 3, "1T 2T 1T " * 5, 0.0), tilings) for tilings in (2, 3, 4)]
    trials = []
    for script, tilings in plain:
        states = script["states"]
        tiles = [
            [state, *(states + 2 * k + int(rng.integers(2)) for k in range(tilings - 1))]
            for state in range(states)
        ]
        trials.append(with_arguments(script, size=states + 2 * (tilings - 1)) | {"tiles": tiles})
    return trials


ACTIVE_MISTAKES = (
    "tilings_not_shifted",
    "shifted_backwards",
    "shifted_diagonally",
    "shift_beyond_a_tile",
    "tilings_share_rows",
    "no_room_for_last_tile",
    "no_room_for_last_tile:between_tilings",
    "last_tile_unused",
    "wrong_tile_width",
    "wrong_tile_width:one_more",
    "wrong_tile_width:one_fewer",
    "dimensions_reversed",
    "low_not_subtracted",
    "point_not_clipped",
    "point_not_clipped:truncated",
    "tile_rounded",
)


def point_cases(rng: Generator) -> list[Json]:
    """Points keep clear of the tiles' edges, but at the limits, where all arithmetic is exact.

    In a plan, each letter is a dimension: the point is inside, at the high limit, below or above.
    """
    cases = []
    plans = ["i", "i", "ii", "ii", "iii", "hi", "ia", "bi", "iiii"]
    for plan, tilings in zip(plans, [1, 4, 1, 4, 8, 2, 4, 3, 5], strict=True):
        tiles, width = rng.integers(2, 6, size=len(plan)), rng.choice([0.5, 2.0], size=len(plan))
        low = rng.choice([-3.0, -1.5, 1.0], size=len(plan))
        inside = (rng.integers(tiles * tilings) + 0.37) / tilings  # also clear of wrong edges
        beyond = 1 + 0.4 / tilings
        places = [
            {"i": place, "h": count, "b": -beyond, "a": count + beyond}[letter]
            for letter, place, count in zip(plan, inside, tiles, strict=True)
        ]
        x, high = (low + width * places).round(3), low + width * tiles
        cases.append([x.tolist(), low.tolist(), high.tolist(), tilings, tiles.tolist()])
    return cases


def active(
    mistake: str, x: list[float], low: list[float], high: list[float], tilings: int, tiles: Json
) -> list[int]:
    wrong_tiles: dict[str, Callable] = {"tile_rounded": round, "point_not_clipped:truncated": int}
    tile_of, dimensions, result = wrong_tiles.get(mistake, math.floor), range(len(x)), []
    for k in range(tilings):
        row = 0
        for d in reversed(dimensions) if mistake == "dimensions_reversed" else dimensions:
            offset = 0 if mistake == "low_not_subtracted" else low[d]
            share = (x[d] - offset) / (high[d] - low[d])
            if not mistake.startswith("point_not_clipped"):
                share = min(max(share, 0), 1)
            scale = {
                "wrong_tile_width": 1,
                "wrong_tile_width:one_more": tiles[d] + 1,
                "wrong_tile_width:one_fewer": tiles[d] - 1,
            }.get(mistake, tiles[d])
            shift = {
                "tilings_not_shifted": 0,
                "shifted_backwards": -(k * (2 * d + 1) % tilings),
                "shifted_diagonally": k,
                "shift_beyond_a_tile": k * (2 * d + 1),
            }.get(mistake, k * (2 * d + 1) % tilings)
            tile = tile_of(share * scale + shift / tilings)
            if mistake == "last_tile_unused":
                tile = min(tile, tiles[d] - 1)
            row = row * (tiles[d] + (mistake != "no_room_for_last_tile")) + tile
        rows = math.prod(n + (not mistake.startswith("no_room_for_last_tile")) for n in tiles)
        result.append(row if mistake == "tilings_share_rows" else k * rows + row)
    return result
