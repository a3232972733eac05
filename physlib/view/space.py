"""A 3D panel's camera, for the poster. ``browser/space.js`` is the same, and can be turned.

Points come centred on the panel's box, in units of half its diagonal. Each 3D mark is flattened
to a 2D one, which is then drawn as usual.
"""

import math
from dataclasses import replace
from typing import Any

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


def project(points: np.ndarray, camera: dict[str, Any], aspect: float) -> tuple[Any, Any]:
    """Fractions of the panel, and how many panel widths one unit is at each point's depth."""
    turn, tilt = camera["azimuth"], camera["elevation"]
    right = np.array([-math.sin(turn), math.cos(turn), 0])
    back = np.array(
        [math.cos(turn) * math.cos(tilt), math.sin(turn) * math.cos(tilt), math.sin(tilt)]
    )
    depth = DISTANCE - points @ back
    scale = camera["zoom"] * DISTANCE / np.where(depth > 0.2, depth, np.nan) / max(aspect, 1)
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
    if "radii" in arrays:
        arrays["radii"] = arrays["radii"] * scale[order]
    if mark.look.get("lit"):
        normal = np.cross(solid[:, 1] - solid[:, 0], solid[:, 2] - solid[:, 0])
        facing = np.abs(normal @ LIGHT) / (np.linalg.norm(normal, axis=1) + 1e-30)
        arrays["shadow"] = 0.6 * (1 - facing[order])
    return replace(mark, points=points[None, order], time=None, arrays=arrays)
