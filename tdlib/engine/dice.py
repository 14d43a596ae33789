"""NumPy's default generator inside compiled code: the same numbers, from the same seed.

Numba's own wraps a Python object. Making one takes as long as 3,000 steps, and each draw is a call
that cannot be inlined. This one is six words of state; Numba's distributions all draw from it.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types, uint32, uint64
from numba.core import cgutils
from numba.extending import models, overload, overload_method, register_jitable, register_model
from numba.np.random.generator_core import next_double, next_uint32, next_uint64
from numba.np.random.random_methods import buffered_bounded_lemire_uint32

from tdlib.engine.idioms import INLINED, TAUGHT, intrinsic

WORDS = types.CPointer(uint64)  # PCG64's state and increment, two words each; a spare half draw


class Dice(types.NumPyRandomGeneratorType):
    pass


@register_model(Dice)
class _Model(models.StructModel):
    def __init__(self, manager: Any, dice: Dice) -> None:
        super().__init__(manager, dice, [("bit_generator", WORDS)])


DICE = Dice("dice")
extending.make_attribute_wrapper(Dice, "bit_generator", "bit_generator")


@intrinsic
def blank_dice(_: Any) -> Any:
    def generate(context: Any, builder: Any, *_: Any) -> Any:
        words = cgutils.alloca_once(builder, ir.IntType(64), size=5)
        return cgutils.make_anonymous_struct(builder, [words])

    return DICE(), generate


@intrinsic
def _advance(_: Any, words: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        wide = ir.IntType(128)
        state = builder.bitcast(arguments[0], wide.as_pointer())
        old, increment = (builder.load(cgutils.gep(builder, state, k), align=8) for k in (0, 1))
        product = builder.mul(old, wide(0x2360ED051FC65DA44385DF649FCCF645))
        builder.store(builder.add(product, increment), state, align=8)

    return types.void(WORDS), generate


@overload(next_uint64, **TAUGHT)
def _next_uint64(words: Any) -> Any:
    def draw(words: Any) -> Any:
        _advance(words)
        mixed, turn = words[1] ^ words[0], words[1] >> uint64(58)
        return mixed >> turn | mixed << (-turn & uint64(63))

    return draw if words == WORDS else None


@overload(next_uint32, **TAUGHT)
def _next_uint32(words: Any) -> Any:
    def draw(words: Any) -> Any:
        if words[4]:
            half, words[4] = words[4], 0
        else:
            half = next_uint64(words)
            words[4] = half >> uint64(32) | uint64(1 << 32)
        return uint32(half)

    return draw if words == WORDS else None


@overload(next_double, **TAUGHT)
def _next_double(words: Any) -> Any:
    return (lambda words: (next_uint64(words) >> uint64(11)) / 2.0**53) if words == WORDS else None


@register_jitable(**INLINED)
def _hashed(value: Any, key: Any, factor: int) -> Any:
    next_key = uint32(key * factor)
    mixed = uint32((value ^ key) * next_key)
    return uint32(mixed ^ mixed >> 16), next_key


@register_jitable(forceinline=False)
def _seeded(seed: int, spawned: bool) -> Any:
    """The state of `default_rng(SeedSequence(seed, spawn_key=[0] if spawned else []))`."""
    pool, key = blank_dice().bit_generator, uint32(0x43B0D7E5)  # five words, of 32 bits here
    pool[0], pool[1], pool[2], pool[3], pool[4] = uint32(seed), seed >> 32, 0, 0, 0
    for i in range(4):
        pool[i], key = _hashed(pool[i], key, 0x931E8875)
    for source in range(4 + spawned):
        for i in range(4):
            if i != source:
                value, key = _hashed(pool[source], key, 0x931E8875)
                value = uint32(0xCA01F9DD * pool[i] - 0x4973F715 * value)
                pool[i] = value ^ value >> 16
    words, key = blank_dice().bit_generator, uint32(0x8B51F9DD)
    for i in range(4):
        low, key = _hashed(pool[2 * i % 4], key, 0x58F38DED)
        high, key = _hashed(pool[2 * i % 4 + 1], key, 0x58F38DED)
        words[i ^ 1] = uint64(high) << uint64(32) | low
    words[3] = words[3] << uint64(1) | words[2] >> uint64(63)
    words[2] = words[2] << uint64(1) | uint64(1)
    words[0] += words[2]
    words[1] += words[3] + uint64(words[0] < words[2])
    _advance(words)
    return words[0], words[1], words[2], words[3], uint64(0)


@register_jitable(**INLINED)
def sow(rng: Any, seed: int, spawned: bool) -> None:
    words = rng.bit_generator
    words[0], words[1], words[2], words[3], words[4] = _seeded(seed, spawned)


@overload_method(Dice, "restart", **TAUGHT)
def _restart(rng: Any, seed: Any) -> Any:
    """A method, since code that named `sow` would have another fingerprint in each process."""
    return lambda rng, seed: sow(rng, seed, False)


@overload_method(Dice, "integers", **TAUGHT)
def _integers(rng: Any, low: Any, high: Any = None) -> Any:
    def below(rng: Any, low: Any, high: Any = None) -> Any:
        if low == 1:
            return 0
        if not 0 < low < 2**32:
            raise ValueError("there is nothing to choose from, or too much")
        return np.int64(buffered_bounded_lemire_uint32(rng.bit_generator, low - 1))

    if isinstance(high, types.Integer):
        return lambda rng, low, high=None: low + rng.integers(high - low)
    return below if isinstance(low, types.Integer) else None


@overload_method(Dice, "choice", **TAUGHT)
def _choice(rng: Any, a: Any, size: Any = None, replace: Any = True, p: Any = None) -> Any:
    def weighted(rng: Any, a: Any, size: Any = None, replace: Any = True, p: Any = None) -> Any:
        edges = np.cumsum(np.asarray(p))
        if len(edges) != a or not (abs(edges[-1] - 1) < 1e-6 and min(p) >= 0):
            raise ValueError("p must hold a probability for each choice, and sum to one")
        return np.count_nonzero(edges / edges[-1] <= rng.random())

    if not cgutils.is_nonelike(size):
        return None
    if not isinstance(a, types.Integer):
        return lambda rng, a, size=None, replace=True, p=None: a[rng.choice(len(a), None, True, p)]
    if cgutils.is_nonelike(p):
        return lambda rng, a, size=None, replace=True, p=None: rng.integers(a)
    return weighted
