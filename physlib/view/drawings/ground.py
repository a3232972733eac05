"""Terrain, for any kind of simulation."""

import numpy as np

from physlib.geometry import Placed
from physlib.rotations import matrices
from physlib.view.panel import Panel
from physlib.view.surfaces import surface_of

GROUND = "#b5c79c"


def terrain(panel: Panel, placed: Placed, color: str = GROUND, *, label: str = "") -> None:
    """A terrain that stands still: filled ground on a stage, and a lit surface in a space."""
    vertices, rows = surface_of(placed.shape)
    points = vertices @ matrices(placed.rotation).T + np.array(placed.position)
    one_group = np.zeros(len(rows), int)
    panel.mesh(points, rows[:, :3], colors=color, groups=one_group, flags=rows[:, 3], label=label)
