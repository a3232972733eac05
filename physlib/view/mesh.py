"""Meshes: triangles painted pixel by pixel, nearest on top. ``browser/mesh.js`` is the twin.

A mark's ``points`` are its vertices in each frame. Or, if it has ``rotations``, they are the
positions of rigid parts, and each vertex is an offset from the part that owns it.
A triangle's row holds its three vertices, its group, and its flags. A group has one tint a frame.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from physlib import checks
from physlib.compiling import kernel
from physlib.rotations import matrices
from physlib.view import space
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


def rows_of(triangles: Any, groups: Any, flags: Any, vertices: int) -> np.ndarray:
    """A mark's rows of triangles. Without ``groups``, each triangle is a group of its own."""
    triangles = np.reshape(triangles, (-1, 3))
    for end in triangles.min(), triangles.max():
        checks.count("an index in triangles", end, vertices - 1, least=0)
    groups = np.arange(len(triangles)) if groups is None else groups
    return np.column_stack([triangles, groups, np.broadcast_to(flags, len(groups))])


def mark_of(
    points: Any, time: Any, rows: Any, colors: Any, tints: Any, parts: Parts | None, label: str
) -> Mark:
    colors, tints = [colors] if isinstance(colors, str) else list(colors), np.atleast_2d(tints)
    checks.count("the largest of tints", tints.max(), len(colors) - 1, least=-1)
    keep = thinned(len(points), most=max(2, MAX_POINTS // points.shape[1]))
    tints = tints[:1] if (tints == tints[0]).all() else tints[keep]
    arrays = {
        "triangles": rows,
        "tints": np.broadcast_to(tints, (len(tints), rows[:, 3].max() + 1)).astype(np.uint16),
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


def paint(pixels: np.ndarray, marks: list[Mark], now: float, camera: Any) -> None:
    """Paint meshes onto a panel's pixels (rows, columns, RGBA)."""
    height, width = pixels.shape[:2]
    fine = pixels[..., :3].repeat(FINER, axis=0).repeat(FINER, axis=1).astype(np.float32)
    nearest = np.zeros(fine.shape[:2])
    for mark in marks:
        _paint_mark(fine, nearest, mark, now, camera)
    blocks = (fine[i::FINER, j::FINER] for i in range(FINER) for j in range(FINER))
    pixels[:height, :width, :3] = sum(blocks) / FINER**2 + 0.5
