"""The parts of a moving figure. Their kinds and fields are those of the functions in draw.js."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

import tdlib
from tdlib import show
from tdlib.policy import Array
from tdlib.show import tr
from tdlib.show.plots import styles

Fields = dict[str, Any]
BLUE, ORANGE = show.COLORS["sarsa"], show.COLORS["q_learning"]


class Layer:
    """`fixed` holds for every frame. A field that a frame leaves out keeps its last value."""

    def __init__(
        self, kind: str, frames: Sequence[Fields], table: Any = None, **fixed: Any
    ) -> None:
        self.frames, self.table, self.fixed = frames, table, {"kind": kind, **fixed}

    def at(self, index: int) -> Fields:
        frames = [self.fixed, *self.frames[: index + 1]]
        return {key: value for frame in frames for key, value in frame.items()}

    def packed(self) -> Fields:
        shown, changes = Fields(), list[Fields]()
        for frame in map(_plain, self.frames):
            changes.append({k: v for k, v in frame.items() if k not in shown or shown[k] != v})
            shown |= frame
        return _plain(self.fixed) | {"frames": changes}


def _plain(value: Any) -> Any:
    """For JSON, with no more digits than a drawing can show."""
    if isinstance(value, np.ndarray):
        return (value.round(4) if value.dtype.kind == "f" else value).tolist()
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | range):
        return list(map(_plain, value))
    if isinstance(value, float):
        return round(float(value), 4)
    return value.item() if isinstance(value, np.generic) else value


def of(method: str) -> Fields:
    return {"title": show.name(method), "colour": show.COLORS[method]}


def moment(episode: int, step: int) -> str:
    return tr("Episode {k}, step {t}", k=episode, t=step)


def grid(table: tdlib.Table, frames: Sequence[Fields], **fixed: Any) -> Layer:
    return Layer("grid", frames, table, rows=table.grid, **fixed)


def arrows(table: tdlib.Table, q: Array) -> Fields:
    best = (q == q.max(axis=1, keepdims=True)).tolist()
    actions = [[a for a, is_best in enumerate(row) if is_best] for row in best]
    return {
        "best": [each if live else None for each, live in zip(actions, table.live, strict=True)]
    }


def values(v: Array) -> Fields:
    """Values from 0 to 1, shaded and written. Those that are still 0 stay blank."""
    return {"shades": v, "texts": [show.number(each, 2) if each else None for each in v]}


def curves(
    series: Mapping[Any, Array], x: Any, frames: Sequence[Fields], *, named: bool = True,
    **fixed: Any,
) -> Layer:  # fmt: skip
    """A series is one curve, or one for each seed: then their mean is drawn, with its 95% band."""
    x, lines = np.asarray(x), list[Fields]()
    few = slice(None, None, max(len(x) // 200, 1))
    for side, (key, style) in enumerate(styles(series).items()):
        line = {"x": x[few], "mean": series[key][few], "side": side % 2}
        if series[key].ndim == 2:
            mean, low, high, _ = tdlib.mean(series[key][:, few])
            line |= {"mean": mean, "low": low, "high": high}
        lines.append(line | {"name": style["label"] if named else "", "colour": style["color"]})
        if style["color"] not in show.COLORS.values():
            lines[-1]["colour"] = [BLUE, ORANGE][side % 2]  # the neutral ones vanish in the dark
    return Layer("curves", frames, series=lines, **{"xs": [0, x[-1]], "height": 190} | fixed)


def limit(name: str, value: float) -> list[Fields]:
    return [{"name": name, "value": value, "side": "exploring"}]


def shape(kind: str, *points: Any, role: str = "", text: str = "") -> list[Any]:
    """Of a sketch: an "area", "line", "dot" or "text". Its role is "ink", "faint" or none."""
    return [kind, points, role, text]


def text(x: float, y: float, words: str, role: str = "") -> list[Any]:
    return shape("text", (x, y), role=role, text=words)
