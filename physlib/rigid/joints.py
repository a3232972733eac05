"""One joint of a world, as its user holds it. ``jacobians.py`` has its physics."""

import math
from typing import Any

import numpy as np

from physlib import checks
from physlib.attributes import Refused, Strict, assignable, read_only
from physlib.checks import VectorLike
from physlib.compiling.records import Records
from physlib.rigid.body import Body
from physlib.rigid.state import (
    BALL,
    DISTANCE,
    ELASTIC,
    EQUALITY,
    HINGE,
    INEQUALITY,
    ROPE,
    SLIDER,
    SPRING,
    UNUSED,
    WELD,
    JacobianRow,
    JointState,
)
from physlib.rotations import checked_vector
from physlib.vectors import AnyVector, Vec1, Vec2, direction, length

NAMES = {
    DISTANCE: "distance",
    ROPE: "rope",
    SPRING: "spring",
    BALL: "ball",
    HINGE: "hinge",
    SLIDER: "slider",
    WELD: "weld",
}


def row_kinds(kind: int, dimensions: int) -> list[int]:
    """Those of a new joint's rows. Its limits and its motor come last, and are not yet in use."""
    freedoms = 3 if dimensions == 2 else 6
    return {
        DISTANCE: [EQUALITY],
        ROPE: [INEQUALITY],
        SPRING: [ELASTIC],
        BALL: [EQUALITY] * dimensions + [UNUSED],
        HINGE: [EQUALITY] * (freedoms - 1) + [UNUSED] * 3,
        SLIDER: [EQUALITY] * (freedoms - 1) + [UNUSED] * 3,
        WELD: [EQUALITY] * freedoms,
    }[kind]


