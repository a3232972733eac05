"""The corners of springs, circles and boxes. Leading axes, such as (frames, things), are kept."""

import functools

import numpy as np

RECTANGLE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
# A unit cube's faces, each anticlockwise from outside. They share no corner, so each is lit evenly.
CUBE = np.array(
    [
        np.roll(np.column_stack([RECTANGLE[::side], np.full(4, side / 2)]), axis, axis=1)
        for axis in range(3)
        for side in (-1, 1)
    ]
).reshape(24, 3)
# Two triangles a face: their corners, and the flags that outline the face but not its diagonal.
CUBE_TRIANGLES = np.array([(k, k + n, k + n + 1) for k in range(0, 24, 4) for n in (1, 2)])
CUBE_FLAGS = np.tile([1 + 4, 1 + 2], 6)


@functools.cache
def ring(corners: int, dimensions: int) -> np.ndarray:
    """A circle of radius 1, level if it is in a space."""
    turn = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    return np.column_stack([np.cos(turn), np.sin(turn), 0 * turn])[:, :dimensions]


@functools.cache
def _coil(turns: int, dimensions: int) -> np.ndarray:
    """A spring from 0 to 1 along x, of radius 1, with straight ends: a zigzag or a helix."""
    if dimensions == 2:
        wound = np.tile([[1.0], [-1.0]], (turns, 1))
    else:
        wound = np.tile(ring(12, 2), (turns, 1))
    along = np.r_[0, np.linspace(0.12, 0.84, len(wound) + 2), 1]
    return np.column_stack([along, np.pad(wound, ((2, 2), (0, 0)))])


def spring(start: np.ndarray, end: np.ndarray, radius: np.ndarray, turns: int) -> np.ndarray:
    """(..., corners, dimensions), for springs between ``start`` and ``end``."""
    span = end - start
    heading = np.arctan2(span[..., 1], span[..., 0])
    axes = np.zeros((*span.shape, span.shape[-1]))  # rows: along it, and then across it
    axes[..., 0, :] = span
    axes[..., 1, 0], axes[..., 1, 1] = -radius * np.sin(heading), radius * np.cos(heading)
    if span.shape[-1] == 3:
        length = np.linalg.norm(span, axis=-1, keepdims=True)
        axes[..., 2, :] = np.cross(span, axes[..., 1, :]) / np.maximum(length, 1e-300)
    return start[..., None, :] + _coil(turns, span.shape[-1]) @ axes


def rectangle(center: np.ndarray, size: np.ndarray, angle: np.ndarray) -> np.ndarray:
    """(..., 4 corners, 2), for boxes in the plane that are turned anticlockwise by ``angle``."""
    offsets = (RECTANGLE * size[..., None, :]).view(complex)
    return center[..., None, :] + (offsets * np.exp(1j * angle)[..., None, None]).view(float)


def quaternions(turn: np.ndarray) -> np.ndarray:
    """(w, x, y, z) = (cos θ/2, axis sin θ/2), for each ``turn``: an axis times an angle θ."""
    angle = np.linalg.norm(turn, axis=-1, keepdims=True)
    return np.concatenate([np.cos(angle / 2), turn / 2 * np.sinc(angle / (2 * np.pi))], axis=-1)
