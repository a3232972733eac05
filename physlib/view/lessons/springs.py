"""A bob on a spring."""

from typing import Any

from physlib.view.panel import Panel


def hanging(
    panel: Panel, bob: Any, time: Any, *, color: str = "blue", tail: float = 2.0, label: str = ""
) -> None:
    """A bob (frames, 2) on a spring from the origin, with ``tail`` seconds of trail."""
    panel.path(bob, time, color=color, width=1.2, tail=tail)
    panel.spring((0, 0), bob, time, radius=0.07, color=color)
    panel.discs((0, 0), size=3.5, color="ink")
    panel.discs(bob, time, size=10, color=color, outline="paper", label=label)
