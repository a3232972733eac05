"""A recording with a whole scene on each page, so that anything can come, go or change."""

from typing import Any

import numpy as np

from physlib.view.marks import frame_at
from physlib.view.playable import Playable


class Flipbook:
    """Each of ``pages`` is a still of its own ``poster_time``, and is shown from its ``times`` (s).

    In all else it is the page numbered ``poster``.
    """

    def __init__(self, pages: list[Playable], times: np.ndarray, poster: int) -> None:
        self.pages, self.times, self.cover = pages, times, pages[poster]
        self.description, self.speed, self.once = self.cover.description, 1.0, False
        self.rows, self.readouts, self.notes = (
            self.cover.rows,
            self.cover.readouts,
            self.cover.notes,
        )
        self.handles: dict[str, Any] = {}
        self.panels = self.cover.panels
        self.start, self.poster_time = 0.0, float(times[poster])
        self.duration = self.end = self.last_frame = float(times[-1])


def still_of(scene: Playable, now: float) -> tuple[Playable, float]:
    """The scene to draw for a time (s), and the time to draw it at."""
    if not isinstance(scene, Flipbook):
        return scene, now
    page = scene.pages[frame_at(scene.times, now)]
    return page, page.poster_time
