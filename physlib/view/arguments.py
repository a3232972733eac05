"""What a user hands to a mark, as arrays with a row a frame. A wrong shape is refused by name."""

import math
from typing import Any

import numpy as np

from physlib import checks
from physlib.view import style
from physlib.view.marks import MAX_SAMPLES, checked_time, thinned


def wrong_shape(name: str, shape: tuple[int, ...], allowed: str) -> ValueError:
    return ValueError(f"{name} has shape {shape}, but {allowed}")


def numbers(name: str, value: Any) -> np.ndarray:
    """A float array of any shape. It may hold NaN, and may be the caller's own."""
    try:
        if value is not None:
            return np.asarray(value, dtype=None if getattr(value, "dtype", "") == "f4" else float)
    except (TypeError, ValueError):
        pass
    raise checks.refuse(name, value, "", "made of numbers, in rows of equal length")


def points(name: str, value: Any, dimensions: int) -> np.ndarray:
    """An array whose last axis is (x, y) or (x, y, z). An empty list is no points."""
    array = numbers(name, value)
    if array.shape[-1:] == (dimensions,):
        return array
    if array.size == 0:
        return array.reshape(*array.shape, dimensions)
    axes = ", ".join("xyz"[:dimensions])
    swapped = array.ndim == 2 and len(array) == dimensions
    hint = f": write np.column_stack([{axes}])" if swapped else ""
    raise wrong_shape(name, array.shape, f"its last axis must be ({axes}){hint}")


def pair(names: tuple[str, str], first: Any, second: Any, dimensions: int) -> list[np.ndarray]:
    """Two arrays of points, of one shape. Either may serve for all frames, or for all things."""
    a, b = points(names[0], first, dimensions), points(names[1], second, dimensions)
    try:
        return [a, b] if a.shape == b.shape else list(np.broadcast_arrays(a, b))
    except ValueError:
        allowed = f"{names[0]} has {a.shape}: they must match, or one must be a single point"
        raise wrong_shape(names[1], b.shape, allowed) from None


class Things:
    """The things that one call draws: their ``points`` (frames, things, ...) and their ``time``.

    One thing takes up the last ``axes`` of the array: one for a point, and two for a line.
    Of a long run it keeps ``most`` frames, and the same ones of all else that it is asked about.
    """

    def __init__(
        self, name: str, array: np.ndarray, time: Any, axes: int = 1, most: int = MAX_SAMPLES
    ) -> None:
        self.name, self.shape = name, array.shape
        if time is None:
            array = array[None].copy()  # the caller's engine may go on to change its own
        elif array.ndim == axes:  # it stays where it is, though its looks may change
            time = checked_time(time)
            array = np.broadcast_to(array, (len(time), *array.shape))
        else:
            time = checked_time(time, name, array.shape)
        self.frames, self.things = len(array), array.shape[1:-axes]
        self.count = math.prod(self.things)
        self.keep = thinned(self.frames, most=most)
        self.time = None if time is None else time[self.keep]
        kept = array[self.keep]
        self.points = kept.reshape(len(kept), self.count, *array.shape[-axes:])

    @property
    def times(self) -> np.ndarray:
        """For a cloud or a mesh, which have a time even if they stand still."""
        return np.zeros(1) if self.time is None else self.time

    def each(self, name: str, array: np.ndarray, one: tuple[int, ...] = ()) -> np.ndarray:
        """(1 or frames, 1 or things, *one), from a value for all, for each, or for each frame."""
        frames, count = self.frames, self.count
        if array.shape == one:
            return array[None, None].copy()
        if array.size == count == 0:
            return array.reshape(1, 0, *one)
        given = array.shape[: array.ndim - len(one)]
        if array.shape == given + one:
            if given in ((count,), (1, count), self.things, (1,), (1, 1)):
                return array.reshape(1, -1, *one).copy()
            if given in ((frames, count), (frames, *self.things), (frames, 1)):
                rows = array[self.keep]
                rows = rows.reshape(len(rows), -1, *one)
                return rows[:1] if (rows == rows[0]).all() else rows
        ways = [f"{one or 'one value'} for all"]
        ways += [f"{(count, *one)} for each"] * bool(self.things)
        ways += [f"{(frames, *self.things, *one)} for each frame"] * (self.time is not None)
        allowed = f"{self.name} has {self.shape}, so it must be {', or '.join(ways)}"
        raise wrong_shape(name, array.shape, allowed)

    def sizes(self, name: str, value: Any, one: tuple[int, ...] = ()) -> np.ndarray:
        """As ``each``, for lengths."""
        sizes = self.each(name, numbers(name, value), one)
        if (sizes < 0).any():
            raise checks.refuse(name, value, "", "0 or more")
        return sizes

    def spread(self, rows: np.ndarray) -> np.ndarray:
        """What ``each`` gave, with a column for every thing."""
        return rows if rows.shape[1] == self.count else rows.repeat(self.count, axis=1)

    def colors(self, name: str, value: Any) -> tuple[list[str], np.ndarray]:
        """The distinct colours, and which of them each thing has: (1 or frames, things)."""
        if isinstance(value, str):
            return [style.checked(name, value)], np.zeros((1, self.count), np.uint16)
        given = np.array(value, dtype=object)
        if not all(isinstance(color, str) for color in given.flat):
            raise checks.refuse(name, value, "", "a colour's name or '#rrggbb', or a list of them")
        given = self.each(name, given)
        distinct: dict[str, int] = {}
        picks = [distinct.setdefault(color, len(distinct)) for color in given.ravel().tolist()]
        checks.count(f"the number of different values of {name}", len(distinct), 65535, least=0)
        palette = [style.checked(name, str(color)) for color in distinct]
        return palette, self.spread(np.array(picks, np.uint16).reshape(given.shape))
