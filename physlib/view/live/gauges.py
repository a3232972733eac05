"""A live scene's readouts, and its plots of the last few seconds."""

from collections import deque
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np

from physlib import checks
from physlib.view import scales
from physlib.view.scene import Scene

WINDOW = 10.0  # s of the past that a plot shows
SAMPLES = 300  # in that time, at most
QUANTITIES = "time", "energy", "kinetic_energy"  # of a recording, which can be asked for by name


def _checked(name: str, sources: Any, has_recording: bool) -> dict[str, Any]:
    sources = checks.instance(name, sources or {}, Mapping, "a dict from labels to functions")
    for label, source in sources.items():
        if not (callable(source) or (has_recording and source in QUANTITIES)):
            allowed = "a function with no arguments, such as lambda: score"
            named = f", or one of {', '.join(map(repr, QUANTITIES))}" if has_recording else ""
            raise checks.refuse(f"{name}[{label!r}]", source, "", allowed + named)
    return {str(label): source for label, source in sources.items()}


def _value_of(source: Any, now: Any) -> Any:
    return source() if callable(source) else getattr(now, source)[0]


class _Plot:
    """Its range grows with its values, and never shrinks, so that the curve does not jump."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.curves: dict[str, deque[tuple[float, float]]] = {}
        self.low = self.high = 0.0

    def add(self, time: float, values: Any) -> None:
        for name, value in values.items() if isinstance(values, Mapping) else [("", values)]:
            if np.ndim(value):
                raise checks.refuse(f"the plot {self.label!r}", value, "", "one number")
            curve = self.curves.setdefault(str(name), deque(maxlen=SAMPLES + 2))
            if not curve or time - curve[-1][0] >= 0.99 * WINDOW / SAMPLES:
                curve.append((time, float(value)))
            if self.high < value < np.inf:
                self.high = scales.round_top(np.array([1.05 * value]))
            elif -np.inf < value < self.low:
                self.low = -scales.round_top(np.array([1.05 * value]))

    def draw(self, scene: Scene, time: float) -> None:
        limits = (self.low, self.high) if self.low < self.high else (0, 1)
        chart = scene.chart("time from now (s)", self.label, (-WINDOW, 0), limits)
        for name, curve in self.curves.items():
            times, values = np.array(curve).T
            chart.curve(times - time, values, label=name)


class Gauges:
    """Each source is a function with no arguments, or the name of one of ``QUANTITIES``."""

    def __init__(self, readouts: Any, plots: Any, has_recording: bool) -> None:
        self.readouts = _checked("readouts", readouts, has_recording)
        self.sources = _checked("plots", plots, has_recording)
        checks.count("the number of plots", len(self.sources), 2, least=0)
        self.clear()

    def clear(self) -> None:
        self.plots = [_Plot(label) for label in self.sources]

    def draw(self, scene: Scene, time: float, now: Any) -> None:
        """``now`` is a recording of the present, if there is a simulation."""
        for label, source in self.readouts.items():
            value = _value_of(source, now)
            if np.ndim(value):
                value = f"({', '.join(f'{part:.2f}' for part in np.ravel(value))})"
            digits = 0 if isinstance(value, Integral) else 2
            scene.readout(label, "–" if value is None else value, digits=digits)
        for plot in self.plots:
            plot.add(time, _value_of(self.sources[plot.label], now))
            plot.draw(scene, time)
