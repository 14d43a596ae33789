"""A kind of question, and how its variants are drawn."""

import itertools
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

TOLERANCE = 0.01
DECIMALS = 4  # that a value keeps
APART = 5 * TOLERANCE  # any two values that must be told apart
NEIGHBOURS = 10  # so many variants in a row have different answers


class Several(NamedTuple):
    """So many different items of a pool."""

    size: int
    pool: Sequence[Any]


class Worked(NamedTuple):
    answer: float
    mistakes: dict[str, float]  # by their names in words/questions.toml
    shown: dict[str, Any]  # what the texts show besides the givens and the answer
    typical: bool = True  # if not, it is easier or harder than the kind's others, and is left out


class Variant(NamedTuple):
    givens: dict[str, Any]
    answer: float
    mistakes: dict[str, float]
    blanks: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Kind:
    name: str
    chapter: int
    table: Sequence[str]  # rows, with | between the cells
    working: Sequence[str]  # the solution's lines, which need no translation
    pools: dict[str, Any]
    solve: Callable[..., Worked]

    def variant(self, **givens: Any) -> Variant | None:
        answer, mistakes, shown, typical = self.solve(**givens)
        answer = round(float(answer), DECIMALS)
        mistakes = {name: round(float(value), DECIMALS) for name, value in mistakes.items()}
        variant = Variant(givens, answer, mistakes, numbered(givens | shown) | {"answer": answer})
        return variant if typical and is_fair(variant) else None

    def variants(self, seed: str, *, drill: bool = False) -> Iterator[Variant]:
        """Fair variants, none twice. A quarter of a kind's are for drills, and never in an exam."""
        rng, seen = Random(f"{self.name} {seed}"), set()
        recent: deque[float] = deque(maxlen=NEIGHBOURS - 1)
        while True:
            givens = {name: draw(pool, rng) for name, pool in self.pools.items()}
            text = repr(givens)
            if text in seen or (zlib.crc32(text.encode()) % 4 == 0) != drill:
                continue
            variant = self.variant(**givens)
            if variant and all(abs(variant.answer - each) >= APART for each in recent):
                seen.add(text)
                recent.append(variant.answer)
                yield variant


def kind(
    chapter: int, *, table: Sequence[str] = (), working: Sequence[str], **pools: Any
) -> Callable[[Callable[..., Worked]], Kind]:
    """Make a kind of the function that solves it, whose arguments are drawn from the `pools`."""
    return lambda solve: Kind(
        solve.__name__.replace("_", "-"), chapter, table, working, pools, solve
    )


def draw(pool: Any, rng: Random) -> Any:
    """Python promises the same numbers in every version for `random()` alone."""
    if isinstance(pool, Several):
        left = list(pool.pool)
        return [left.pop(int(rng.random() * len(left))) for _ in range(pool.size)]
    return pool[int(rng.random() * len(pool))]


def numbered(values: dict[str, Any]) -> dict[str, Any]:
    """A list `r` fills the blanks {r1}, {r2} and so on."""
    flat: dict[str, Any] = {}
    for name, value in values.items():
        if isinstance(value, list | tuple):
            flat |= {f"{name}{n}": item for n, item in enumerate(value, start=1)}
        else:
            flat[name] = value
    return flat


def is_fair(variant: Variant) -> bool:
    """A value points to one mistake at most, and the answer is neither 0 nor a given number."""
    values = sorted([variant.answer, *variant.mistakes.values()])
    given = [0, *(each for each in numbered(variant.givens).values() if not isinstance(each, str))]
    return all(high - low >= APART for low, high in itertools.pairwise(values)) and all(
        abs(variant.answer - each) >= APART for each in given
    )
