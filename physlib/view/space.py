"""A 3D panel's camera, for the poster. ``browser/space.js`` is the same, and can be turned.

Points come centred on the panel's box, in units of half its diagonal. Each 3D mark is flattened
to a 2D one, which is then drawn as usual. A point's *nearness* is how many panel widths one unit
covers there: the lens over the depth. Meshes and clouds note it for each pixel that they paint,
and so hide the dots behind them.
"""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from physlib.view.marks import Mark, frame_at

DISTANCE = 3.5  # from the eye to the middle of the box
LIGHT = np.array([0.36, -0.48, 0.8])


def camera_for(spans: np.ndarray, azimuth: float, elevation: float) -> dict[str, float]:
    """A camera whose zoom fits a box of these sides into the panel's height, however it turns."""
    across, tall = np.array([math.hypot(*spans[:2]), spans[2]]) / np.linalg.norm(spans)
    seen = tall * math.cos(elevation) + across * abs(math.sin(elevation))
    zoom = 0.43 / max(seen, 0.55 * across)
    return {"azimuth": azimuth, "elevation": elevation, "zoom": zoom, "distance": DISTANCE}


def lens_of(camera: dict[str, Any], aspect: float) -> float:
    """The nearness at a depth of one unit."""
    return camera["zoom"] * DISTANCE / max(aspect, 1)


def project(points: np.ndarray, camera: dict[str, Any], aspect: float) -> tuple[Any, Any]:
    """Fractions of the panel, and each point's nearness."""
    turn, tilt = camera["azimuth"], camera["elevation"]
    right = np.array([-math.sin(turn), math.cos(turn), 0])
    back = np.array(
        [math.cos(turn) * math.cos(tilt), math.sin(turn) * math.cos(tilt), math.sin(tilt)]
    )
    depth = DISTANCE - points @ back
    scale = lens_of(camera, aspect) / np.where(depth > 0.2, depth, np.nan)
    flat = np.stack([points @ right, points @ np.cross(back, right) * aspect], axis=-1)
    return 0.5 + flat * scale[..., None], scale


def flattened(mark: Mark, now: float, camera: dict[str, Any], aspect: float) -> Mark:
    """The mark as the camera sees it now, with its far parts first."""
    if mark.kind == "path":
        return replace(mark, points=project(mark.points, camera, aspect)[0])
    frame = frame_at(mark.time, now)
    solid = mark.points[frame]
    points, scale = project(solid, camera, aspect)
    if mark.kind == "text":
        return replace(mark, points=points[None], time=None, look=mark.look_of(frame))
    order = np.argsort(scale.reshape(len(points), -1).mean(axis=1))
    arrays = {name: mark.row(name, frame)[None, order] for name in mark.arrays}
    if mark.look.get("lit"):
        normal = np.cross(solid[:, 1] - solid[:, 0], solid[:, 2] - solid[:, 0])
        facing = np.abs(normal @ LIGHT) / (np.linalg.norm(normal, axis=1) + 1e-30)
        arrays["shadow"] = 0.6 * (1 - facing[order])
    return replace(mark, points=points[None, order], time=None, arrays=arrays)


class Ball(NamedTuple):
    """A disc in a space: its place in fractions of the panel, and its radius in panel widths."""

    nearness: float
    center: np.ndarray
    radius: float
    look: dict[str, Any]


def balls(marks: list[Mark], now: float, camera: Any, width: float, height: float) -> list[Ball]:
    """The discs of all these marks, from far to near, on a panel of this many pixels."""
    found = []
    for mark in marks:
        frame = frame_at(mark.time, now)
        centers, nearness = project(mark.points[frame], camera, width / height)
        radii = np.full(len(centers), mark.look["size"] / width)
        if "radii" in mark.arrays:
            radii = mark.row("radii", frame) * nearness
        for k in np.flatnonzero(np.isfinite(centers.sum(axis=1) + radii)).tolist():
            found.append(Ball(nearness[k], centers[k], radii[k], mark.look_of(frame, k)))
    return sorted(found, key=lambda ball: ball.nearness)


def hidden(ball: Ball, nearest: np.ndarray, lens: float) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns round a ball in which something is nearer than its surface.

    Where the ball bulges towards the eye by h panel widths, its nearness is 1 / (1 − h / lens)
    times that of its centre.
    """
    height, width = nearest.shape
    x, y, radius = ball.center[0] * width, (1 - ball.center[1]) * height, ball.radius * width
    rows, columns = (
        np.arange(*np.clip([middle - radius - 2, middle + radius + 3], 0, most).astype(int))
        for middle, most in ((y, height), (x, width))
    )
    room = radius**2 - (rows[:, None] + 0.5 - y) ** 2 - (columns + 0.5 - x) ** 2
    bulge = np.sqrt(np.maximum(room, 0)) / width
    down, across = np.nonzero(nearest[np.ix_(rows, columns)] * (1 - bulge / lens) > ball.nearness)
    return rows[down], columns[across]
