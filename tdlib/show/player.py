"""An episode to watch: Gymnasium's own pictures, in a player that needs no kernel or network."""

import base64
import contextlib
import functools
import html
import io
import json
import os
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from string import Template
from typing import Any
from unittest.mock import patch

import numpy as np
from IPython.display import HTML
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from tdlib.engine import validation
from tdlib.policy import Array
from tdlib.show.grids import grid
from tdlib.show.language import tr

MOST_BYTES = 500_000  # of pictures. Past it, only some of the steps keep their own


class Player(HTML):
    def __repr__(self) -> str:
        return "An episode to watch in a notebook. Its .data is HTML for any page."


def play(env: Any, q: Any, *, seed: int = 0, max_steps: int = 500) -> Player:
    """The greedy agent of a table, a solution, or a function from observation to action values."""
    from tdlib.engine.episodes import acting, episode

    max_steps = validation.whole("max_steps", max_steps, 1, 2000)
    captions, pictures, total = [], list[str](), 0.0
    with acting(env, q, seed, greedy=True) as (world, choose), _painter(world.layers[-1]) as paint:
        steps = islice(episode(world, choose), max_steps + 1)
        for time, (action, reward, terminated, truncated) in enumerate(steps):
            total, image = total + reward, Image.fromarray(paint()).convert("RGBA")
            if time == 0:
                first = image.tobytes()
            pictures.append(_picture(image.size, image.tobytes(), first if time else None))
            facts = {tr("Action"): action, tr("Return"): f"{total:z.6g}"}
            words = [tr("Step {t}", t=time)]
            words += [f"{name} {value}" for name, value in facts.items() if value is not None]
            if terminated or truncated or time == max_steps:
                words.append(tr("terminal") if terminated else tr("out of time"))
            captions.append(" · ".join(words).replace(" -", " −"))
    return _player(pictures, captions)


def _player(pictures: list[str], captions: list[str]) -> Player:
    for stride in range(1, len(pictures) + 1):
        shown = [pictures[k - k % stride] for k in range(len(pictures) - 1)] + pictures[-1:]
        if sum(map(len, distinct := list(dict.fromkeys(shown)))) < MOST_BYTES:
            break
    film = {
        "pictures": distinct[1:], "order": list(map(distinct.index, shown)), "captions": captions,
        "delay": max(30, min(400, 8000 // len(shown))), "words": [tr("Play"), tr("Pause")],
    }  # fmt: skip
    fields = {
        "film": json.dumps(film, ensure_ascii=False), "first": distinct[0], "last": len(shown) - 1,
        "caption": captions[0], "ending": captions[-1], "play": tr("Play"), "step": tr("Step"),
    }  # fmt: skip
    page = Template(Path(__file__).with_name("player.html").read_text("utf-8"))
    return Player(page.substitute({k: html.escape(str(v)) for k, v in fields.items()}))


@functools.lru_cache(maxsize=16)  # an agent that circles shows the same few
def _picture(size: tuple[int, int], pixels: bytes, beneath: bytes | None) -> str:
    """As a data address. What is the same in the picture beneath is left transparent."""
    colors, file = np.frombuffer(pixels, np.uint32), io.BytesIO()
    if beneath:
        colors = colors * (colors != np.frombuffer(beneath, np.uint32))
    Image.frombytes("RGBA", size, colors.tobytes()).save(file, "webp", lossless=True, method=1)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"


@contextlib.contextmanager
def _painter(core: Any) -> Iterator[Callable[[], Array]]:
    """Draws with no window or sound, whatever the environment's render_mode."""
    if "rgb_array" not in core.metadata.get("render_modes", []):
        yield _map_painter(core)
        return
    import pygame

    core.render_mode, in_use = "rgb_array", pygame.display.get_init()  # `acting` puts it back
    try:
        with patch.dict(os.environ, SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy"):
            yield core.render
    finally:
        if not in_use:  # or a later window would be a dummy too
            pygame.quit()


def _map_painter(core: Any) -> Callable[[], Array]:
    if not getattr(getattr(core, "table", None), "grid", None):
        raise ValueError('env cannot be drawn: it has no map, and no "rgb_array" in render_modes')
    rows, columns = len(core.table.grid), len(core.table.grid[0])
    canvas = FigureCanvasAgg(Figure((5.8, min(5.8 * rows / columns, 5.8))))
    grid(core.table, ax=(ax := canvas.figure.add_subplot()))
    (agent,) = ax.plot([], [], "o", color="#D55E00", markersize=200 / max(rows, columns))
    canvas.draw()
    empty = canvas.copy_from_bbox(canvas.figure.bbox)

    def paint() -> Array:
        canvas.restore_region(empty)
        agent.set_data([core.state % columns], [core.state // columns])
        ax.draw_artist(agent)
        return np.asarray(canvas.buffer_rgba())

    return paint
