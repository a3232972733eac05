"""Collide and slide: one small ball's flight among fixed obstacles, for one step.

Start reading at ``collide_and_slide``, at the end. Until the step is used up, it repeats this:

1. Find the first time of impact along the ball's parabola, and move there.
2. Bounce.
3. If the hop would be over within the step, the ball is in *resting contact*. Take away its
   motion into the surface, so that it slides along it, with friction.

The ball only ever moves along a stretch that is known to be clear, so it cannot end up beyond
anything, however thin. Particles and the nodes of soft bodies both move in this way.

A ball is kept a *skin* away from every surface: a hair more than rounding can lose. It counts as
hitting only within half a skin. So it slides over the seam between two flush boxes, and yet
cannot slip under a box that stands on the floor.

Forces and impulses are for each kilogram. This file is also translated for the GPU, and so keeps
to a very plain Python.
"""

import math
from typing import NamedTuple

from physlib.compiling import helper
from physlib.geometry.obstacles import Obstacles
from physlib.geometry.surfaces import FAR, next_near, surface_of_part
from physlib.impacts import bounce, friction_kick
from physlib.vectors import AnyVector, Vector

MAX_IMPACTS = 1000  # in one step. After so many, the ball waits where it is for the next.
MAX_ADVANCES = 60
MAX_WIDENINGS = 350  # enough to widen a search from the thinnest skin to a kilometre
ROUNDING = 2.0**-52  # the relative error of one sum, in 64 bits
SAME_NORMAL = 1e-11  # the squared difference between two normals that count as one
MIN_SINE_SQUARED = 1e-6  # of the angle between two surfaces. With less, they count as parallel.


class Flight(NamedTuple):
    """A ball of this ``radius`` (m), under a steady acceleration for a ``duration`` (s)."""

    position: AnyVector
    velocity: AnyVector
    acceleration: AnyVector
    radius: float
    duration: float


class Hit(NamedTuple):
    """When (s) a flight meets the obstacle of this ``number``, and the normal and gap (m) then.

    The number is −1 if it meets none.
    """

    number: int
    time: float
    normal: AnyVector
    gap: float


class RestingContact(NamedTuple):
    """A surface that the ball rests on, and its μ. With a zero normal it stands for none."""

    normal: AnyVector
    friction: float


class Constrained(NamedTuple):
    """A vector with its parts along some contacts' normals taken away."""

    tangential: AnyVector  # what is left
    max_friction: float  # Σ μ N, where N is the part that each contact takes away


class Landing(NamedTuple):
    """The end of a flight."""

    position: AnyVector
    velocity: AnyVector
    max_friction: float  # m/s: the greatest friction impulse that its contacts could have given


@helper
def travel_of(flight: Flight) -> float:
    """The farthest that it can get (m): |v| t + ½ |a| t²."""
    speed = math.sqrt(flight.velocity.dot(flight.velocity))
    acceleration = math.sqrt(flight.acceleration.dot(flight.acceleration))
    return (speed + acceleration * flight.duration / 2.0) * flight.duration


@helper
def skin_for(obstacles: Obstacles, flight: Flight, precision: float, rounding: float) -> float:
    """The skin (m), for positions stored to a relative ``precision`` and sums with ``rounding``.

    Both errors grow with the size of the numbers. The factors 2 and 16 leave room for several of
    each, and the last term keeps the skin above zero.
    """
    size = math.sqrt(flight.position.dot(flight.position)) + travel_of(flight)
    return 2.0 * precision * size + 16.0 * rounding * (size + obstacles.size) + 1e-30


@helper
def after(flight: Flight, time: float) -> Flight:
    """What is left of a flight after a time (s)."""
    velocity = flight.velocity + flight.acceleration * time
    position = flight.position + (flight.velocity + velocity) * (time / 2.0)
    return Flight(position, velocity, flight.acceleration, flight.radius, flight.duration - time)


@helper
def time_to_close(gap: float, speed: float, acceleration: float) -> float:
    """The first t at which speed t + ½ acceleration t² = gap, in the form that loses no digits.

    It is ``FAR`` if the gap never closes.
    """
    discriminant = speed * speed + 2.0 * acceleration * gap
    if speed > 0.0 and discriminant >= 0.0:
        return 2.0 * gap / (speed + math.sqrt(discriminant))
    if acceleration > 0.0:
        return (math.sqrt(discriminant) - speed) / acceleration
    return FAR


