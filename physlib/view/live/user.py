"""What the person at a live scene is doing: the keys, the pointer and the controls."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np


class Aim(NamedTuple):
    """Where the pointer is (m). In 3D it is a line of sight, through ``point`` along ``direction``.

    A mouse has no depth, so it moves things in a plane that faces the camera, along ``facing``.
    """

    point: np.ndarray
    direction: np.ndarray | None = None
    facing: np.ndarray | None = None

    def level_with(self, other: np.ndarray) -> np.ndarray:
        """Where the pointer is, if it is as far from the camera as another point."""
        if self.direction is None or self.facing is None:
            return self.point
        along = (other - self.point) @ self.facing / (self.direction @ self.facing)
        return self.point + along * self.direction

    def misses(self, points: np.ndarray) -> np.ndarray:
        """How far from the pointer each point looks (m)."""
        offsets = points - self.point
        if self.direction is not None:
            offsets = offsets - np.outer(offsets @ self.direction, self.direction)
        return np.linalg.norm(offsets, axis=1)

    def nearest(self, points: np.ndarray, within: Any) -> int | None:
        """The point under the pointer, give or take ``within`` (m). In 3D, the front one."""
        misses = self.misses(points)
        close = np.flatnonzero(misses <= within)
        if not len(close):
            return None
        depth = 0 if self.direction is None else points[close] @ self.direction
        return int(close[np.argmin(misses[close] + depth / 2)])


class User:
    """What ``each_step`` and ``step`` are handed. Each control's value is an attribute too.

    ``keys`` holds those that are down, such as "a", " " and "ArrowLeft". ``tapped`` holds those of
    them that went down in this step. ``pointer`` is where the mouse or finger last was (m), and
    ``pressed`` says whether it is down. ``clicked`` and ``released`` are true for the one step in
    which that changes. ``held`` is the rigid body that is being dragged, or None.
    """

    def __init__(self, pointer: np.ndarray, settings: Mapping[str, Any]) -> None:
        self.keys: frozenset[str] = frozenset()
        self.tapped: frozenset[str] = frozenset()
        self.pointer = pointer
        self.pressed = self.clicked = self.released = False
        self.held: Any = None
        vars(self).update(settings)

    def _take(self, keys: frozenset[str], pressed: bool) -> None:
        """Begin a step with these down."""
        self.tapped = keys - self.keys
        self.clicked = pressed and not self.pressed
        self.released = self.pressed and not pressed
        self.keys = keys
        self.pressed = pressed

    def __repr__(self) -> str:
        return f"User({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"
