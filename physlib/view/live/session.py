"""One live scene, apart from any browser: its step, its picture and its reset."""

import contextlib
import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from physlib import checks, rigid
from physlib.view.live.batching import batched
from physlib.view.live.camera import WIDEST, Camera, with_room
from physlib.view.live.gauges import Gauges
from physlib.view.live.grips import Grip, grip_on
from physlib.view.live.snapshot import Snapshot
from physlib.view.live.subjects import Subject, draw_contacts
from physlib.view.live.user import Aim, User
from physlib.view.panel import Panel
from physlib.view.scene import Scene

NORMAL_LENGTH = 0.025  # of the arrows at contacts, in widths of the picture


@dataclass
class Code:
    """The learner's own part of a scene. See ``view.live``."""

    each_step: Callable[..., object] | None
    step: Callable[..., object] | None
    draw: Callable[..., object] | None
    follow: Any

    def __post_init__(self) -> None:
        calls = {"each_step": ("simulation", "user"), "step": ("dt", "user"), "draw": ("stage",)}
        for name, arguments in calls.items():
            function = getattr(self, name)
            try:
                if function is not None:
                    inspect.signature(function).bind(*arguments)
            except (TypeError, ValueError):
                shown = getattr(function, "__name__", function)
                allowed = f"a function that takes ({', '.join(arguments)})"
                raise checks.refuse(name, shown, "", allowed) from None
        allowed = "a rigid body, or a function that returns a point"
        checks.instance("follow", self.follow, rigid.Body | Callable | None, allowed)

    @property
    def reads_keys(self) -> bool:
        """Whether it seems to, from the names in it. That is good enough for a hint."""
        names = getattr(getattr(self.each_step or self.step, "__code__", None), "co_names", ())
        return "keys" in names or "tapped" in names


