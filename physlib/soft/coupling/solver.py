"""All of one soft body's pins and contacts in a substep, by warm-started sequential impulses."""

import numpy as np

from physlib.compiling import announced, helper, uncounted_kernel
from physlib.compiling.records import Records
from physlib.geometry.proxies import ShapeTables
from physlib.soft.coupling.contacts import (
    TOLERANCE,
    exchange,
    let_pass,
    prepare_contact,
    relative_velocity,
    solve_contact,
)
from physlib.soft.coupling.pins import prepare_pin, solve_pin
from physlib.soft.coupling.state import BodyCopy, Contact, Neighbour, Pin
from physlib.soft.nodes import Node

MAX_ITERATIONS = 300


@announced("the contacts between soft and rigid bodies")
@uncounted_kernel
def prepare(
    nodes: Records[Node],
    copies: Records[BodyCopy],
    neighbours: Records[Neighbour],
    tables: ShapeTables,
    contacts: Records[Contact],
    pins: Records[Pin],
    active: np.ndarray,
    gravity: float,
    h: float,
) -> int:
    """List the ``active`` contacts, and warm start them. Returns how many there are."""
    for pin in pins:
        prepare_pin(nodes[pin.node], copies[pin.slot], pin, h)
    count = 0
    for number, contact in enumerate(contacts):
        slot = contact.slot
        if prepare_contact(nodes, copies[slot], neighbours[slot], tables, contact, gravity, h):
            active[count] = number
            count += 1
        else:
            contact.normal_force = 0.0
            contact.friction_force *= 0.0
    warm_start(nodes, copies, contacts, active[:count], h)
    for number in active[:count]:
        contact = contacts[number]
        if contact.normal_force == 0:
            let_pass(nodes, copies[contact.slot], neighbours[contact.slot], tables, contact, h)
    return count


@uncounted_kernel
def solve(
    nodes: Records[Node],
    copies: Records[BodyCopy],
    contacts: Records[Contact],
    pins: Records[Pin],
    active: np.ndarray,
    h: float,
) -> None:
    """Solve each pin and each active contact in turn, until the forces stop changing."""
    pin_force = 0.0  # the largest so far
    last_change = 0.0  # a sum of the squares of forces
    for iteration in range(MAX_ITERATIONS):
        change = 0.0
        solved = True
        for pin in pins:
            force = solve_pin(nodes[pin.node], copies[pin.slot], pin) / h
            pin_force = max(pin_force, force)
            solved &= force <= TOLERANCE * pin_force
            change += force**2
        for number in active:
            contact = contacts[number]
            solve_contact(nodes, copies[contact.slot], contact, h)
            squared = contact.change.dot(contact.change)
            solved &= squared * h * h <= (contact.effective_mass * contact.tolerance) ** 2
            change += squared
        if solved or iteration == MAX_ITERATIONS - 1:
            break
        beta = change / last_change if change < last_change else 0.0
        last_change = change
        for number in active:
            hurry(nodes, copies[contacts[number].slot], contacts[number], beta, h)


@helper
def power_of(
    nodes: Records[Node], copies: Records[BodyCopy], contacts: Records[Contact], active: np.ndarray
) -> float:
    """The rate (W) at which the forces work on velocities beyond those that they are meant for."""
    power = 0.0
    for number in active:
        contact = contacts[number]
        velocity = relative_velocity(nodes, copies[contact.slot], contact)
        power += contact.normal_force * (velocity.dot(contact.normal) - contact.least_speed)
        power += contact.friction_force.dot(velocity - contact.unseen_velocity)
    return power


@helper
def warm_start(
    nodes: Records[Node],
    copies: Records[BodyCopy],
    contacts: Records[Contact],
    active: np.ndarray,
    h: float,
) -> None:
    """Apply the last substep's forces, but only as much of them as takes energy away.

    After a hit they are far too large, and the iterations might not take all the excess back.
    """
    for number in active:
        contact = contacts[number]
        contact.friction_force -= contact.normal * contact.normal.dot(contact.friction_force)
    before = power_of(nodes, copies, contacts, active)
    for number in active:
        contact = contacts[number]
        force = contact.normal * contact.normal_force + contact.friction_force
        exchange(nodes, copies[contact.slot], contact, force * h)
    after = power_of(nodes, copies, contacts, active)
    if after <= 0:
        return
    excess = after / (after - min(before, 0.0))  # the fraction that leaves the power at zero
    for number in active:
        contact = contacts[number]
        force = contact.normal * contact.normal_force + contact.friction_force
        exchange(nodes, copies[contact.slot], contact, force * (-excess * h))
        contact.normal_force *= 1 - excess
        contact.friction_force *= 1 - excess


@helper
def hurry(nodes: Records[Node], copy: BodyCopy, contact: Contact, beta: float, h: float) -> None:
    """Carry a force on, by the fraction ``beta`` of the way that it has been going.

    A box on a rug presses on the floor through nodes that are a thousand times lighter, and plain
    iterations would pass on a thousandth of its weight each. This is the conjugate gradient method.

    Source: Silcowitz-Hansen, Niebe and Erleben, "A Nonsmooth Nonlinear Conjugate Gradient Method
    for Interactive Contact Force Problems" (2010).
    """
    more = contact.trend * beta
    contact.trend = more + contact.change
    if beta > 0 and more.dot(more) > 0:
        along_normal = more.dot(contact.normal)
        contact.normal_force += along_normal
        contact.friction_force += more - contact.normal * along_normal
        exchange(nodes, copy, contact, more * h)
