"""Islands: groups of dynamic bodies that touch or are joined, directly or through others.

No impulse passes from one island to another, so each has its own substeps. An island that has long
been still goes to *sleep*, and is skipped until something disturbs it: see ``sleep.py``.

Islands are found by union-find. Each body has a parent in its island, and following the parents
leads to the *root*, which is its own parent and names the island. Each contact and each joint
unites two islands, by making one's root the parent of the other's. Then each body, contact and
joint adds what it knows to its island's sums, from which ``substeps.py`` chooses.
"""

import math

import numpy as np

from physlib.compiling import helper
from physlib.compiling.on_demand import on_demand
from physlib.rigid.jacobians import inverse_mass_of
from physlib.rigid.layout import Workspace, colour_and_list, island_of
from physlib.rigid.state import DRIVEN, DYNAMIC, SPRING, BodyState, Contact, Island, State
from physlib.rigid.substeps import link_length
from physlib.union_find import root_of
from physlib.vectors import length


@helper
def find_islands(state: State, work: Workspace) -> None:
    """Label each dynamic body with its island's root, and work out each island's sums."""
    for i, body in enumerate(state.bodies):
        work.parents[i] = i
        work.colours[i] = 0
        body.is_supported = False
    for contact in state.contacts:
        if contact.point_count:
            unite(state, work, contact.a, contact.b)
        state.bodies[contact.a].is_supported |= contact.was_touching
        state.bodies[contact.b].is_supported |= contact.was_touching
    for joint in state.joints:
        unite(state, work, joint.a, joint.b)

    for i, body in enumerate(state.bodies):
        if body.kind == DYNAMIC:
            body.island = root_of(work.parents, i)
            if body.island == i:  # a root is its island's first body
                clear(work.islands[i])
            add_body(work.islands[body.island], body)
    work.totals[0].listed = work.totals[0].colours = 0
    for c, contact in enumerate(state.contacts):
        if contact.point_count:
            root = island_of(state, contact.a, contact.b)
            add_contact(state, work.islands[root], contact)
            colour_and_list(state, work, c, root)
    if len(state.joints):
        add_joints(state, work)


@helper
def unite(state: State, work: Workspace, a: int, b: int) -> None:
    """The ground unites nothing, or the whole world would be one island."""
    if min(state.bodies[a].kind, state.bodies[b].kind) == DYNAMIC:
        root_a = root_of(work.parents, np.int64(a))
        root_b = root_of(work.parents, np.int64(b))
        work.parents[max(root_a, root_b)] = min(root_a, root_b)


@helper
def clear(island: Island) -> None:
    island.bodies = island.points = island.joints = 0
    island.is_awake = island.is_grounded = island.is_driven = False
    island.has_restitution = island.has_rolling_friction = False
    island.least_inverse_mass = island.still_time = island.last_drift = math.inf
    island.most_inverse_mass = island.linked_mass = island.size = island.drift = 0.0
    island.pulls = island.own_loads = island.top_spin = island.substeps_needed = 0.0
    island.approach_rate = island.loads = island.squared_loads = island.path_load = 0.0
    island.joint_load = island.own_joint_load = island.spring_frequency = 0.0


@helper
def add_body(island: Island, body: BodyState) -> None:
    island.bodies += 1
    island.is_awake |= not body.asleep
    island.least_inverse_mass = min(island.least_inverse_mass, body.inverse_mass)
    island.most_inverse_mass = max(island.most_inverse_mass, body.inverse_mass)
    island.pulls += body.pull
    island.own_loads += body.pull / body.min_extent
    island.size = max(island.size, body.bounding_radius)
    island.substeps_needed = max(island.substeps_needed, body.substeps_needed)
    if body.max_extent > 0:
        island.top_spin = max(island.top_spin, length(body.spin))


@helper
def add_contact(state: State, island: Island, contact: Contact) -> None:
    a = state.bodies[contact.a]
    b = state.bodies[contact.b]
    island.points += contact.point_count
    island.has_restitution |= a.restitution + b.restitution > 0
    island.has_rolling_friction |= a.rolling_friction + b.rolling_friction > 0
    if contact.approach_speed > island.approach_rate * contact.min_extent:
        island.approach_rate = contact.approach_speed / contact.min_extent
    island.loads += contact.load
    island.squared_loads += contact.load**2
    # In pulls, this is the weight of as many bodies as the contact holds up.
    carried = contact.lasting_force * max(a.inverse_mass, b.inverse_mass)
    fraction = carried / island.pulls if carried < island.pulls else 1.0
    island.path_load += contact.load * fraction**2
    if min(a.kind, b.kind) != DYNAMIC:
        add_ground(island, a if a.kind != DYNAMIC else b)


@helper
def add_ground(island: Island, ground: BodyState) -> None:
    """A static or driven body holds the island. One that is moving wakes it."""
    island.is_grounded = True
    if ground.kind == DRIVEN:
        island.is_driven = True
        island.is_awake |= length(ground.velocity) + length(ground.spin) > 0
        island.top_spin = max(island.top_spin, length(ground.spin))


@on_demand("")
def add_joints(state: State, work: Workspace) -> None:
    for joint in state.joints:
        island = work.islands[island_of(state, joint.a, joint.b)]
        a = state.bodies[joint.a]
        b = state.bodies[joint.b]
        island.joints += 1
        island.joint_load = max(island.joint_load, joint.load)
        if min(a.kind, b.kind) != DYNAMIC:
            add_ground(island, a if a.kind != DYNAMIC else b)
        else:
            island.linked_mass += 1 / max(a.inverse_mass, b.inverse_mass)
        if joint.kind == SPRING:
            turning = inverse_mass_of(state, state.rows[joint.first_row])  # 0 before the first step
            inverse_mass = max(turning, a.inverse_mass + b.inverse_mass)
            frequency = math.sqrt(joint.stiffness * inverse_mass)
            island.spring_frequency = max(island.spring_frequency, frequency)
        else:
            own_load = max(a.pull, b.pull) / link_length(state, joint)
            island.own_joint_load = max(island.own_joint_load, own_load)
            for body, anchor in (a, joint.anchor_a), (b, joint.anchor_b):
                if length(anchor) > 0:  # even a ball swings such an anchor round
                    island.top_spin = max(island.top_spin, length(body.spin))
