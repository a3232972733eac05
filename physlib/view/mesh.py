"""Meshes: triangles painted pixel by pixel, nearest on top. ``browser/mesh.js`` is the twin.

A mark's ``points`` are its vertices in each frame. Or, if it has ``rotations``, they are the
positions of rigid parts, and each vertex is an offset from the part that owns it.
A triangle's row holds its three vertices, its group, and its flags. A group has one tint a frame.
"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np

from physlib import checks
from physlib.compiling import kernel
from physlib.rotations import matrices
from physlib.view import outlines, space, style
from physlib.view.arguments import Things, numbers, wrong_shape
from physlib.view.marks import Mark, frame_at, thinned
from physlib.view.style import as_rgb

HIDDEN = 65535  # as a tint
# A triangle's flags. 1, 2 and 4 outline the side opposite its first, second or third corner.
DARKER = 8
FINER = 2  # pixels are painted this much finer, and averaged, to smooth the edges
SHADOW = 0.16
MAX_POINTS = 4_000_000  # in all frames together. Past this, frames are left out.


class Parts(NamedTuple):
    """Rigid parts: ``rotations`` (frames, parts, 2 or 4), and each vertex's offset and owner."""

    rotations: np.ndarray
    offsets: np.ndarray
    owners: np.ndarray


def _indices(name: str, value: Any, least: int, most: int) -> np.ndarray:
    array = np.asarray(value) if isinstance(value, np.ndarray) else numbers(name, value)
    if array.dtype.kind not in "iub" and (numbers(name, array) % 1 != 0).any():
        raise checks.refuse(name, value, "", "made of whole numbers")
    for end in (array.min(), array.max()) if array.size else ():
        checks.count(f"an index in {name}", int(end), most, least)
    return array.astype(int, copy=False)


def rows_of(triangles: np.ndarray, groups: Any, flags: Any, vertices: int) -> np.ndarray:
    """A mark's rows of triangles. Without ``groups``, each triangle is a group of its own."""
    if triangles.shape[-1:] != (3,):
        raise wrong_shape("triangles", triangles.shape, "each row must be three indices of points")
    corners = _indices("triangles", triangles, 0, 2**31).reshape(-1, 3)
    if corners.max() >= vertices:
        allowed = f"below {vertices}, the number of points in a frame"
        raise checks.refuse("an index in triangles", corners.max(), "", allowed)
    rows = np.empty((len(corners), 5), int)
    rows[:, :3] = corners
    groups = np.arange(len(rows)) if groups is None else groups
    for column, name, value, most in (3, "groups", groups, 2**24), (4, "flags", flags, 15):
        values = _indices(name, value, 0, most)
        if values.shape not in ((), (1,), (len(rows),)):
            raise wrong_shape(name, values.shape, f"there are {len(rows)} triangles")
        rows[:, column] = values
    return rows


def mark_of(
    things: Things, rows: np.ndarray, colors: Any, tints: Any, parts: Parts | None, label: str
) -> Mark:
    """A mesh whose vertices, or whose parts' positions, are ``things``."""
    colors = [style.checked("colors", color) for color in style.listed("colors", colors)]
    given, groups = _indices("tints", tints, -1, len(colors) - 1), int(rows[:, 3].max()) + 1
    tints = np.atleast_2d(given)
    if tints.ndim > 2 or len(tints) not in (1, things.frames) or tints.shape[1] not in (1, groups):
        allowed = f"it must be one number, ({groups},) or ({things.frames}, {groups})"
        raise wrong_shape("tints", given.shape, allowed)
    tints = tints[:1] if (tints == tints[0]).all() else tints[things.keep]
    if parts:
        wanted = things.frames, things.count, 2 * things.shape[-1] - 2
        if np.shape(parts.rotations) != wanted:
            allowed = f"it must be {wanted}: each one (cos, sin), or in a space a quaternion"
            raise wrong_shape("rotations", np.shape(parts.rotations), allowed)
        parts = parts._replace(rotations=parts.rotations[things.keep])
    tints = np.broadcast_to(tints, (len(tints), groups))
    return _mark(things.points, things.times, rows, colors, tints, parts, label)


