"""Particles, their colliders and the air that they move in, on a stage (2D) or in a space (3D)."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from physlib.forces import Flow
from physlib.geometry import Terrain
from physlib.geometry.compound import parts_of
from physlib.particles import Floor, Layers, Look, Obstacle, Plane, Recording, Sphere, Walls
from physlib.view.drawings import ground
from physlib.view.panel import Panel
from physlib.view.scene import Scene
from physlib.view.style import as_hex
from physlib.view.surfaces import edges, outline

FEW = 300  # particles. More than this are drawn as a cloud, and not as discs.
CHIP = np.array([(1, 0, 0), (0.1, 0.75, 0), (-0.8, 0.3, 0), (-0.4, -0.7, 0)])
SOLID: dict[str, Any] = {"color": "grey", "fill": "grey", "opacity": 0.25, "width": 1.5}


def panel_for(scene: Scene, limits: Any, *, night: bool = False, **more: Any) -> Panel:
    """A stage for two (low, high) limits, or a space for three. Glow needs the ``night``."""
    if len(limits) == 3:
        return scene.space(*limits, night=night, **more)
    panel = scene.stage(*limits, **more)
    if night:
        panel.background = "night"
        panel.grid = False
    return panel


def limits_round(low: np.ndarray, high: np.ndarray, least: float) -> np.ndarray:
    """Limits round a box, with a margin. No side is under ``least`` times the box's longest."""
    longest = (high - low).max()
    room = np.maximum(0.06 * longest, least / 2 * longest - (high - low) / 2)
    return np.column_stack([low - room, high + room])


def draw(panel: Panel, run: Recording | Layers, *, color: str = "blue", label: str = "") -> None:
    """Particles as their ``Look`` says. With none they are plain, and as large as their radius."""
    if isinstance(run, Layers):
        for layer in run.recordings.values():
            draw(panel, layer, color=color)
    elif run.look:
        _draw_with_look(panel, run, run.look)
    elif run.position.shape[1] > FEW:
        radius = np.nanmean(run.radius[-1]) if run.count[-1] else 0
        size = min(2.0, 150 / run.position.shape[1] ** 0.5)
        panel.cloud(
            run.position, run.time, colors=color, radius=radius or None, size=size, label=label
        )
    else:
        radius = run.radius if (run.radius > 0).any() else None
        look: dict[str, Any] = {"color": color, "outline": "paper", "label": label}
        panel.discs(run.position, run.time, radius=radius, size=5, **look)


def _draw_with_look(panel: Panel, run: Recording, look: Look) -> None:
    if look.shape != "chip":
        how: dict[str, Any] = {
            "soft": look.shape == "puff",
            "glow": look.glow,
            "streak": look.streak,
        }
        panel.cloud(
            run.position, run.time, shade=run.life, colors=look.colors, radius=look.sizes, **how
        )
        return
    size = run.position.shape[-1]
    corners = turned(CHIP, run.turn[..., None, :]) * look.size_at(run.life)[..., None, None]
    corners = run.position[..., None, :] + corners[..., :size]
    # A polygon has one colour, so a chip whose colour changes passes from one to the next.
    stages = 1 if len(look.colors) == 1 else 8
    for stage in range(stages):
        *rgb, opacity = look.color_at((stage + 0.5) / stages)
        shown = np.where((np.floor(run.life * stages) == stage)[..., None, None], corners, np.nan)
        panel.polygon(shown, run.time, color=None, fill=as_hex(rgb), opacity=opacity, lit=size == 3)


def turned(points: np.ndarray, turn: np.ndarray) -> np.ndarray:
    """Points rotated by ``turn``, an axis times an angle."""
    turns = turn.reshape(-1, 3).copy()  # SciPy refuses a read-only array, as a recording's may be
    rotations = Rotation.from_rotvec(turns).as_matrix().reshape(*turn.shape, 3)
    return np.einsum("...ij,...j->...i", rotations, points, optimize=True)


