"""The joints of a world's run."""

import numpy as np

from physlib.rigid import Recording
from physlib.rigid.recording import Link
from physlib.view.panel import Panel

TURNS = 6  # of a spring


def draw(panel: Panel, run: Recording) -> None:
    """A rod or a rope is a line. A pin is a dot, joined to the other half if they come apart.

    A spring is a coil, a slider a dot on a rail, and a weld a cross.
    """
    for kinds, width in (("distance",), 2.5), (("rope",), 1.3), (("ball", "hinge"), 1.0):
        if links := _links(run, *kinds):
            ends = _ends(run, links)
            panel.polyline(ends, run.time, color="ink", width=width)
            _dots(panel, ends, run)
    if links := _links(run, "slider"):
        rails = np.stack([_rail(run, link, 0.02 * panel.spans.max()) for link in links], axis=1)
        panel.polyline(rails, run.time, color="grey", width=3.5)
        _dots(panel, _ends(run, links)[:, :, 1:], run)
    if links := _links(run, "spring"):
        ends = _ends(run, links)
        panel.polyline(coils(ends), run.time, color="ink", width=1.4)
        _dots(panel, ends, run)
    if links := _links(run, "weld"):
        crosses = [_cross(run, link, 0.008 * panel.spans.max()) for link in links]
        panel.polyline(np.hstack(crosses), run.time, color="ink", width=2)


def _links(run: Recording, *kinds: str) -> list[Link]:
    return [link for link in run.links if link.kind in kinds]


def _ends(run: Recording, links: list[Link]) -> np.ndarray:
    """(frames, links, 2 ends, dimensions)."""
    return np.stack([run.ends_of(link) for link in links], axis=1)


def _dots(panel: Panel, ends: np.ndarray, run: Recording) -> None:
    panel.discs(ends, run.time, color="ink", size=2.6 if ends.shape[1] < 30 else 1.4)


def coils(ends: np.ndarray) -> np.ndarray:
    """Zigzags between some ends (frames, springs, 2, dimensions). Each keeps its width."""
    start = ends[:, :, :1]
    along = ends[:, :, 1:] - start
    lengths = np.linalg.norm(along, axis=-1, keepdims=True)
    if ends.shape[-1] == 2:
        across = along[..., ::-1] * (-1, 1)
    else:  # it lies nearly square to the usual camera
        across = np.cross(along, (0.45, -0.85, 0.3))
    across = across / (np.linalg.norm(across, axis=-1, keepdims=True) + 1e-300)
    half_width = 0.1 * np.nanmedian(lengths, axis=0)
    shares = np.array([0, 0.12, *np.linspace(0.15, 0.85, 2 * TURNS), 0.88, 1])[:, None]
    sides = np.array([0, 0, *[1, -1] * TURNS, 0, 0])[:, None]
    return start + shares * along + sides * half_width * across


def _rail(run: Recording, link: Link, spare: float) -> np.ndarray:
    """A line fixed in the first body, a little longer than the slider's travel: (frames, 2, d)."""
    ends = run.ends_of(link)
    axis = run.matrices[:, link.columns[0]] @ link.axis
    travel = ((ends[:, 1] - ends[:, 0]) * axis).sum(axis=1)
    extent = np.array([np.nanmin(travel, initial=0) - spare, np.nanmax(travel, initial=0) + spare])
    return ends[:, :1] + extent[:, None] * axis[:, None]


def _cross(run: Recording, link: Link, arm: float) -> np.ndarray:
    """A line along each axis of the first body: (frames, lines, 2 ends, dimensions)."""
    axes = run.matrices[:, link.columns[0]].swapaxes(1, 2)
    return run.ends_of(link)[:, :1, None] + arm * np.stack([-axes, axes], axis=2)
