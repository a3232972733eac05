"""The joints of a world's run."""

import numpy as np

from physlib.rigid import Recording
from physlib.rigid.recording import Link
from physlib.view.panel import Panel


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
        rails = np.stack([_rail(run, link) for link in links], axis=1)
        panel.polyline(rails, run.time, color="grey", width=3.5)
        _dots(panel, _ends(run, links)[:, :, 1:], run)
    if links := _links(run, "spring"):
        ends = _ends(run, links)
        panel.spring(ends[:, :, 0], ends[:, :, 1], run.time, turns=6, color="ink")
        _dots(panel, ends, run)
    if links := _links(run, "weld"):
        crosses = [_cross(run, link) for link in links]
        panel.polyline(np.hstack(crosses), run.time, color="ink", width=2)


def _links(run: Recording, *kinds: str) -> list[Link]:
    return [link for link in run.links if link.kind in kinds]


def _ends(run: Recording, links: list[Link]) -> np.ndarray:
    """(frames, links, 2 ends, dimensions)."""
    return np.stack([run.ends_of(link) for link in links], axis=1)


def _dots(panel: Panel, ends: np.ndarray, run: Recording) -> None:
    panel.discs(ends, run.time, color="ink", size=2.6 if ends.shape[1] < 30 else 1.4)


def _size(run: Recording, link: Link) -> float:
    """Half the least width of the two bodies (m), which a joint's picture is in proportion to."""
    shapes = [run.bodies[column].shape for column in link.columns]
    return min(np.ptp(s.vertices, axis=0).min() / 2 + s.radius for s in shapes if s.volume)


def _rail(run: Recording, link: Link) -> np.ndarray:
    """A line fixed in the first body, a little longer than the slider's travel: (frames, 2, d)."""
    ends = run.ends_of(link)
    axis = run.matrices[:, link.columns[0]] @ link.axis
    travel = ((ends[:, 1] - ends[:, 0]) * axis).sum(axis=1)
    spare = _size(run, link)
    extent = np.array([np.nanmin(travel, initial=0) - spare, np.nanmax(travel, initial=0) + spare])
    return ends[:, :1] + extent[:, None] * axis[:, None]


def _cross(run: Recording, link: Link) -> np.ndarray:
    """A line along each axis of the first body: (frames, lines, 2 ends, dimensions)."""
    axes = run.matrices[:, link.columns[0]].swapaxes(1, 2)
    return run.ends_of(link)[:, :1, None] + _size(run, link) / 2 * np.stack([-axes, axes], axis=2)
