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
from physlib.compiling.records import Index
from physlib.rigid.jacobians import anchors_of, inverse_mass_of
from physlib.rigid.layout import NO_ISLAND, Workspace, colour_and_list, island_of
from physlib.rigid.state import (
    DRIVEN,
    DYNAMIC,
    SPRING,
    STATIC,
    BodyState,
    Contact,
    Island,
    State,
    is_scenery,
)
from physlib.rigid.substeps import link_length, substeps_for_strain
from physlib.union_find import root_of
from physlib.vectors import AnyVector, direction, length


@helper
def find_islands(state: State, work: Workspace, steps: float) -> None:
    """Label each dynamic body with its island's root, and work out each island's sums.

    ``steps`` is the fraction of a whole step that is about to be taken.
    """
    parents = work.parents
    down = direction(state.gravity)
    for i, body in enumerate(state.bodies):
        parents[i] = i if body.kind == DYNAMIC else NO_ISLAND
        work.colours[i] = body.scenery_near = 0
    work.totals[0].listed = work.totals[0].colours = 0
    for c, contact in enumerate(state.contacts):
        if contact.point_count:
            unite(parents, contact.a, contact.b)
            colour_and_list(work, contact, c)
        if contact.has_scenery:
            state.bodies[contact.a].scenery_near += is_scenery(state.bodies[contact.b])
            state.bodies[contact.b].scenery_near += is_scenery(state.bodies[contact.a])
    for joint in state.joints:
        unite(parents, Index(joint.a), Index(joint.b))

    for i, body in enumerate(state.bodies):
        if body.kind == DYNAMIC:
            body.island = parents[i] = parents[parents[i]]  # a parent comes first, and has its root
            if body.island == i:
                clear(work.islands[i])
            add_body(work.islands[body.island], body, state.gravity, down)
    for listed in work.listed[: work.totals[0].listed]:
        contact = state.contacts[listed.contact]
        listed.island = max(parents[contact.a], parents[contact.b])  # the ground's is less than any
        add_contact(state, work.islands[listed.island], contact, down)
    if len(state.joints):
        add_joints(state, work, steps)


@helper
def unite(parents: np.ndarray, a: int, b: int) -> None:
    """The ground unites nothing, or the whole world would be one island."""
    if parents[a] != parents[b] and min(parents[a], parents[b]) != NO_ISLAND:
        root_a = root_of(parents, parents[a])
        root_b = root_of(parents, parents[b])
        root = min(root_a, root_b)
        parents[a] = parents[b] = parents[max(root_a, root_b)] = root


@helper
def clear(island: Island) -> None:
    island.bodies = island.points = island.joints = 0
    island.is_awake = island.is_grounded = island.is_driven = island.is_hung = False
    island.has_restitution = island.has_rolling_friction = island.has_motor = False
    island.least_inverse_mass = island.still_time = island.last_drift = island.lowest = math.inf
    island.highest = -math.inf
    island.most_inverse_mass = island.linked_mass = island.size = island.drift = 0.0
    island.pulls = island.own_loads = island.top_spin = island.substeps_needed = 0.0
    island.approach_rate = island.depth = island.loads = island.squared_loads = 0.0
    island.path_loads = island.thrust_loads = island.most_carried = island.ground_carried = 0.0
    island.joint_load = island.own_joint_load = island.top_swing = 0.0
    island.joint_substeps = island.spring_frequency = 0.0


@helper
def add_body(island: Island, body: BodyState, gravity: AnyVector, down: AnyVector) -> None:
    island.bodies += 1
    island.is_awake |= not body.asleep
    island.least_inverse_mass = min(island.least_inverse_mass, body.inverse_mass)
    island.most_inverse_mass = max(island.most_inverse_mass, body.inverse_mass)
    add_material(island, body)
    island.pulls += body.pull
    island.own_loads += length(gravity) / body.min_extent
    island.size = max(island.size, body.bounding_radius)
    island.substeps_needed = max(island.substeps_needed, body.substeps_needed)
    if body.max_extent > 0:
        island.top_spin = max(island.top_spin, length(body.spin))
        island.lowest = min(island.lowest, -body.position.dot(down))
        island.highest = max(island.highest, -body.position.dot(down))


@helper
def add_contact(state: State, island: Island, contact: Contact, down: AnyVector) -> None:
    island.points += contact.point_count
    if contact.approach_speed > island.approach_rate * contact.min_extent:
        island.approach_rate = contact.approach_speed / contact.min_extent
    if contact.depth > island.depth * contact.min_extent:
        island.depth = contact.depth / contact.min_extent
    island.loads += contact.load
    island.squared_loads += contact.load**2
    if contact.point_count > 1:
        path_load = contact.load * contact.carried**3
        island.path_loads += path_load
        island.thrust_loads += path_load * (1 - contact.normal.dot(down) ** 2)
    island.most_carried = max(island.most_carried, contact.carried)
    if contact.has_scenery:
        for body in state.bodies[contact.a], state.bodies[contact.b]:
            if body.kind != DYNAMIC:
                island.ground_carried += contact.carried
                add_material(island, body)
                add_ground(island, body)


@helper
def add_material(island: Island, body: BodyState) -> None:
    island.has_restitution |= body.restitution > 0
    island.has_rolling_friction |= body.rolling_friction > 0


@helper
def add_ground(island: Island, ground: BodyState) -> None:
    """A static or driven body holds the island. One that is moving wakes it."""
    island.is_grounded = True
    if ground.kind == DRIVEN:
        island.is_driven = True
        island.is_awake |= length(ground.velocity) + length(ground.spin) > 0
        island.top_spin = max(island.top_spin, length(ground.spin))


@on_demand("")
def add_joints(state: State, work: Workspace, steps: float) -> None:
    for joint in state.joints:
        island = work.islands[island_of(state, joint.a, joint.b)]
        a = state.bodies[joint.a]
        b = state.bodies[joint.b]
        island.joints += 1
        island.has_motor |= joint.motor_speed != 0
        island.joint_load = max(island.joint_load, joint.load)
        island.joint_substeps = max(island.joint_substeps, substeps_for_strain(joint, steps))
        if min(a.kind, b.kind) != DYNAMIC:
            add_ground(island, a if a.kind != DYNAMIC else b)
            island.is_hung = True
        else:
            island.linked_mass += 1 / max(a.inverse_mass, b.inverse_mass)
        if joint.kind == SPRING:
            turning = inverse_mass_of(state, state.rows[joint.first_row])  # 0 before the first step
            inverse_mass = max(turning, a.inverse_mass + b.inverse_mass)
            frequency = math.sqrt(joint.stiffness * inverse_mass)
            island.spring_frequency = max(island.spring_frequency, frequency)
        else:
            own_load = length(state.gravity) / link_length(state, joint)
            island.own_joint_load = max(island.own_joint_load, own_load)
        for body, anchor in (a, joint.anchor_a), (b, joint.anchor_b):
            if body.kind != STATIC:
                speed = length(body.spin.cross(body.rotation.rotate(anchor)))
                island.top_swing = max(island.top_swing, speed / link_length(state, joint))
        if joint.kind <= SPRING:  # the line between the anchors swings too
            speed = length(anchors_of(state, joint).velocity)
            island.top_swing = max(island.top_swing, speed / link_length(state, joint))