@helper
def stays_on_surface(flight: Flight, start: Hit, hit: Hit, skin: float) -> bool:
    """Does it start on the very plane that it will hit, and hardly leave it in between?

    Such a ball is in contact already, so ``hit_on`` reports its hit at once, at time 0.
    """
    turned = hit.normal - start.normal
    rising = flight.velocity.dot(start.normal)
    falling = -flight.acceleration.dot(start.normal)
    hops = rising > 0.0 and rising * rising > 8.0 * falling * skin  # v² / 2a is over four skins
    return start.gap < 2.0 * skin and turned.dot(turned) < SAME_NORMAL and not hops


@helper
def hit_on(obstacles: Obstacles, number: int, flight: Flight, skin: float) -> Hit:
    """The time of impact with one obstacle, by conservative advancement.

    A convex shape lies wholly behind its nearest tangent plane. So it is safe to fly as far as
    that plane, and to repeat from there. A flat face is reached in the first iteration.
    """
    surface = surface_of_part(obstacles, number, flight.position)
    start = Hit(number, 0.0, surface.normal, surface.distance - flight.radius)
    hit = start
    now = flight
    for _ in range(MAX_ADVANCES):
        if hit.gap < skin / 2.0:
            break
        speed = -now.velocity.dot(hit.normal)
        acceleration = -now.acceleration.dot(hit.normal)
        # Aiming at a quarter of a skin gets the gap below half a skin, and yet never to zero.
        time = hit.time + time_to_close(hit.gap - skin / 4.0, speed, acceleration)
        if not time <= flight.duration:
            return Hit(-1, FAR, start.normal, start.gap)
        now = after(flight, time)
        surface = surface_of_part(obstacles, number, now.position)
        hit = Hit(number, time, surface.normal, surface.distance - flight.radius)
    if stays_on_surface(flight, start, hit, skin):
        return start
    return hit


@helper
def first_hit(obstacles: Obstacles, flight: Flight, skin: float) -> Hit:
    """The earliest hit on any obstacle. Of several at once, it is that with the least gap."""
    first = Hit(-1, FAR, flight.position.up(), FAR)
    max_distance = travel_of(flight) + flight.radius + 2.0 * skin
    count = len(obstacles.shapes)
    number = -1
    for _ in range(count):
        number = next_near(obstacles, number + 1, count, flight.position, max_distance)
        if number == count:
            break
        hit = hit_on(obstacles, number, flight, skin)
        sooner = hit.time < first.time or (hit.time == first.time and hit.gap < first.gap)
        if hit.number >= 0 and sooner:
            first = hit
    return first


@helper
def constrained(vector: Vector, one: RestingContact, other: RestingContact) -> Constrained:
    """Add N₁n₁ + N₂n₂ to a vector, with the N that leave it no part along either normal.

    For an acceleration, N₁ and N₂ are the normal forces. With c = n₁ · n₂, they solve
    N₁ + c N₂ = −vector · n₁ and c N₁ + N₂ = −vector · n₂. If n₂ is zero, this just takes away
    the part along n₁.
    """
    cosine = one.normal.dot(other.normal)
    sine_squared = max(1.0 - cosine * cosine, MIN_SINE_SQUARED)
    into_one = -vector.dot(one.normal)
    into_other = -vector.dot(other.normal)
    of_one = (into_one - cosine * into_other) / sine_squared
    of_other = (into_other - cosine * into_one) / sine_squared
    tangential = vector + one.normal * of_one + other.normal * of_other
    max_friction = one.friction * max(of_one, 0.0) + other.friction * max(of_other, 0.0)
    return Constrained(tangential, max_friction)


@helper
def sliding(flight: Flight, one: RestingContact, other: RestingContact) -> Flight:
    """The same flight along a surface, or along a crease, with Coulomb friction.

    A *crease* is the line where two surfaces meet.
    """
    velocity = constrained(flight.velocity, one, other).tangential
    force = constrained(flight.acceleration, one, other)
    # Friction opposes the velocity that it would end with, by an impulse of at most μ N t.
    ending = velocity + force.tangential * flight.duration
    max_impulse = force.max_friction * flight.duration
    # With a zero normal, all of ``ending`` is sliding. μ is in ``max_impulse`` already, so the
    # friction is given as 1. The last 1 means no damping.
    friction_impulse = friction_kick(ending, ending * 0.0, max_impulse, 1.0, 1.0)
    acceleration = force.tangential + friction_impulse * (1.0 / max(flight.duration, 1e-30))
    return Flight(flight.position, velocity, acceleration, flight.radius, flight.duration)


@helper
def enters(flight: Flight, contact: RestingContact, skin: float) -> bool:
    """Would a flight end up inside a surface that it is touching?"""
    mean_velocity = flight.velocity + flight.acceleration * (flight.duration / 2.0)
    return mean_velocity.dot(contact.normal) * flight.duration < -skin / 2.0