class Session:
    """``limits`` has (low, high) or None for each axis, and ``settings`` each control's value."""

    def __init__(
        self,
        subject: Subject | None,
        code: Code,
        gauges: Gauges,
        limits: list[Any],
        settings: Mapping[str, Any],
        *,
        dt: float,
        grab: bool,
        description: str,
    ) -> None:
        self.subject, self.code, self.gauges = subject, code, gauges
        self.dt, self.grab, self.description = dt, grab and subject is not None, description
        self.inside = False  # whether contacts, normals and sleep are drawn
        self.settings: dict[str, Any] = {}
        self._assigned: dict[str, Any] = {}
        self.change(settings)
        self._assign_settings()
        self.start = self.snapshot()
        self.camera = Camera(self._limits(limits), bool(subject and subject.night))
        self._begin()
        if self.grab:  # a press in vain, so that the first real one waits for no compiling
            self.take(frozenset(), self.camera.aim_at(self.camera.middle), pressed=True)
            self._begin()

    def snapshot(self) -> Snapshot:
        code = self.code
        simulation = self.subject and self.subject.simulation
        return Snapshot([simulation, code.each_step, code.step, code.draw])

    def _limits(self, given: list[Any]) -> np.ndarray:
        """Those that are given, and for the rest, room for what is about to happen."""
        if self.subject:
            try:
                usual = self.subject.limits_ahead(self.dt)
            finally:
                self.start.restore()
            if not self.subject.walled:
                usual = with_room(usual, WIDEST / (1 + 0.6 * len(self.gauges.plots)))
            given = [own if pair is None else pair for pair, own in zip(given, usual, strict=True)]
        return np.array(given, float)

    def _begin(self) -> None:
        self.steps = 0
        self.camera.limits = self.camera.home
        self.user = User(self.camera.middle, self.settings)
        self.aim: Aim | None = None
        self.grip: Grip | None = None
        self._keys: frozenset[str] = frozenset()
        self._pressed = False
        self.gauges.clear()
        self._follow()

    def reset(self) -> None:
        """Go back to the start. The controls stay where they are."""
        self.start.restore()
        self._assigned = {}
        self._assign_settings()
        self._begin()

    @contextlib.contextmanager
    def set_aside(self) -> Iterator[None]:
        """Whatever is done to the scene inside this is undone afterwards."""
        present, own = self.snapshot(), dict(vars(self))
        limits, plots = self.camera.limits, self.gauges.plots
        try:
            yield
        finally:
            present.restore()
            vars(self).update(own)
            self.camera.limits, self.gauges.plots = limits, plots

    @property
    def time(self) -> float:
        """Simulated seconds since the start."""
        return self.steps * self.dt

    # What the user does

    def change(self, settings: Mapping[str, Any]) -> None:
        self.settings = self.settings | dict(settings)  # a new dict, since a step may be reading it

    def _assign_settings(self) -> None:
        """Hand the simulation each control of its own that has moved."""
        for name, value in self.settings.items():
            has_moved = name not in self._assigned or self._assigned[name] is not value
            if has_moved and self.subject and self.subject.has_setting(name):
                self.subject.assign(name, value)
                self._assigned[name] = value

    def take(self, keys: frozenset[str], aim: Aim | None, pressed: bool) -> None:
        """Note what is down now. A press takes hold of what is under the pointer."""
        self.aim = aim or self.aim
        # On a stage, an empty hand takes the first thing that it meets. In a space it orbits.
        may_grab = not self._pressed or (self.grip is None and len(self.camera.limits) == 2)
        if not pressed:
            self.grip = None
        elif self.grab and may_grab:
            self._take_hold()
        self._keys, self._pressed = keys, pressed

    def _take_hold(self) -> None:
        assert self.subject and self.aim
        grips = (grip_on(part, self.aim, self.camera.width) for part in self.subject.parts)
        self.grip = next(filter(None, grips), None)
        if self.grip and (point := self.grip.point) is not None:
            self._grabbed_at = np.array(point)
            self._missed_by = point - self.aim.level_with(point)  # so that nothing jumps

    def _target(self) -> np.ndarray:
        """Where the hand wants the held point to be."""
        assert self.aim
        return self.aim.level_with(self._grabbed_at) + self._missed_by

    # One step

    def step(self) -> None:
        user, code = self.user, self.code
        self._assign_settings()
        vars(user).update(self.settings)
        user._take(self._keys, self._pressed)
        user.held = self.grip and self.grip.body
        if self.aim:
            user.pointer = self._target() if self.grip else self.camera.pointer_of(self.aim)
        if self.subject:
            if code.each_step:
                code.each_step(self.subject.simulation, user)
            with self._pulling():
                self.subject.simulation.step(self.dt)
        elif code.step:
            code.step(self.dt, user)
        self.steps += 1
        self._follow()

    def _pulling(self) -> contextlib.AbstractContextManager[None]:
        if self.grip and self.grip.point is None:
            self.grip = None
        return self.grip.pulling(self._target(), self.dt) if self.grip else contextlib.nullcontext()

    def _follow(self) -> None:
        """The camera waits during a drag. Otherwise the pointer would run ahead of it for ever."""
        follow = self.code.follow
        if follow is None or self.grip or getattr(follow, "removed", False):
            return
        point = follow() if callable(follow) else follow.center
        size = len(self.camera.limits)
        self.camera.follow(np.array(checks.vector("the point to follow", point, size, "m")))

    # The picture

    def picture(self, with_pointer: bool = False) -> Scene:
        """The present, as a scene. Its marks are to be drawn at its ``poster_time``."""
        moment = self.subject.parts[-1].time if self.subject else 0.0
        scene = Scene(self.description, poster_time=moment, chaotic=True)
        panel = self.camera.panel(scene)
        now = self.subject and self.subject.now()
        if self.subject:
            self.subject.draw(panel, now, self.inside)
        drawn = len(panel.marks)
        self._draw_on_top(panel, with_pointer)
        panel.marks[drawn:] = batched(panel.marks[drawn:])
        self.gauges.draw(scene, self.time, now)
        # The player draws what has no time first, and keeps that from frame to frame.
        for mark in panel.marks[drawn:] + [m for plot in scene.panels[1:] for m in plot.marks]:
            mark.time = np.full(len(mark.points), moment) if mark.time is None else mark.time
        return scene

    def _draw_on_top(self, panel: Panel, with_pointer: bool) -> None:
        if self.inside and self.subject and self.subject.world:
            draw_contacts(panel, self.subject.world, NORMAL_LENGTH * self.camera.width)
        if self.code.draw:
            self.code.draw(panel)
        if self.grip and (point := self.grip.point) is not None:
            panel.line(point, self._target(), color="red", width=2)
            panel.discs([point, self._target()], size=4.5, color="red", outline="white")
        if with_pointer and self._pressed and self.aim:
            panel.discs(self.aim.point, size=11, color="red", opacity=0.3, outline="red")
