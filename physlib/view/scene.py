"""A scene: rows of panels and some readouts, which all share one time cursor."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from physlib import checks
from physlib.view.axis import Axis, round_step
from physlib.view.marks import Readout, checked_time, thinned
from physlib.view.panel import Panel
from physlib.view.player import Player, output
from physlib.view.precomputed import Precomputed
from physlib.view.space import camera_for

Limits = tuple[float, float] | None


def _add_floor_grid(panel: Panel, unit: str, color: str) -> None:
    (left, right), (near, far), (floor, _) = panel.limits
    step = round_step(panel.spans[:2].max() / 12)
    xs, ys = (step * np.arange(math.ceil(a / step), b // step + 1) for a, b in panel.limits[:2])
    lines = [[(x, near, floor), (x, far, floor)] for x in xs]
    lines += [[(left, y, floor), (right, y, floor)] for y in ys]
    panel.polyline(lines, color=color, width=1.2)
    panel.x = Axis(f"squares of {step:g} {unit}", panel.x.limits)


class Scene:
    """What a lab returns. As the last value of a cell, it plays.

    ``description`` says in a sentence what the picture shows, for those who cannot see it.
    It plays from its earliest frame, to its last or for a given ``duration`` (s). ``speed`` is the
    rate at which it first plays, and ``poster_time`` the moment in the saved picture: by default
    the end.
    Mark a scene ``chaotic`` if its readouts could differ between computers: they are then left
    out of the text summary that tests compare.
    """

    def __init__(
        self,
        description: str,
        *,
        duration: float | None = None,
        speed: float = 1.0,
        poster_time: float | None = None,
        chaotic: bool = False,
    ) -> None:
        self.description = str(description)
        self.speed = checks.positive("speed", speed)
        self.chaotic = chaotic
        self._duration = None if duration is None else checks.positive("duration", duration, "s")
        self._poster_time = poster_time and checks.positive("poster_time", poster_time, "s")
        self.rows: list[list[Panel]] = [[]]
        self.readouts: list[Readout] = []
        self.notes: list[str] = []
        self.handles: dict[str, Any] = {}  # points to drag on the first stage, set by a lab
        self.once = False  # for a game: it plays once, from the start, with no buttons

    def stage(
        self, x: Limits = None, y: Limits = None, *, unit: str = "m", title: str = ""
    ) -> Panel:
        """A place where things move, at the same scale both ways.

        Give the limits in a lab. Axes that fit themselves to the data hide what a slider does.
        """
        return self._add(Panel("stage", Axis(f"x ({unit})", x), Axis(f"y ({unit})", y), title))

    def space(
        self,
        x: tuple[float, float],
        y: tuple[float, float],
        z: tuple[float, float],
        *,
        azimuth: float = -1.1,
        elevation: float = 0.3,
        night: bool = False,
        unit: str = "m",
        title: str = "",
    ) -> Panel:
        """A place in 3D, with z up and a grid for its floor. The reader can orbit it.

        The camera starts at ``azimuth`` (rad, anticlockwise from +x) and ``elevation`` (rad).
        """
        across, along, up = (
            Axis(name, limits) for name, limits in zip("xyz", (x, y, z), strict=True)
        )
        panel = Panel("space", across, along, title, up)
        angles = (
            checks.finite("azimuth", azimuth),
            checks.between("elevation", elevation, -1.5, 1.5),
        )
        panel.camera = camera_for(panel.spans, *angles)
        panel.background = "night" if night else "paper"
        _add_floor_grid(panel, unit, "night grid" if night else "grid")
        return self._add(panel)

    def plot(self, label: str, y: Limits = None, *, log: bool = False, title: str = "") -> Panel:
        """A graph against time, with a cursor. Put the unit in the label: "energy (J)"."""
        return self._add(Panel("plot", Axis("time (s)", None), Axis(label, y, log), title))

    def chart(
        self, x_label: str, y_label: str, x: Limits = None, y: Limits = None, *, title: str = ""
    ) -> Panel:
        """A graph of any one quantity against another, such as a phase portrait."""
        return self._add(Panel("chart", Axis(x_label, x), Axis(y_label, y), title))

    def _add(self, panel: Panel) -> Panel:
        self.rows[-1].append(panel)
        return panel

    def new_row(self) -> None:
        """Put the panels that follow under the ones so far, not beside them.

        A slide has room for one row, and plays only the first.
        """
        self.rows.append([])

    def readout(
        self, label: str, value: Any, time: Any = None, *, unit: str = "", digits: int = 2
    ) -> None:
        """Show a number or a word under the picture or, with ``time``, one for each frame."""
        values, words = np.atleast_1d(value), None
        if time is not None:
            time = checked_time(time, "value", values.shape)
        if values.ndim != 1 or (time is None and len(values) != 1):
            raise ValueError(f"readout {label!r} needs one value, or one for each entry of time")
        keep = thinned(len(values))
        values, time = values[keep], None if time is None else time[keep]
        if values.dtype.kind in "Ub":
            distinct, values = np.unique(values, return_inverse=True)
            words = [str(word) for word in distinct]
        digits = int(checks.between("digits", digits, 0, 15))
        self.readouts.append(Readout(str(label), values.astype(float), time, unit, digits, words))

    def note(self, words: str) -> None:
        """Put a short warning on the picture."""
        if words not in self.notes:
            self.notes.append(str(words))

    def report(self, run: Any, name: str = "The run") -> None:
        """Add a note if a run blew up, or was stopped before it came to rest."""
        if getattr(run, "diverged_at", None) is not None:
            self.note(f"{name} blew up at {run.diverged_at:.3g} s.")
        if getattr(run, "timed_out", False):
            end = run.duration if hasattr(run, "duration") else run.time[-1]
            self.note(f"{name} is still moving after {end:.3g} s.")

    @property
    def panels(self) -> list[Panel]:
        return [panel for row in self.rows for panel in row]

    def _times(self) -> list[np.ndarray]:
        timed: list[Any] = [*self.readouts, *(mark for p in self.panels for mark in p.marks)]
        return [item.time for item in timed if item.time is not None]

    @property
    def start(self) -> float:
        """The time of its earliest frame (s)."""
        return min((float(time[0]) for time in self._times()), default=0.0)

    @property
    def last_frame(self) -> float:
        return max((float(time[-1]) for time in self._times()), default=0.0)

    @property
    def duration(self) -> float:
        """How long it plays (s). A scene in which nothing moves lasts 0 s."""
        return self._duration or self.last_frame - self.start

    @property
    def end(self) -> float:
        """The time at which it stops playing (s)."""
        return self.start + self._duration if self._duration else self.last_frame

    @property
    def poster_time(self) -> float:
        wanted = self.end if self._poster_time is None else self._poster_time
        return min(max(wanted, self.start), self.end)

    def save(self, path: str | Path) -> Path:
        """Write a self-contained ``.html`` player, an animated ``.gif`` or a still ``.png``."""
        from physlib.view.export import save  # matplotlib is slow to import

        return save(Path(path), lambda: self, self.precomputed)

    def precomputed(self) -> Precomputed:
        """Itself, for a page that has no kernel."""
        return Precomputed([self], [], [])

    def __repr__(self) -> str:
        now = self.poster_time
        shown = [] if self.chaotic else [f"{r.label}: {r.text(now)}" for r in self.readouts]
        return "\n".join([self.description, *self.notes, *shown])

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return output(Player(self), self, repr(self))
