"""Compiling a learner, ours or the user's, with Numba. Only this file's importers need Numba."""

import functools
import hashlib
import random
import re
import typing
import warnings
from collections import deque
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import as_numba_type
from numpy.random import Generator

from tdlib.engine.dice import DICE, blank_dice, sow
from tdlib.engine.functions import (
    fingerprint,
    is_followed,
    methods_of,
    names_in,
    rebuilt,
    referring,
)
from tdlib.engine.idioms import INLINED
from tdlib.engine.isolation import global_seed
from tdlib.engine.objects import Object, Queue, QueueObject, new, release
from tdlib.engine.playing import copy_into

_SOURCE = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
VERSION = hashlib.sha256(_SOURCE + np.__version__.encode()).hexdigest()
_made: dict[Any, Any] = {}


def _jitted(function: Any, checked: bool) -> Any:
    """The function for compiled code to call, as it and all that it refers to are right now."""
    if isinstance(function, type):
        return function
    if (key := fingerprint(function) + "_checked" * checked) not in _made:
        copy, code = referring(function, {}), function.__code__
        if not function.__kwdefaults__:  # Numba has no keyword-only parameters
            count = code.co_argcount + code.co_kwonlyargcount
            copy.__code__ = code.replace(co_argcount=count, co_kwonlyargcount=0)
        vars(copy).clear()  # or Numba would read the signature of a function that this one wraps
        copy.__qualname__ = f"{code.co_name}_{key}"
        _made[key] = numba.njit(copy, boundscheck=checked, **INLINED)
    return _made[key]


def _compiled(function: Any, checked: bool = False) -> Any:
    """With its helpers. Indices are `checked` wherever a user's code may have supplied them."""
    if (key := f"{fingerprint(function)} and helpers, {checked}") not in _made:
        _made[key] = rebuilt(function, functools.partial(_jitted, checked=checked))
    return _made[key]


class Layout:
    """An object as compiled code takes it: its type, and a tuple of its attributes' values."""

    def __init__(self, instance: Any, rng: Generator, checked: bool = False) -> None:
        self.checked = checked
        self.rng, self.arrays = rng, list[Any]()  # those that a run may write to
        self.kind, self.values = self.of_object(instance, Object)

    def of_object(self, instance: Any, base: type, above: tuple = ()) -> tuple[Any, tuple]:
        cls, members = type(instance), methods_of(type(instance))
        methods = {k: f for k, f in members.items() if _is_function(f) and k not in vars(instance)}
        names = {name for each in methods.values() for name in names_in(each.__code__)}
        fields, values, sizes = {}, [], {}
        for name, value in (members | vars(instance)).items():
            if name in methods or any(value is each for each in above):
                continue
            try:
                fields[name], value = self.of_value(cls, name, value, (*above, instance))
            except TypeError:
                if name in names:
                    raise
                continue
            values.append(value)
            if isinstance(value, np.ndarray):
                # Loops over four actions, or over one outcome, are unrolled.
                usual = (1, 4) if value.dtype.names else (4,)
                sizes[name] = {k: n for k, n in enumerate(value.shape) if k and n in usual}
        methods = {name: _compiled(method, self.checked) for name, method in methods.items()}
        parts = fields, sizes, {name: each.__qualname__ for name, each in methods.items()}
        text = re.sub(" at 0x[0-9a-fA-F]+", "", repr(parts))
        kind = base(f"{cls.__name__}_{fingerprint(text.encode())}", fields, methods, sizes)
        return kind, tuple(values)

    def of_value(self, cls: type, name: str, value: Any, above: tuple) -> tuple[Any, Any]:
        if value is self.rng:
            return DICE, 0
        if _is_function(getattr(value, "py_func", value)):
            return types.Dispatcher(_compiled(value, self.checked)), 0
        if isinstance(value, list | deque):
            item = typing.get_args(typing.get_type_hints(cls).get(name))
            if value or getattr(value, "maxlen", None) or not item:
                raise TypeError(
                    f"self.{name} must start empty and be declared, as in `{name}: list[int]`"
                )
            queue = Queue()
            queue.items = _item_type(item[0])
            return self.of_object(queue, QueueObject)
        if isinstance(value, types.Type):
            return types.CPointer(value), np.empty(
                Queue.ROOM * 8 * getattr(value, "count", 1), "u1"
            )
        if is_followed(type(value)) and hasattr(value, "__dict__"):
            return self.of_object(value, Object, above)
        if isinstance(value, np.ndarray):
            if not value.flags.forc or value.dtype.hasobject:
                raise TypeError(f"self.{name} is a slice of another array, or holds objects")
            self.arrays += [value] * value.flags.writeable
        elif not _is_constant(value):
            raise TypeError(f"self.{name} is a {type(value).__name__}, not a number or an array")
        return numba.typeof(value), value


