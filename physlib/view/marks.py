"""The six things that a picture is made of, and the numbers shown under it.

The player and the poster each draw just these, so all else is written once, in ``panel``.
Every mark has its own times, so runs with different time steps share one picture.
"""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from physlib import checks

MAX_SAMPLES = 4000  # per mark: more than a screen can show, so longer runs are thinned


@dataclass
class Mark:
    """``points`` is (frames, ..., 2). With no ``time`` it has one frame, and stands still.

    path:  (samples, 2), drawn up to the present; the one kind whose samples form a line
    discs: (frames, discs, 2)
    lines: (frames, lines, corners, 2), open, closed, filled or with arrowheads
    text:  (frames, 2)
    cloud: (frames, points, 2), for more points than could be drawn as discs
    mesh:  (frames, points, 2), the corners of solid triangles

    In a space each point has three coordinates. ``arrays`` holds what else varies from point to
    point, such as the ``radii`` of discs: with a row for each frame, or one row for them all.
    Where things differ in ``color``, ``fill`` or ``outline``, an array such as ``fill_index`` picks
    each one's from the list ``look["fill_palette"]``. A text's words and colour may be lists, with
    an entry for each frame.
    """

    kind: str
    points: np.ndarray
    time: np.ndarray | None
    look: dict[str, Any] = field(default_factory=dict)
    label: str = ""
    arrays: dict[str, np.ndarray] = field(default_factory=dict)

    def row(self, name: str, frame: int) -> np.ndarray:
        """One of ``arrays``, in one frame."""
        return self.arrays[name][min(frame, len(self.arrays[name]) - 1)]

    def look_of(self, frame: int, thing: int = 0) -> dict[str, Any]:
        """The look of one disc, line or text in one frame."""
        look = dict(self.look)
        for name in "color", "fill", "outline", "words":
            if f"{name}_index" in self.arrays:
                look[name] = look[f"{name}_palette"][self.row(f"{name}_index", frame)[thing]]
            elif isinstance(look.get(name), list):
                look[name] = look[name][frame]
        return look


@dataclass
class Readout:
    """A named value under the picture: numbers, or indices into ``words``."""

    label: str
    values: np.ndarray
    time: np.ndarray | None
    unit: str
    digits: int
    words: list[str] | None

    def text(self, now: float) -> str:
        value = self.values[frame_at(self.time, now)]
        if self.words:
            return self.words[int(value)]
        if not math.isfinite(value):
            return "–"
        rounded = round(value, self.digits) + 0.0  # adding zero turns −0 into 0
        number = f"{rounded:.{self.digits}f}" if abs(value) < 1e7 else f"{value:.1e}"
        return with_unit(number, self.unit)


def with_unit(number: str, unit: str) -> str:
    """ "3 m/s", but "3°" and "3%"."""
    return number + unit if unit in ("", "°", "%") else f"{number} {unit}"


def frame_at(time: np.ndarray | None, now: float) -> int:
    """The last frame that has begun by ``now``."""
    return 0 if time is None else max(0, int(np.searchsorted(time, now + 1e-9, "right")) - 1)


def checked_time(time: Any, name: str = "", shape: tuple[int, ...] = ()) -> np.ndarray:
    """Rising times (s): one for each row of the argument ``name``, if its ``shape`` is given."""
    if np.isscalar(time):
        allowed = "a list, with the time of each frame. Leave it out for what stands still"
        raise checks.refuse("time", time, "", f"{allowed}, and name what follows, as in color=")
    time = checks.finite_array("time", time, "s", copy=False)
    if time.ndim != 1 or len(time) == 0:
        raise ValueError(f"time has shape {time.shape}, but it must list the time of each frame")
    if shape and shape[0] != len(time):
        raise ValueError(
            f"{name} has shape {shape}, which is {shape[0]} frames, but time has {len(time)}: "
            "its first axis must have a row for each time"
        )
    if not (time[0] >= 0 and (time[1:] >= time[:-1]).all()):
        raise checks.refuse("time", time, "s", "finite, from 0 or later, and never falling")
    return time


def thinned(
    count: int, values: np.ndarray | None = None, most: int = MAX_SAMPLES
) -> np.ndarray | slice:
    """Which samples to keep. Given ``values``, it keeps every peak and trough among them."""
    most = min(most, MAX_SAMPLES)
    if count <= most:
        return slice(None)
    if values is None:
        return np.append(np.arange(0, count - 1, math.ceil(count / most)), count - 1)
    size = math.ceil(2 * count / most)
    buckets = np.pad(values, (0, -count % size), mode="edge").reshape(-1, size)
    starts = np.arange(0, count, size)
    extremes = [starts + buckets.argmin(axis=1), starts + buckets.argmax(axis=1)]
    return np.unique(np.concatenate([[0, count - 1], *extremes]))
