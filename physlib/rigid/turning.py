"""Friction on something that turns, such as a roundabout, whose contacts go round with it.

A manifold is found once in a step. If its arms stayed as they were, friction would send a box off
along the tangent in each step, and the box would creep outwards. So each point moves with the
*rider*, which is the smaller body of its pair, and the arms follow.
"""

from physlib.compiling.branchless import if_negative
from physlib.compiling.lanes import gather
from physlib.compiling.on_demand import on_demand
from physlib.compiling.records import Records
from physlib.rigid.contacts import Contacts
from physlib.rigid.state import BodyState


@on_demand("")
def turn_arms(bodies: Records[BodyState], contacts: Contacts, time: float) -> None:
    """Move each contact's points on by a time (s)."""
    for manifold in contacts.manifolds:
        a = gather(bodies, manifold.a)
        b = gather(bodies, manifold.b)
        a_rides = if_negative(a.max_extent - b.max_extent, 1.0, 0.0)
        b_rides = 1.0 - a_rides
        # A point turns about the rider's centre only as far as both bodies turn. A ball's never does.
        a_is_slower = if_negative(a.spin.dot(a.spin) - b.spin.dot(b.spin), 1.0, 0.0)
        spin = a.spin * a_is_slower + b.spin * (1.0 - a_is_slower)
        spin *= if_negative(-a.max_extent * b.max_extent, 1.0, 0.0)
        span = if_negative(-a.max_extent - b.max_extent, time, 0.0)
        relative = b.velocity - a.velocity
        for k in range(manifold.first, manifold.last):
            constraint = contacts.constraints[k]
            turning = spin.cross(constraint.arm_a * a_rides + constraint.arm_b * b_rides)
            constraint.arm_a += (turning + relative * b_rides) * span
            constraint.arm_b += (turning - relative * a_rides) * span
