"""Simulations that run now, under the mouse and the keys.

``frames.py`` answers the browser's requests, ``session.py`` steps and draws, and ``grips.py`` is
the hand. ``snapshot.py`` is for Reset, and ``script.py`` for places that have no kernel.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from IPython.display import display

from physlib import checks
from physlib.view.axis import Axis
from physlib.view.controls import Control, Slider, Stops, Toggle
from physlib.view.live.cells import cells
from physlib.view.live.gauges import Gauges
from physlib.view.live.script import checked_script
from physlib.view.live.session import Code, Session
from physlib.view.live.subjects import Subject, subject_of
from physlib.view.live.user import User
from physlib.view.live.widget import Live

Limits = tuple[float, float] | None


def live(
    simulation: Any = None,
    *,
    each_step: Callable[[Any, User], object] | None = None,
    step: Callable[[float, User], object] | None = None,
    draw: Callable[[Any], object] | None = None,
    x: Limits = None,
    y: Limits = None,
    z: Limits = None,
    follow: Any = None,
    readouts: Mapping[str, Any] | None = None,
    plots: Mapping[str, Any] | None = None,
    look: Mapping[str, Any] | None = None,
    grab: bool = True,
    dt: float = 1 / 60,
    script: Mapping[float, Any] | None = None,
    description: str = "A simulation that runs under the mouse and the keys.",
    name: str = "",
    **controls: Control,
) -> Live:
    """Run a simulation in real time, in steps of ``dt`` (s), and show it. Dragging grabs things.

    ``each_step(simulation, user)`` runs before each step, and ``draw(stage)`` adds to each picture.
    For an engine of your own, give no simulation, but ``step(dt, user)``, ``draw`` and the limits
    ``x`` and ``y`` (m), and ``z`` in 3D. The camera can ``follow`` a body, or a function's point.

    ``readouts`` and ``plots`` map labels to functions with no arguments. ``look`` holds keywords
    for the simulation's drawing. Any other keyword is a control, as in a lab, whose value is an
    attribute of ``user``. If the simulation has an attribute of that name, the control sets it.

    With no kernel, a recording is shown, in which a ``script`` does the playing. It maps times (s)
    to a point to drag to, a set of keys to hold, or None to let go. A deck knows it by ``name``.
    """
    code = Code(each_step, step, draw, follow)
    subject = None if simulation is None else subject_of(simulation, look or {})
    limits = _checked_limits(subject, code, {"x": x, "y": y, "z": z})
    cues = None if script is None else checked_script(script, len(limits))
    for label, control in controls.items():
        _check_control(label, control, subject, code)
    session = Session(
        subject,
        code,
        Gauges(readouts, plots, has_recording=subject is not None),
        limits,
        {label: control.value for label, control in controls.items()},
        dt=checks.between("dt", dt, 1e-4, 1, "s"),
        grab=bool(grab),
        description=str(description),
    )
    made = Live(session, controls, cues, str(name))
    if cells().unattended:
        made.recording()
    display(made)
    return made


def _checked_limits(subject: Subject | None, code: Code, limits: dict[str, Limits]) -> list[Limits]:
    """One pair, or None, for each axis."""
    if subject and code.step:
        raise ValueError("step= is for an engine of your own: with a simulation, give each_step=")
    if subject:
        dimensions = subject.parts[-1].dimensions
    else:
        needed = {"step": code.step, "draw": code.draw, "x": limits["x"], "y": limits["y"]}
        if missing := [f"{name}=" for name, value in needed.items() if value is None]:
            raise ValueError(f"give a simulation or, for your own engine, {', '.join(missing)}")
        if code.each_step:
            raise ValueError("each_step= is for a simulation: your own step= gets the user itself")
        dimensions = 2 if limits["z"] is None else 3
    if dimensions == 2 and limits["z"] is not None:
        raise checks.refuse("z", limits["z"], "", "left out, since the simulation is in 2D")
    return [Axis(name, pair).limits for name, pair in limits.items()][:dimensions]


def _check_control(name: str, control: Any, subject: Subject | None, code: Code) -> None:
    if not isinstance(control, Slider | Stops | Toggle):
        allowed = "a view.Slider, Stops, Choice or Toggle, since view.live has no such keyword"
        raise checks.refuse(name, control, "", allowed)
    if hasattr(User(np.zeros(2), {}), name):
        raise ValueError(f"a control cannot be called {name}, since user.{name} is taken")
    if not (code.each_step or code.step or (subject and subject.has_setting(name))):
        raise ValueError(
            f"the control {name} would do nothing: the simulation has no such attribute to "
            f"assign, and there is no each_step to read user.{name}"
        )
