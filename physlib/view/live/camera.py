"""What part of the world a live scene shows, and where in the world the pointer is."""

from typing import Any

import numpy as np

from physlib.view.drawings.particles import panel_for
from physlib.view.live.user import Aim
from physlib.view.panel import Panel
from physlib.view.scene import Scene

HEIGHT = 350  # of a stage, in pixels
WIDEST = 2.2  # a stage's width over its height, when it fills the picture
SLACK = 0.08, 0.3  # how far what is followed may stray, across and up, as fractions of the view


def with_room(limits: np.ndarray, aspect: float) -> np.ndarray:
    """Limits with room to lift things and to throw them, in about this shape if it is a stage."""
    limits = limits.copy()
    spans = np.ptp(limits, axis=1)
    limits[-1, 1] += max(0.2 * spans[-1], spans[:-1].max() / WIDEST - spans[-1])
    if len(limits) == 2:
        limits[0] += np.array([-0.5, 0.5]) * max(0, aspect * np.ptp(limits[1]) - spans[0])
    else:
        limits[:2] += np.outer(np.maximum(spans.max() - spans[:2], 0), [-0.5, 0.5])
    return limits


class Camera:
    """``limits`` is (low, high) for each axis (m)."""

    def __init__(self, limits: np.ndarray, night: bool) -> None:
        self.home = limits
        self.limits = limits
        self.night = night
        self.width = float(np.ptp(limits, axis=1).max())

    @property
    def middle(self) -> np.ndarray:
        return self.limits.mean(axis=1)

    def panel(self, scene: Scene) -> Panel:
        panel = panel_for(scene, [tuple(pair) for pair in self.limits], night=self.night)
        panel.height = HEIGHT
        return panel

    def follow(self, point: np.ndarray) -> None:
        """Move as little as keeps a point near the middle. In 3D the floor stays where it is."""
        slack = np.ptp(self.limits, axis=1) * (SLACK if len(point) == 2 else (*SLACK[:1] * 2, 1e9))
        offset = point - self.middle
        self.limits = self.limits + (offset - np.clip(offset, -slack, slack))[:, None]

    def aim_from(self, place: Any, lens: Any) -> Aim:
        """From a ``place`` in fractions of the panel, and in 3D the ``lens`` of ``live.js``.

        The lens is a 3 × 4 matrix. It takes (x, y, z, 1), in the panel's own units, to
        (u d, v d, d), where d is the depth and (u, v) is the place that the point is seen at.
        """
        spans = np.ptp(self.limits, axis=1)
        if len(spans) == 2:
            return Aim(self.limits[:, 0] + spans * place)
        matrix, shift = np.array(lens)[:, :3], np.array(lens)[:, 3]
        eye = self.middle + np.linalg.solve(matrix, -shift) * np.linalg.norm(spans) / 2
        direction = np.linalg.solve(matrix, [*place, 1])
        aim = Aim(eye, direction / np.linalg.norm(direction), matrix[2])
        return aim._replace(point=aim.level_with(self.middle))

    def aim_at(self, point: np.ndarray) -> Aim:
        """For a script, which knows its depth. In 3D it looks down from the front."""
        return Aim(point, None if len(point) == 2 else np.array([-0.36, 0.8, -0.48]))

    def pointer_of(self, aim: Aim) -> np.ndarray:
        """One point for the pointer. In 3D that is on the floor, if the floor is behind it."""
        if aim.direction is None or aim.facing is None or aim.direction[2] > -0.02:
            return aim.point
        along = (self.limits[2, 0] - aim.point[2]) / aim.direction[2]
        return aim.point + along * aim.direction