class Joint(Strict):
    """Made by a world's ``distance``, ``rope``, ``spring``, ``ball``, ``hinge``, ``slider`` or ``weld``."""

    a: Body
    b: Body
    kind: str

    def __init__(
        self, kind: int, a: Body, b: Body, anchors: tuple[Any, Any], collide: bool
    ) -> None:
        self.a = a
        self.b = b
        self.kind = NAMES[kind]
        self._attached = False  # until then it may be refused, and must leave the world as it was
        self._removed = False
        self.collide = collide
        dimensions = a.world.dimensions
        anchor_a, anchor_b = (
            checked_vector("anchor", checks.point("anchor", anchor, "m"), dimensions)
            for anchor in anchors
        )
        self._records = JointState.zeros(1, dimensions)
        record = self.record
        record.kind = kind
        record.a = a.slot
        record.b = b.slot
        record.anchor_a = _in_axes_of(a, anchor_a - a.record.position)
        record.anchor_b = _in_axes_of(b, anchor_b - b.record.position)
        record.b_to_a = a.record.rotation.inverse().composed_with(b.record.rotation)
        record.length = length(anchor_b - anchor_a)
        record.lower_limit = -math.inf
        record.upper_limit = math.inf

        kinds = row_kinds(kind, dimensions)
        self._rows = JacobianRow.zeros(len(kinds), dimensions)
        self._rows["a"] = a.slot
        self._rows["b"] = b.slot
        self._rows["kind"] = kinds

    @assignable
    def collide(self, value: bool) -> bool:
        """Whether its two bodies collide with each other."""
        return bool(value)

    def _assigned(self, name: str) -> None:
        if self._is_attached():
            self.a.world.disturb(self.a, moved=True)
            self.a.world._changed()

    def _is_attached(self) -> bool:
        return self._attached and not self._removed

    @property
    def removed(self) -> bool:
        return self._removed

    @property
    def rows(self) -> Records[JacobianRow]:
        """Its Jacobian, as the solver has it."""
        is_free_ball = self.kind == "ball" and self.swing_limit is None
        return self._rows[:-1] if is_free_ball else self._rows

    @property
    def record(self) -> JointState:
        if self.removed:
            raise ValueError("this joint has been removed from its world")
        return self._records[0]

    @property
    def anchors(self) -> np.ndarray:
        """Its two ends in the world: (2, dimensions)."""
        ends = (self.a.record, self.record.anchor_a), (self.b.record, self.record.anchor_b)
        points = [body.position + body.rotation.rotate(anchor) for body, anchor in ends]
        return read_only("anchors", np.array(points))

    @property
    def force(self) -> np.ndarray:
        """What it did to the second body at the end of the last step (N)."""
        return self._rows["force"] @ self._rows["linear"]

    @property
    def angle(self) -> float:
        """How far a hinge has turned since it was made (rad), counting whole turns."""
        return self._only("angle", "hinge").coordinate

    @property
    def translation(self) -> float:
        """How far a slider has moved along its axis since it was made (m)."""
        axis = self.a.record.rotation.rotate(self._only("translation", "slider").axis_a)
        start, end = self.anchors
        return float((end - start) @ axis)

    @property
    def length(self) -> float:
        """That of a distance joint or a rope, or a spring's at rest (m). Assign it to work a winch."""
        return self._only("length", "distance", "rope", "spring").length

    @length.setter
    def length(self, value: float) -> None:
        record = self._only("length", "distance", "rope", "spring")
        check = checks.non_negative if self.kind == "spring" else checks.positive
        record.length = check("the joint's length", value, "m")
        self._wake()

    @property
    def stiffness(self) -> float:
        """A spring's (N/m)."""
        return self._only("stiffness", "spring").stiffness

    @stiffness.setter
    def stiffness(self, value: float) -> None:
        self._only("stiffness", "spring").stiffness = checks.non_negative("stiffness", value, "N/m")
        self._wake()

    @property
    def damping(self) -> float:
        """A spring's (N·s/m)."""
        return self._only("damping", "spring").damping

    @damping.setter
    def damping(self, value: float) -> None:
        self._only("damping", "spring").damping = checks.non_negative("damping", value, "N·s/m")
        self._wake()

    @property
    def swing_limit(self) -> float | None:
        """How far a ball joint's axis may swing from where it was made (rad), or None."""
        limit = self._only("swing_limit", "ball").upper_limit
        return limit if math.isfinite(limit) else None

    @swing_limit.setter
    def swing_limit(self, value: float | None) -> None:
        record = self._only("swing_limit", "ball")
        if value is not None:
            value = checks.positive("swing_limit", value, "rad")
            if value > math.pi:
                raise checks.refuse("swing_limit", value, "rad", "at most π. Is it in degrees?")
            if not any(record.axis_a):
                raise ValueError("a swing_limit needs an axis, since the anchor is at b's centre")
        record.upper_limit = math.inf if value is None else value
        self._wake()

    @property
    def limits(self) -> tuple[float | None, ...]:
        """A hinge's or a slider's (lower, upper), as in ``set_limits``."""
        record = self._only("limits", "hinge", "slider")
        ends = record.lower_limit, record.upper_limit
        return tuple(end if math.isfinite(end) else None for end in ends)

    @limits.setter
    def limits(self, value: Any) -> None:
        if np.shape(value) != (2,):
            raise checks.refuse("limits", value, self._unit, "(lower, upper)")
        self.set_limits(*value)

    @property
    def motor_speed(self) -> float:
        """A hinge's or a slider's, as in ``set_motor``."""
        return self._only("motor", "hinge", "slider").motor_speed

    @motor_speed.setter
    def motor_speed(self, value: float) -> None:
        strength = self._only("motor", "hinge", "slider").motor_strength
        if value and not strength:
            raise ValueError(f"a motor_speed needs a motor_{self._effort} to reach it with")
        self.set_motor(value, strength)

    @property
    def motor_torque(self) -> float:
        """The most that a hinge's motor can exert (N·m)."""
        return self._only("motor_torque", "hinge").motor_strength

    @motor_torque.setter
    def motor_torque(self, value: float) -> None:
        self.set_motor(self._only("motor_torque", "hinge").motor_speed, value)

    @property
    def motor_force(self) -> float:
        """The most that a slider's motor can exert (N)."""
        return self._only("motor_force", "slider").motor_strength

    @motor_force.setter
    def motor_force(self, value: float) -> None:
        self.set_motor(self._only("motor_force", "slider").motor_speed, value)

    def set_limits(self, lower: float | None, upper: float | None) -> None:
        """Keep a hinge's angle (rad) or a slider's translation (m) between these. None is free."""
        record = self._only("limits", "hinge", "slider")
        check = checks.angle if self.kind == "hinge" else checks.finite
        lower = -math.inf if lower is None else check("the lower of the limits", lower)
        upper = math.inf if upper is None else check("the upper of the limits", upper)
        if upper < lower:
            allowed = f"at least lower, which is {lower:g} {self._unit}"
            raise checks.refuse("upper", upper, self._unit, allowed)
        record.lower_limit = lower
        record.upper_limit = upper
        self._wake()

    def set_motor(self, speed: float, max_torque: float) -> None:
        """Turn a hinge at ``speed`` (rad/s) with at most this torque (N·m). 0 makes it a brake.

        For a slider, they are a speed (m/s) and a force (N).
        """
        record = self._only("motor", "hinge", "slider")
        speed = checks.finite("speed", speed, f"{self._unit}/s")
        unit = "N·m" if self.kind == "hinge" else "N"
        record.motor_strength = checks.non_negative(f"max_{self._effort}", max_torque, unit)
        record.motor_speed = speed
        self._wake()

    def line_up(self, axis: VectorLike) -> None:
        """Fix a new joint's axis, and call its present angle zero."""
        record = self.record
        dimensions = self.a.world.dimensions
        if self.kind == "hinge" and dimensions == 2:
            record.pin_a = Vec1(1.0)  # out of the plane
            axis = Vec2(0.0, 1.0)
        elif axis is None:
            raise ValueError(f"a {self.kind} in {dimensions}D needs an axis")
        axis = direction(checked_vector("axis", axis, dimensions))
        checks.positive("the length of axis", length(axis))
        reference = direction(max(map(axis.normal_with, axis.axes()), key=length))
        record.axis_a = _in_axes_of(self.a, axis)
        record.axis_b = _in_axes_of(self.b, axis)
        record.reference_a = _in_axes_of(self.a, reference)
        record.reference_b = _in_axes_of(self.b, reference)
        if dimensions == 3:
            record.pin_a = record.axis_a
            record.binormal_a = _in_axes_of(self.a, axis.cross(reference))

    @property
    def _unit(self) -> str:
        return "m" if self.kind == "slider" else "rad"

    @property
    def _effort(self) -> str:
        return "force" if self.kind == "slider" else "torque"

    def _only(self, name: str, *kinds: str) -> JointState:
        """Its record, if it is of a kind that has this attribute."""
        if self.kind not in kinds:
            raise Refused(f"a {self.kind} joint has no {name}: use a {' or a '.join(kinds)} joint")
        return self.record

    def _wake(self) -> None:
        if self._is_attached():
            self.a.world.disturb(self.a)
            self.b.world.disturb(self.b)

    def __repr__(self) -> str:
        where = "removed" if self.removed else self.anchors[0].round(3)
        return f"Joint({self.kind}, {where})"


def _in_axes_of(body: Body, vector: AnyVector) -> AnyVector:
    return body.record.rotation.inverse().rotate(vector)