def _mark(
    points: Any, time: Any, rows: Any, colors: Any, tints: Any, parts: Parts | None, label: str
) -> Mark:
    keep = thinned(len(points), most=max(2, MAX_POINTS // points.shape[1]))
    arrays = {
        "triangles": rows,
        "tints": (tints if len(tints) == 1 else tints[keep]).astype(np.uint16),
        "colors": np.array([[as_rgb(name, dark) for name in colors] for dark in (False, True)]),
    }
    if parts:
        arrays |= parts._replace(rotations=parts.rotations[keep])._asdict()
    look = {
        "color": colors[0],
        "dash": (),
        "closed": bool(parts),
        "darkest": 0.5 if parts else 0.75,
    }
    return Mark("mesh", points[keep], time[keep], look, label, arrays)


def _quaternions(boxes: Things, angle: np.ndarray) -> np.ndarray:
    """From angles about z, axes times angles, or quaternions. One for each box is an angle."""
    plain = angle.shape in ((), boxes.things, (boxes.frames, *boxes.things))
    if plain or angle.shape[-1] not in (3, 4):
        return outlines.quaternions(boxes.each("angle", angle)[..., None] * (0, 0, 1))
    turns = boxes.each("angle", angle, angle.shape[-1:])
    if angle.shape[-1] == 3:
        return outlines.quaternions(turns)
    length = np.linalg.norm(turns, axis=-1, keepdims=True)
    if (length == 0).any():
        raise checks.refuse("angle", angle, "", "a quaternion of length 1")
    return turns / length


@functools.lru_cache(maxsize=8)
def _rows_of_boxes(count: int) -> np.ndarray:
    triangles = outlines.CUBE_TRIANGLES + 24 * np.arange(count)[:, None, None]
    groups, flags = np.arange(count).repeat(12), np.tile(outlines.CUBE_FLAGS, count)
    return rows_of(triangles, groups, flags, 24 * count)


def of_boxes(
    boxes: Things, size: np.ndarray, angle: np.ndarray, colors: Any, tints: Any, label: str
) -> Mark:
    """Boxes in a space, each a rigid part unless their sizes change."""
    rotations = np.broadcast_to(_quaternions(boxes, angle), (*boxes.points.shape[:2], 4))
    offsets = outlines.CUBE * boxes.spread(size)[:, :, None]
    points, parts = boxes.points, None
    if len(size) == 1:
        parts = Parts(rotations, offsets.reshape(-1, 3), np.arange(boxes.count).repeat(24))
    else:
        turned = offsets @ matrices(rotations).swapaxes(-1, -2)
        points = (points[:, :, None] + turned).reshape(len(points), -1, 3)
    return _mark(points, boxes.times, _rows_of_boxes(boxes.count), colors, tints, parts, label)


def vertices_at(mark: Mark, frame: int) -> np.ndarray:
    arrays = mark.arrays
    if "rotations" not in arrays:
        return mark.points[frame].astype(float)
    owners = arrays["owners"].astype(int)
    turns = matrices(arrays["rotations"][frame])[owners]
    turned = np.einsum("vij,vj->vi", turns, arrays["offsets"])
    return mark.points[frame, owners] + turned * mark.look["per_unit"]


def brightness(vertices: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """At each vertex, from the mean normal of its triangles. Shared vertices look smooth."""
    a, b, c = vertices[corners.T]
    normals = np.zeros_like(vertices)
    np.add.at(normals, corners, np.cross(b - a, c - a)[:, None])
    return 0.55 + 0.45 * np.abs(normals @ space.LIGHT) / (np.linalg.norm(normals, axis=1) + 1e-30)


@kernel
def _paint_triangles(
    pixels: Any, nearest: Any, spots: Any, flags: Any, colors: Any, darkest: float
) -> None:
    """``spots`` is (triangles, 3 corners, x y nearness brightness), in pixels."""
    height, width = nearest.shape
    sides, shares = np.empty(3), np.empty(3)
    for t in range(len(spots)):
        x, y = spots[t, :, 0], spots[t, :, 1]
        area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
        if not abs(area) > 1e-9:
            continue
        for k in range(3):
            sides[k] = math.hypot(x[k - 1] - x[k - 2], y[k - 1] - y[k - 2])
        for row in range(int(max(0, y.min())), int(min(height, y.max() + 1))):
            for column in range(int(max(0, x.min())), int(min(width, x.max() + 1))):
                near = light = 0.0
                for k in range(3):
                    across, down = column + 0.5 - x[k - 2], row + 0.5 - y[k - 2]
                    shares[k] = (
                        (x[k - 1] - x[k - 2]) * down - (y[k - 1] - y[k - 2]) * across
                    ) / area
                    near = near + shares[k] * spots[t, k, 2]
                    light = light + shares[k] * spots[t, k, 3]
                is_behind = near < 0.9999999 * nearest[row, column]  # a tie goes to the later
                if min(shares[0], shares[1], shares[2]) < -1e-9 or is_behind:
                    continue
                ink = 1.0
                for k in range(3):
                    if flags[t] >> k & 1:
                        ink = min(ink, max(darkest, shares[k] * abs(area) / sides[k] / FINER))
                nearest[row, column] = near
                for channel in range(3):
                    pixels[row, column, channel] = 255 * colors[t, channel] * light * ink


def _paint_mark(pixels: Any, nearest: Any, mark: Mark, now: float, camera: Any) -> None:
    frame, arrays = frame_at(mark.time, now), mark.arrays
    height, width = nearest.shape
    rows = arrays["triangles"].astype(int)
    tints = arrays["tints"][min(frame, len(arrays["tints"]) - 1), rows[:, 3]]
    rows, tints = rows[tints != HIDDEN], tints[tints != HIDDEN]
    corners, flags = rows[:, :3], rows[:, 4]
    vertices = vertices_at(mark, frame)
    ones = np.ones(len(vertices))
    colors = arrays["colors"][0, tints] * np.where(flags & DARKER, 0.72, 1.0)[:, None]

    def spots(points: np.ndarray, light: np.ndarray) -> np.ndarray:
        flat, near = space.project(points, camera, width / height) if camera else (points, ones)
        return np.column_stack([flat * (width, -height) + (0, height), near, light])[corners]

    if camera and mark.look["floor"] is not None:
        fallen = vertices.copy()
        fallen[:, 2] = mark.look["floor"]
        shaded = np.zeros_like(nearest)
        _paint_triangles(np.empty_like(pixels), shaded, spots(fallen, ones), 0 * flags, colors, 1.0)
        pixels[(shaded > 0) & (nearest == 0)] *= 1 - SHADOW
        nearest[(shaded > 0) & (nearest == 0)] = 1e-30
    light = brightness(vertices, corners) if camera else ones
    _paint_triangles(
        pixels, nearest, spots(vertices, light), flags.copy(), colors, mark.look["darkest"]
    )


def paint(pixels: np.ndarray, marks: list[Mark], now: float, camera: Any) -> np.ndarray:
    """Paint meshes onto a panel's pixels (rows, columns, RGBA). Returns each pixel's nearness."""
    height, width = pixels.shape[:2]
    fine = pixels[..., :3].repeat(FINER, axis=0).repeat(FINER, axis=1).astype(np.float32)
    nearest = np.zeros(fine.shape[:2])
    for mark in marks:
        _paint_mark(fine, nearest, mark, now, camera)
    blocks = (fine[i::FINER, j::FINER] for i in range(FINER) for j in range(FINER))
    pixels[:height, :width, :3] = sum(blocks) / FINER**2 + 0.5
    return nearest[::FINER, ::FINER].copy()
