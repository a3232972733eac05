"""Pictures: scenes that play, and labs whose sliders change them.

Ready-made drawings load on first use, by subject: ``view.pendulum``, ``view.billiards`` and
the other modules of ``view.drawings``. So do the scenes of single lessons, in ``view.lessons``.

Importing this in Jupyter also turns on a "Working" notice for cells that take over a second.
"""

import importlib.util
from typing import Any

from physlib.view import notice

notice.watch_cells()  # first, so that it also covers the imports below

from physlib.view.controls import Choice, Handle, Slider, Stops, Toggle  # noqa: E402
from physlib.view.labs import Lab, lab  # noqa: E402
from physlib.view.listing import source  # noqa: E402
from physlib.view.live import Live, User, live  # noqa: E402
from physlib.view.match import Match  # noqa: E402
from physlib.view.results import scene_of, show  # noqa: E402
from physlib.view.scene import Scene  # noqa: E402
from physlib.view.style import FIGURE_SETTINGS, color  # noqa: E402

__all__ = [
    "FIGURE_STYLE",
    "Choice",
    "Handle",
    "Lab",
    "Live",
    "Match",
    "Scene",
    "Slider",
    "Stops",
    "Toggle",
    "User",
    "color",
    "lab",
    "live",
    "scene_of",
    "show",
    "source",
]


def __getattr__(name: str) -> Any:
    if name == "FIGURE_STYLE":  # made when it is asked for, since matplotlib is slow to import
        from physlib.view.fonts import families_for

        return FIGURE_SETTINGS | {"font.family": families_for("한글")}
    for module in f"physlib.view.drawings.{name}", f"physlib.view.lessons.{name}":
        if not name.startswith("_") and importlib.util.find_spec(module):
            return importlib.import_module(module)
    raise AttributeError(f"physlib.view has no {name!r}")
