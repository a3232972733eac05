"""A world's ways to join two bodies. Each checks what it is given, and returns the new ``Joint``."""

from typing import Any

from physlib.checks import VectorLike
from physlib.rigid.body import Body
from physlib.rigid.joints import Joint
from physlib.rigid.state import BALL, DISTANCE, DYNAMIC, HINGE, ROPE, SLIDER, SPRING, WELD


class Joining:
    """The part of ``World`` that makes joints. Anchors and axes are those of the world, as it is now."""

    def distance(
        self,
        a: Body,
        b: Body,
        anchor_a: VectorLike = None,
        anchor_b: VectorLike = None,
        *,
        collide: bool = True,
    ) -> Joint:
        """A rod between two points of the world, one on each body. They default to the centres."""
        return self._attach(
            self._new_distance_joint(DISTANCE, a, b, anchor_a, anchor_b, collide, None)
        )

    def rope(
        self,
        a: Body,
        b: Body,
        anchor_a: VectorLike = None,
        anchor_b: VectorLike = None,
        *,
        length: float | None = None,
        collide: bool = True,
    ) -> Joint:
        """As ``distance``, but it can go slack. With no ``length`` (m), it is just tight now."""
        return self._attach(
            self._new_distance_joint(ROPE, a, b, anchor_a, anchor_b, collide, length)
        )

    def spring(
        self,
        a: Body,
        b: Body,
        anchor_a: VectorLike = None,
        anchor_b: VectorLike = None,
        stiffness: float = 50.0,
        damping: float = 0.0,
        length: float | None = None,
        *,
        collide: bool = True,
    ) -> Joint:
        """As ``distance``, but by Hooke's law: F = −stiffness × stretch − damping × its rate.

        Those are in N/m and N·s/m, and it is stable at any value. With no ``length``, it is at rest.
        """
        joint = self._new_distance_joint(SPRING, a, b, anchor_a, anchor_b, collide, length)
        joint.stiffness = stiffness
        joint.damping = damping
        return self._attach(joint)

    def ball(
        self,
        a: Body,
        b: Body,
        anchor: VectorLike,
        axis: VectorLike = None,
        *,
        swing_limit: float | None = None,
        collide: bool = False,
    ) -> Joint:
        """Pin two bodies together at a point of the world. They may turn about it in any way.

        A ``swing_limit`` (rad) keeps an ``axis`` of b within that angle of where a has it now. By
        default the axis runs from the anchor to b's centre.
        """
        joint = self._new_joint(BALL, a, b, (anchor, anchor), collide)
        outwards = b.center - joint.anchors[1]
        if axis is not None or abs(outwards).max() > 1e-9 * b.record.bounding_radius:
            joint.line_up(outwards if axis is None else axis)
        joint.swing_limit = swing_limit
        return self._attach(joint)

    def hinge(
        self,
        a: Body,
        b: Body,
        anchor: VectorLike,
        axis: VectorLike = None,
        *,
        limits: Any = (None, None),
        motor_speed: float = 0.0,
        motor_torque: float = 0.0,
        collide: bool = False,
    ) -> Joint:
        """A revolute joint: b may only turn on a pin, about an ``axis`` in 3D. See ``Joint``."""
        joint = self._new_joint(HINGE, a, b, (anchor, anchor), collide)
        joint.line_up(axis)
        joint.limits = limits
        joint.motor_torque = motor_torque
        joint.motor_speed = motor_speed
        return self._attach(joint)

    def slider(
        self,
        a: Body,
        b: Body,
        anchor: VectorLike = None,
        axis: VectorLike = None,
        *,
        limits: Any = (None, None),
        motor_speed: float = 0.0,
        motor_force: float = 0.0,
        collide: bool = False,
    ) -> Joint:
        """A prismatic joint: b may only slide along an ``axis`` of a, and cannot turn on it.

        The ``anchor`` defaults to b's centre. ``limits`` are in m, from where it is now.
        """
        anchor = self._own("b", b).center if anchor is None else anchor
        joint = self._new_joint(SLIDER, a, b, (anchor, anchor), collide)
        joint.line_up(axis)
        joint.limits = limits
        joint.motor_force = motor_force
        joint.motor_speed = motor_speed
        return self._attach(joint)

    def weld(self, a: Body, b: Body, anchor: VectorLike = None, *, collide: bool = False) -> Joint:
        """Fix two bodies to each other. The ``anchor`` defaults to the lighter one's centre."""
        lighter = min(self._own("b", b), self._own("a", a), key=lambda body: body.mass)
        anchor = lighter.center if anchor is None else anchor
        return self._attach(self._new_joint(WELD, a, b, (anchor, anchor), collide))

    def _new_joint(
        self, kind: int, a: Body, b: Body, anchors: tuple[Any, Any], collide: bool
    ) -> Joint:
        kinds = self._own("a", a).record.kind, self._own("b", b).record.kind
        if a is b or DYNAMIC not in kinds:
            raise ValueError("a joint needs two different bodies, and one of them must be dynamic")
        return Joint(kind, a, b, anchors, collide)

    def _new_distance_joint(
        self,
        kind: int,
        a: Body,
        b: Body,
        anchor_a: VectorLike,
        anchor_b: VectorLike,
        collide: bool,
        length: float | None,
    ) -> Joint:
        anchor_a = self._own("a", a).center if anchor_a is None else anchor_a
        anchor_b = self._own("b", b).center if anchor_b is None else anchor_b
        joint = self._new_joint(kind, a, b, (anchor_a, anchor_b), collide)
        joint.length = joint.length if length is None else length
        return joint

    def _own(self, name: str, body: Any) -> Body:
        raise NotImplementedError

    def _attach(self, joint: Joint) -> Joint:
        raise NotImplementedError