def box_edges(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The edges of boxes (boxes, 2 or 3), as (edges, 2 ends, 2 or 3)."""
    size = np.shape(low)[-1]
    corners = np.array(list(np.ndindex(*[2] * size)))
    ends = np.array(
        [(a, b) for a in corners for b in corners if (b >= a).all() and (b - a).sum() == 1]
    )
    low, high = (np.reshape(corner, (-1, 1, 1, size)) for corner in (low, high))
    return np.where(ends, high, low).reshape(-1, 2, size)


def colliders(panel: Panel, things: Iterable[Any]) -> None:
    """Colliders, as solids in 2D and as outlines in 3D. There, the panel's grid is the floor."""
    for thing in things:
        if isinstance(thing, Sphere):
            panel.discs(
                thing.center, radius=thing.radius, color="grey", opacity=0.35, outline="grey"
            )
        elif isinstance(thing, Walls):
            panel.polyline(box_edges(thing.low, thing.high), color="grey", width=1.5)
        elif isinstance(thing, Obstacle) and isinstance(thing.placed.shape, Terrain):
            ground.terrain(panel, thing.placed)
        elif isinstance(thing, Obstacle) and panel.dimensions == 2:
            for part in parts_of(thing.placed):
                panel.polygon(outline(part), **SOLID)
        elif isinstance(thing, Obstacle):
            panel.polyline(edges(thing.placed), color="grey", width=1.5)
        elif isinstance(thing, Plane):
            _plane(panel, thing.point, thing.normal)
        elif isinstance(thing, Floor) and panel.dimensions == 2:
            _plane(panel, np.array([panel.middle[0], thing.height]), np.array([0, 1]))


def _plane(panel: Panel, point: np.ndarray, normal: np.ndarray) -> None:
    """As much of it as lies near the panel."""
    point = panel.middle - normal * ((panel.middle - point) @ normal)
    diagonal = np.linalg.norm(panel.spans)
    sides = np.linalg.svd(normal[None])[2][1:] * diagonal
    if panel.dimensions == 2:
        corners = [sides[0], -sides[0], -sides[0] - diagonal * normal, sides[0] - diagonal * normal]
    else:
        corners = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)]) @ sides / 4
    panel.polygon(point + corners, **SOLID)


def flow(panel: Panel, air: Flow, time: Any, *, scale: float = 0.2, across: int = 14) -> None:
    """Arrows for a flow on a stage, as long as it would carry a speck in ``scale`` seconds."""
    counts = np.round(across * panel.spans / panel.spans[0])
    ticks = ((np.arange(count) + 0.5) / count - 0.5 for count in counts)
    points = panel.middle + panel.spans * np.stack(np.meshgrid(*ticks), axis=-1).reshape(-1, 2)
    velocity = air.at(np.broadcast_to(points, (len(time), *points.shape)), np.c_[time])
    panel.arrow(points, scale * velocity, time, color="grey", width=1.2)


def _limits(runs: list[Recording]) -> np.ndarray:
    """A box round nearly everything, so that a few strays do not shrink the rest to a dot."""
    size = runs[0].position.shape[-1]
    found = [np.empty((0, size))]
    for run in runs:
        frames, count = run.radius.shape
        some = slice(None, None, frames // 200 + 1), slice(None, None, count // 500 + 1)
        points = run.position[some].reshape(-1, size)
        radius = run.radius[some].reshape(-1, 1)
        alive = np.isfinite(points[:, 0])
        if alive.any():
            strays = 0 if count < 50 else 3
            found.append(np.percentile((points - radius)[alive], [strays], axis=0))
            found.append(np.percentile((points + radius)[alive], [100 - strays], axis=0))
        found += [np.array([c.low, c.high]) for c in run.colliders if isinstance(c, Walls)]
    corners = np.concatenate(found)
    low, high = (corners.min(axis=0), corners.max(axis=0)) if len(corners) else np.zeros((2, size))
    longest = (high - low).max() or 1.0
    margin = np.maximum(0.06 * longest, (0.4 * longest - (high - low)) / 2)
    limits = np.column_stack([low - margin, high + margin])
    floors = [c.height for run in runs for c in run.colliders if isinstance(c, Floor)]
    if floors and size == 3 and floors[0] < limits[2, 1]:
        limits[2, 0] = floors[0]
    return limits


def scene_of(
    result: Recording | Layers, limits: Any = None, description: str = "Particles.", **more: Any
) -> Scene:
    """A recording, or an effect's layers, with its colliders. ``more`` goes to the ``Scene``."""
    runs = list(result.recordings.values()) if isinstance(result, Layers) else [result]
    scene = Scene(description, **more)
    limits = _limits(runs) if limits is None else limits
    panel = panel_for(scene, limits, night=any(run.look for run in runs))
    colliders(panel, [thing for run in runs for thing in run.colliders])
    draw(panel, result)
    for run in runs:
        scene.report(run)
    return scene
