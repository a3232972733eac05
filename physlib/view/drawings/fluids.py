"""A tank of fluid, with any rigid bodies in it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from physlib import checks, geometry
from physlib.fluid import Recording
from physlib.geometry.colliders import HalfSpace
from physlib.rigid.scenery import WIDE
from physlib.view import scales
from physlib.view.drawings import bodies
from physlib.view.drawings.particles import box_edges, panel_for
from physlib.view.panel import Panel
from physlib.view.scene import Scene
from physlib.view.style import WATER

UNITS = {"speed": "m/s", "pressure": "Pa"}


def panel(scene: Scene, size: Sequence[float] | np.ndarray, **more: Any) -> Panel:
    """A stage or a space that just holds a tank of this size."""
    room = 0.015 * max(size) if len(size) == 2 else 0.0
    made = panel_for(scene, [(-room, side + room) for side in size], **more)
    made.grid = False
    return made


def draw(
    panel: Panel, run: Recording, show: str | None = "speed", most: float | None = None
) -> None:
    """The walls, the bodies and the particles, coloured by "speed" or "pressure" up to ``most``."""
    dimensions = len(run.size)
    panel.polyline(
        box_edges(0 * run.size, run.size), color="grey", width=2.5 if dimensions == 2 else 1.2
    )
    shade: np.ndarray | float = 0.2
    if show is not None:
        unit = UNITS[checks.one_of("show", show, UNITS)]
        speed = np.sqrt(np.einsum("fpi,fpi->fp", run.velocity, run.velocity))
        values = speed if show == "speed" else run.pressure
        limits = 0, scales.round_top(values) if most is None else most
        shade = scales.shades(panel, values, limits, WATER, show, unit)
    radius = run.spacing * (0.62 if dimensions == 2 else 0.5)
    panel.cloud(run.position, run.time, shade=shade, colors=WATER, radius=radius)
    if run.bodies:
        walls = run.bodies.bodies[: 2 * dimensions]
        planes = [body for body in run.bodies.bodies if _is_a_plane(body.shape)]
        bodies.draw(panel, run.bodies, colors=bodies.COLORS[1], hide=walls + planes)
    for collider in run.colliders:
        for part in collider.parts(dimensions):
            if isinstance(part, HalfSpace):
                _half_space(panel, part, run.size)


def _is_a_plane(shape: geometry.Shape) -> bool:
    return isinstance(shape, geometry.Box) and shape.size.min() >= WIDE


def _half_space(panel: Panel, plane: HalfSpace, size: np.ndarray) -> None:
    """As much of it as is inside the tank."""
    edges = box_edges(0 * size, size)
    heights = edges @ plane.normal - plane.offset
    if heights.min() > -1e-6 * size.max():
        return
    cut = heights.prod(axis=1) < 0
    fraction = heights[cut, :1] / (heights[cut, :1] - heights[cut, 1:])
    crossings = edges[cut, 0] + fraction * (edges[cut, 1] - edges[cut, 0])
    solid = geometry.Hull(np.vstack([edges[heights <= 0], crossings]))
    still = solid.at()
    bodies.solids(panel, [solid], [[still.position]], [[still.rotation]], colors=[bodies.FIXED])


def scene_of(
    run: Recording,
    description: str = "A tank of fluid.",
    *,
    show: str | None = "speed",
    most: float | None = None,
    **more: Any,
) -> Scene:
    """A run on one panel. ``more`` goes to the ``Scene``."""
    scene = Scene(description, **more)
    draw(panel(scene, run.size), run, show, most)
    scene.report(run)
    return scene