@helper
def resting(
    flight: Flight, new: RestingContact, last: RestingContact, older: RestingContact, skin: float
) -> Flight:
    """Slide along the newest surface, or else along its crease with another, or else stay put."""
    alone = sliding(flight, new, RestingContact(new.normal * 0.0, 0.0))
    if not (enters(alone, last, skin) or enters(alone, older, skin)):
        return alone
    crease = sliding(flight, new, last)
    if enters(alone, last, skin) and not enters(crease, older, skin):
        return crease
    crease = sliding(flight, new, older)
    if enters(alone, older, skin) and not enters(crease, last, skin):
        return crease
    zero = flight.velocity * 0.0
    return Flight(flight.position, zero, zero, flight.radius, flight.duration)


@helper
def is_buried(obstacles: Obstacles, point: Vector) -> bool:
    """Is a point inside any obstacle?"""
    count = len(obstacles.shapes)
    number = -1
    for _ in range(count):
        number = next_near(obstacles, number + 1, count, point, 0.0)
        if number == count:
            break
        if surface_of_part(obstacles, number, point).distance <= 0.0:
            return True
    return False


@helper
def free_point_near(obstacles: Obstacles, point: Vector, distance: float) -> Vector:
    """For a point buried where two solids meet. It tries each axis, farther and farther out."""
    for _ in range(MAX_WIDENINGS):
        for axis in point.axes():
            if not is_buried(obstacles, point + axis * distance):
                return point + axis * distance
            if not is_buried(obstacles, point - axis * distance):
                return point - axis * distance
        distance *= 1.25  # small steps, so that it ends not far outside
    return point


@helper
def lifted(
    obstacles: Obstacles, position: Vector, hit: Hit, other_normal: Vector, skin: float
) -> Vector:
    """The position a skin above the surface that was hit.

    ``other_normal`` is that of another surface that the ball touches there, or zero. If the two
    make a wedge, the ball is lifted along that surface, and not into it.
    """
    height = skin - hit.gap
    lift = hit.normal - other_normal * min(hit.normal.dot(other_normal), 0.0)
    sine_squared = lift.dot(lift)
    if sine_squared >= MIN_SINE_SQUARED:
        # A move by ``lift`` raises the ball by ``sine_squared`` along the normal that was hit.
        return position + lift * (height / sine_squared)
    # The two surfaces face each other, so no move along one leads away from the other.
    if hit.gap < skin / 2.0 and is_buried(obstacles, position):
        return free_point_near(obstacles, position, height)
    return position + hit.normal * height


@helper
def collide_and_slide(obstacles: Obstacles, flight: Flight, skin: float) -> Landing:
    """Follow a flight to its end. One that starts inside an obstacle is first put outside it."""
    radius = max(flight.radius - skin, 0.0)  # so that the skin takes no room
    path = Flight(flight.position, flight.velocity, flight.acceleration, radius, flight.duration)
    no_contact = RestingContact(flight.position * 0.0, 0.0)
    last = no_contact  # the two newest resting contacts at this place
    older = no_contact
    last_normal = no_contact.normal  # of the last hit at this place, resting or not
    max_friction = 0.0
    for _ in range(MAX_IMPACTS):
        hit = first_hit(obstacles, path, skin)
        if hit.number < 0:
            path = after(path, path.duration)
            break
        if hit.time > 0.0:  # it moves on, and leaves behind what it touched
            path = after(path, hit.time)
            last = no_contact
            older = no_contact
            last_normal = no_contact.normal

        position = lifted(obstacles, path.position, hit, last_normal, skin)
        last_normal = hit.normal
        material = obstacles.shapes[hit.number].material
        velocity = bounce(path.velocity, hit.normal, material)
        max_friction += material.friction * (velocity - path.velocity).dot(hit.normal)
        # Its mean speed away from the surface, for the rest of the step. It is negative if the
        # hop would be over by then.
        mean_rising = (velocity + path.acceleration * (path.duration / 2.0)).dot(hit.normal)
        path = Flight(position, velocity, flight.acceleration, radius, path.duration)

        if mean_rising * flight.duration > skin or flight.duration == 0.0:  # it flies off
            last = no_contact
            older = no_contact
        else:
            contact = RestingContact(hit.normal, material.friction)
            force = constrained(path.acceleration, contact, no_contact)
            max_friction += force.max_friction * path.duration
            path = resting(path, contact, last, older, skin)
            older = last
            last = contact
    return Landing(path.position, path.velocity, max_friction)
