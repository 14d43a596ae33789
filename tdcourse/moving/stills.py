"""One frame for paper, and for any reader without scripts."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.figure import Figure

from tdcourse.moving.layers import Fields, Layer
from tdlib import show
from tdlib.show.plots import legend


def svg(layers: Sequence[Layer], index: int, caption: str) -> str:
    frames = [layer.at(index) | {"table": layer.table} for layer in layers]
    heights = list(map(_inches, frames))
    figure = Figure((5.8, sum(heights) + 0.35), layout="constrained")
    cells = figure.add_gridspec(len(frames), height_ratios=heights)
    for row, frame in enumerate(frames):
        is_3d = frame["kind"] == "surface"
        ax = figure.add_subplot(cells[row], projection="3d" if is_3d else None)
        title = " · ".join(filter(None, [frame.get("title"), frame.get("note")]))
        KINDS[frame["kind"]](ax, frame)
        ax.set_title(title, y=None if is_3d else 1)  # or it measures every tick, even hidden ones
        if ax.get_legend_handles_labels()[1]:
            legend(ax)
    figure.supxlabel(caption, fontsize=11.5)
    figure.savefig(file := io.StringIO(), format="svg", metadata={"Date": None})
    return file.getvalue()


def _inches(frame: Fields) -> float:
    if frame["kind"] == "grid":
        return min(5.5 * len(frame["rows"]) / len(frame["rows"][0]), 2.7) + 0.35
    return frame["height"] / 75 + 0.3 if "height" in frame else 0.3 + 0.4 * len(frame["lines"])


def _grid(ax: Any, frame: Fields) -> None:
    table, colour, q = frame["table"], frame["colour"], None
    if "best" in frame:
        q = np.array([np.isin(range(table.actions), best or []) for best in frame["best"]], float)
    show.grid(table, q, ax=ax)
    if "shades" in frame:
        tints = LinearSegmentedColormap.from_list("", [to_rgba(colour, a) for a in (0, 0.45)])
        ax.collections[0].set(array=np.array(frame["shades"], float), cmap=tints, clim=(0, 1))
    width = len(table.grid[0])
    for state, words in enumerate(frame.get("texts", [])):
        ax.text(state % width, state // width + 0.1, words, ha="center", va="center", size=9.5)
    rows, columns = np.divmod(frame.get("route", []), width)
    ax.plot(columns, rows, c=colour, lw=5, alpha=0.45)
    if frame.get("agent") is not None:
        ax.plot(*divmod(frame["agent"], width)[::-1], "o", c=colour, ms=20, alpha=0.45)


def _axes(ax: Any, frame: Fields) -> None:
    for limit in frame.get("limits", []):
        ax.axhline(limit["value"], c="#444444", lw=1, ls=":", label=limit["name"])
    ax.set(ylim=frame["ys"], xlabel=frame.get("xlabel", ""))
    ax.grid(axis="y")


def _curves(ax: Any, frame: Fields) -> None:
    for line in frame["series"]:
        dashes = ["-", "--"][line["side"]]
        ax.plot(line["x"], line["mean"], dashes, c=line["colour"], label=line["name"])
        if "low" in line:
            ax.fill_between(line["x"], line["low"], line["high"], fc=line["colour"], alpha=0.2)
    if frame.get("cursor") is not None:
        ax.axvline(frame["cursor"], c="#999999", lw=1)
    ax.set_xlim(frame["xs"])
    _axes(ax, frame)


def _bars(ax: Any, frame: Fields) -> None:
    for i, (name, value) in enumerate(zip(frame["names"], frame["values"], strict=True)):
        bar = ax.bar(name, value, color=frame["colour"], alpha=1 if i == frame["marked"] else 0.45)
        if i == frame["marked"]:
            ax.bar_label(bar, [show.number(value, frame["digits"])])
    _axes(ax, frame)


def _sketch(ax: Any, frame: Fields) -> None:
    for kind, points, role, words in [*frame.get("ground", []), *frame["shapes"]]:
        colour = {"ink": frame["colour"], "faint": "#555555", "": "#222222"}[role]
        x, y = np.transpose(points)
        if kind == "text":
            ax.text(x[0], y[0], words, c=colour, ha="center", va="center")
        elif kind == "area":
            ax.fill(x, y, fc=colour, alpha=0.2)
        else:
            width = 1 if role == "faint" else 2.2
            ax.plot(x, y, "o" if kind == "dot" else "-", c=colour, ms=11, lw=width)
    ax.set(xlim=frame["xs"], ylim=frame["ys"])
    ax.set_axis_off()


def _surface(ax: Any, frame: Fields) -> None:
    heights, last = frame["heights"], len(frame["heights"]) - 1
    look = {"cmap": "YlGnBu", "edgecolor": "#00000030", "linewidth": 0.2, "rasterized": True}
    ax.computed_zorder = False
    ax.plot_surface(*np.indices(heights.shape)[::-1], heights, **look)
    ax.plot(*np.transpose(frame["trail"]), c=frame["colour"], marker="o", markevery=[-1], zorder=9)
    for axis, (name, *ends) in zip([ax.xaxis, ax.yaxis], frame["sides"], strict=True):
        axis.set_ticks([0, last], ends)
        axis.set_label_text(name)
    ax.view_init(elev=35, azim=-60)
    ax.set_box_aspect((4, 4, 2.4))


def _equation(ax: Any, frame: Fields) -> None:
    rows = [
        f"{name} {sign} " + " = ".join(filter(None, rest)) for name, sign, *rest in frame["lines"]
    ]
    ax.text(0.5, 0.5, "\n".join(rows), ha="center", va="center", size=10.5, linespacing=1.6)
    ax.set_axis_off()


KINDS = {
    "grid": _grid, "curves": _curves, "bars": _bars,
    "sketch": _sketch, "surface": _surface, "equation": _equation,
}  # fmt: skip
