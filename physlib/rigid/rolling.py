"""Rolling friction: a torque against the turning of one body on another.

A real wheel flattens a little, and loses energy as it does. As on the billiard table, the
coefficient μᵣ is chosen so that a ball or a disc on level ground slows at μᵣ g. To roll more slowly
it must lose both its speed and its spin. So with the normal force N and the radius R, the torque is
at most

    μᵣ N (R + I / (m R))

It is solved as friction is, by clamping an accumulated impulse, so a ball comes to a true stop.
Spinning on the spot has a limit of its own, which is the same size.
"""

import numpy as np

from physlib.compiling import helper
from physlib.compiling.lanes import WIDTH, lane_of
from physlib.compiling.on_demand import on_demand
from physlib.effective_mass import angular_term
from physlib.rigid.contacts import Contacts
from physlib.rigid.state import DYNAMIC, BodyState, Contact, State, points_of
from physlib.vectors import Spin, length


@on_demand("rolling friction")
def warm_start_rolling(state: State, contacts: Contacts, h: float) -> None:
    for place, c in enumerate(contacts.numbers):
        contact = state.contacts[c]
        if not state.settings.warm_starting:
            contact.rolling_torque *= 0.0
        if not is_repeated(contacts.numbers, place):
            apply_angular_impulse(state, contact, contact.rolling_torque * h)


@on_demand("")
def relax_rolling(state: State, contacts: Contacts, h: float) -> None:
    """One iteration towards the torques that would stop each pair from turning on each other."""
    for place, c in enumerate(contacts.numbers):
        if is_repeated(contacts.numbers, place):
            continue
        contact = state.contacts[c]
        a = state.bodies[contact.a]
        b = state.bodies[contact.b]
        spin = b.spin - a.spin
        inverse_inertia = 0.0  # more than that about any one axis, so that it cannot overshoot
        for axis in spin.axes():
            inverse_inertia += angular_term(a.inverse_inertia, axis)
            inverse_inertia += angular_term(b.inverse_inertia, axis)
        wanted = contact.rolling_torque - spin * (1 / (inverse_inertia * h))
        rolling = contact.normal.moment(wanted.cross(contact.normal))  # its part along the surface
        limit = max(a.rolling_friction, b.rolling_friction) * normal_impulse(contacts, place) / h
        limit *= lever_of(state, c, rolling)
        torque = at_most(rolling, limit) + at_most(wanted - rolling, limit)
        apply_angular_impulse(state, contact, (torque - contact.rolling_torque) * h)
        contact.rolling_torque = torque


@helper
def lever_of(state: State, c: int, axis: Spin) -> float:
    """R + I/(m R) about an axis, for the smaller of a pair's dynamic bodies (m)."""
    contact = state.contacts[c]
    point = points_of(state, c)[0]
    a = state.bodies[contact.a]
    b = state.bodies[contact.b]
    is_a = b.kind != DYNAMIC or (a.kind == DYNAMIC and a.bounding_radius < b.bounding_radius)
    body: BodyState = a if is_a else b
    radius = max(abs(contact.normal.dot(point.arm_a if is_a else point.arm_b)), body.min_extent)
    about = axis * (1 / length(axis)) if length(axis) > 0 else axis.axes()[0]
    return radius + body.inverse_mass / (angular_term(body.inverse_inertia, about) * radius)


@helper
def at_most(torque: Spin, limit: float) -> Spin:
    return torque * (limit / length(torque)) if length(torque) > limit else torque


@helper
def apply_angular_impulse(state: State, contact: Contact, impulse: Spin) -> None:
    a = state.bodies[contact.a]
    b = state.bodies[contact.b]
    a.spin -= a.inverse_inertia.spin_from(impulse)
    b.spin += b.inverse_inertia.spin_from(impulse)


@helper
def normal_impulse(contacts: Contacts, place: int) -> float:
    """That of all the points of the contact in one lane, in this substep (N·s)."""
    manifold = contacts.manifolds[place // WIDTH]
    total = 0.0
    for k in range(manifold.first, manifold.last):
        total += lane_of(contacts.constraints[k].normal_impulse, place % WIDTH)
    return total


@helper
def is_repeated(numbers: np.ndarray, place: int) -> bool:
    """A bundle's spare lanes repeat its last contact."""
    return place > 0 and numbers[place] == numbers[place - 1]
