"""Scenes and labs as files that need no Python: HTML that plays, GIF and PNG."""

import base64
import html
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ImageOps

from physlib import checks
from physlib.view import poster
from physlib.view.flipbook import still_of
from physlib.view.layout import lay_out
from physlib.view.playable import Playable
from physlib.view.player import POSTER_SCALE, STYLESHEET, script
from physlib.view.precomputed import Precomputed

GIF_RATE = 25  # frames a second; GIF counts time in hundredths, so 30 and 60 cannot be stored
GIF_SECONDS = 120

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark }}
body {{ max-width: 960px; margin: 1em auto; padding: 0 .5em; font-family: system-ui, sans-serif }}
img {{ max-width: 100% }}
</style>
<noscript><p>This is a still picture, because scripts are off here. To make it play, press
<b>Trust HTML</b> above it in JupyterLab, or open the file in a web browser.</p></noscript>
<div data-physlib="{bundle}"><img src="data:image/png;base64,{poster}" alt="{title}"></div>
{player}
</html>
"""


def player_tags(entry: str) -> str:
    """The tags that bring each ``<div data-physlib="bundle">`` to life, by the script ``entry``."""
    return f'<style>{STYLESHEET}</style>\n<script type="module">{script(entry)}</script>'


def _cover_of(scene: Playable) -> Playable:
    return still_of(scene, scene.poster_time)[0]


def _save_page(scenes: Precomputed, path: Path) -> None:
    first = scenes.start().scenes[0]
    page = _PAGE.format(
        title=html.escape(first.description),
        poster=base64.b64encode(poster.png(_cover_of(first))).decode(),
        bundle=scenes.bundle(),
        player=player_tags("page.js"),
    )
    path.write_text(page, "utf-8")


def _save_gif(scene: Playable, path: Path) -> None:
    seconds = scene.duration / scene.speed
    if seconds > GIF_SECONDS:
        raise ValueError(
            f"the scene plays for {seconds:g} s, but a GIF may last {GIF_SECONDS} s at most: "
            "raise scene.speed, or save it as .html"
        )
    layout_of: Any = lru_cache(maxsize=1)(lay_out)  # only a flipbook has more than one
    times = np.linspace(scene.start, scene.end, round(seconds * GIF_RATE) + 1)
    stills = (still_of(scene, now) for now in times)
    frames = [poster.picture(s, now, layout_of(s)).quantize(method=2) for s, now in stills]
    # A readout that grows can wrap onto one more line, and a GIF has one size.
    size = max(frame.size for frame in frames)
    frames = [
        f if f.size == size else ImageOps.pad(f, size, color="white", centering=(0, 0))
        for f in frames
    ]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=1000 // GIF_RATE, loop=0)


def save(path: Path, scene: Callable[[], Playable], settings: Callable[[], Precomputed]) -> Path:
    """Write the kind of file that the path's ending names. A page has all the ``settings``."""
    kind = checks.one_of(
        f"the ending of {path.name}", path.suffix.lower(), (".html", ".gif", ".png")
    )
    if not path.parent.is_dir():
        raise FileNotFoundError(f"there is no folder {path.parent} to save {path.name} in")
    if kind == ".html":
        _save_page(settings(), path)
    elif kind == ".gif":
        _save_gif(scene(), path)
    else:
        path.write_bytes(poster.png(_cover_of(scene()), POSTER_SCALE))
    return path