def _is_function(value: Any) -> bool:
    return isinstance(value, FunctionType) and is_followed(value)


def _is_constant(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_constant, value))
    return isinstance(value, int | float | np.number | np.bool_ | str | None)


def _item_type(hint: Any) -> Any:
    if not hasattr(hint, "_fields"):
        return as_numba_type(hint)
    fields = [as_numba_type(each) for each in typing.get_type_hints(hint).values()]
    return types.BaseTuple.from_types(fields, hint)


ENV: Any = None  # each kernel is a copy of one of the next two functions, with these filled in
PLAYER: Any = None
THEIRS = False


def _play_seeds(
    env_values: Any, values: Any, copies: Any, seeds: Any, first: int, last: int
) -> Any:
    rng, env_rng = blank_dice(), blank_dice()
    results = []
    for run in range(first, last):
        for own, blank in copies:
            copy_into(own, blank)
        sow(rng, seeds[run], False)
        sow(env_rng, seeds[run], True)
        if THEIRS:
            np.random.seed(global_seed(seeds[run]))
            random.seed(global_seed(seeds[run]) ^ 1)
        env, player = new(ENV, env_values, env_rng), new(PLAYER, values, rng)
        env.run = run
        results.append(player.play(env))
        env.finish()
        release(player)
    return results


def _play_alone(values: Any) -> None:
    new(PLAYER, values, blank_dice()).play()


@functools.cache
def _kernel(function: Any, player: Any, env: Any, theirs: bool) -> Any:
    names = {"PLAYER": player, "ENV": env, "THEIRS": theirs}
    names |= {each.__name__: _compiled(each) for each in (copy_into, global_seed)}
    kernel = referring(function, names)
    # Numba names its cache files after the function, and watches only this file for edits. A name
    # for each kernel and each version of the code keeps stale code out.
    kernel.__qualname__ = f"kernel_{fingerprint(f'{VERSION} {player} {env}'.encode())}"
    options: Any = {"nogil": True, "no_cfunc_wrapper": True}
    try:
        return numba.njit(kernel, cache=not theirs, **options)
    except RuntimeError:  # nowhere to write a cache
        return numba.njit(kernel, **options)


class Program:
    """A player and its environment, compiled. One thread at a time may call it."""

    def __init__(self, player: Any, env: Any, seeds: list[int], theirs: bool) -> None:
        mine, world = Layout(player, player.rng, theirs), Layout(env, env.world.rng)
        own = [np.ravel(each, "K").view("u1") for each in mine.arrays]
        copies = tuple((each, each.copy()) for each in own or [np.empty(0, "u1")])
        self.player, self.env = player, env
        self.kernel = _kernel(_play_seeds, mine.kind, world.kind, theirs)
        self.arguments = world.values, mine.values, copies, np.array(seeds, np.int64)

    def compile(self) -> None:
        if (key := (self.kernel, len(self.arguments[2]))) not in _made:
            with warnings.catch_warnings(action="ignore", category=numba.NumbaWarning):
                _made[key] = self.kernel.compile(tuple(map(numba.typeof, (*self.arguments, 0, 0))))
        self.entry = _made[key]

    def __call__(self, rows: range) -> list[Any]:
        return self.entry(*self.arguments, rows.start, rows.stop)


def compiled_play(player: Any) -> Callable[[], None]:
    """The `play` of an object of ours that needs no environment and no random numbers."""
    layout = Layout(player, player.learner.rng)
    return functools.partial(_kernel(_play_alone, layout.kind, None, False), layout.values)
