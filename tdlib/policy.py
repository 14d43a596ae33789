"""Greedy and ε-greedy choices from one row of Q. An illegal action has the value -inf."""

from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array: TypeAlias = NDArray
ILLEGAL = -np.inf
best_value = max  # version 0.1 documents this name


def greedy(values: Array, rng: Generator) -> int:
    return rng.choice(np.where(values == max(values))[0])


def epsilon_greedy(values: Array, epsilon: float, rng: Generator) -> int:
    if rng.random() < epsilon:
        return rng.choice(np.where(values > -np.inf)[0])
    return greedy(values, rng)


def expected_value(values: Array, epsilon: float) -> float:
    total, legal = 0.0, 0
    for value in values:
        if value > -np.inf:
            total, legal = total + value, legal + 1
    return (1 - epsilon) * max(values) + epsilon * total / legal


def greedy_chance(values: Array, action: int) -> float:
    if values[action] < max(values):
        return 0.0
    return 1 / np.count_nonzero(values == values[action])


def importance_ratio(values: Array, action: int, epsilon: float) -> float:
    chance = greedy_chance(values, action)
    if chance == 0:
        return 0.0
    legal = np.count_nonzero(values > -np.inf)
    return chance / ((1 - epsilon) * chance + epsilon / legal)
