"""The records that the engine reads and writes. Look a field up here when you meet it.

Every pair of bodies is called ``a`` and ``b``, and its normal points from a to b. An *arm* runs
from a body's centre of mass to a point. A *gap*, which Box2D calls a separation, is the distance
between two surfaces along their normal, and is negative where they overlap.

A body has one or more convex *parts*. Each is a *core*, such as a ball's centre or a capsule's
segment, grown by a ``radius``. ``min_extent`` is half a part's thickness, and every tolerance in
the engine is a fraction of it. ``max_extent`` is the distance from the centre of mass to the core's
farthest vertex. A *proxy* is a core with a position and a rotation. In the code, ``r.moment(n)`` is
the cross product r × n.
"""

from typing import NamedTuple

import numpy as np

from physlib.compiling import helper
from physlib.compiling.records import AlignedRecord, Index, Record, Records, WideRecord
from physlib.geometry.bvh import Tree
from physlib.geometry.manifold_points import max_manifold_points
from physlib.geometry.proxies import ShapeTables
from physlib.rigid.constraints import Softness
from physlib.rotations import InverseInertia, InverseInertiaMatrix, Rotation
from physlib.vectors import AnyVector, Spin

# Kinds of body. A driven, or kinematic, one keeps the motion that it is given, whatever it meets.
REMOVED, STATIC, DRIVEN, DYNAMIC = range(4)
# Kinds of joint. A hinge is also called a revolute joint, and a slider a prismatic one.
DISTANCE, ROPE, SPRING, BALL, HINGE, SLIDER, WELD = range(7)
# Kinds of row: C = 0, C ≥ 0, a speed to aim for, Hooke's law, and one that is not in use.
EQUALITY, INEQUALITY, MOTOR, ELASTIC, UNUSED = range(5)


class BodyState(AlignedRecord):
    """One body. What the solver reads most comes first, to be in one line of the cache."""

    velocity: AnyVector  # of its centre of mass (m/s)
    spin: Spin  # its angular velocity, in the world's axes (rad/s)
    delta_position: AnyVector  # how far it has moved so far in this step (m)
    delta_rotation: Spin  # how far it has turned, as an axis times an angle (rad)
    turn_travel: float  # the farthest that turning moved a point of it in the last step (m)
    turn_speed: float  # the fastest that turning moves one now (m/s)

    position: AnyVector  # of its centre of mass (m)
    kind: Index
    asleep: Index
    pull: float  # the length of its acceleration (m/s²)
    max_extent: float  # the greatest of its parts'
    bounding_radius: float  # from its centre of mass to its farthest point (m)
    inverse_mass: float  # 0 unless it is dynamic (1/kg)
    inverse_inertia: InverseInertiaMatrix  # in the world's axes, as the step began

    rotation: Rotation
    acceleration: AnyVector  # from gravity and the other forces, throughout this step (m/s²)
    step_torque: Spin  # the torque throughout this step (N·m)
    local_inverse_inertia: InverseInertia  # in its own axes
    substep: float  # the length of its last one (s), or 0 if it followed its parabola exactly
    free_velocity: AnyVector  # in this substep, after the forces and before any impulse
    free_spin: Spin
    friction: float  # its coefficients
    rolling_friction: float
    restitution: float
    min_extent: float  # the least of its parts'
    leeway: float  # how far it can still move before a part might leave its fat AABB (m)
    island: Index  # the number of its island's root
    scenery_near: Index  # how many of its contacts are with parts of a surface: see ``seams.py``

    force: AnyVector  # added up for the coming step, without gravity (N)
    torque: Spin  # likewise (N·m)
    damping: float  # a part of that force is −damping × velocity (kg/s)
    spin_damping: float  # a further torque is −spin_damping × angular momentum (1/s)
    substeps_needed: float  # by the loads in its island, lately
    still_time: float  # how long it has been watched, to see if it is still (s)
    drift: AnyVector  # how far it has moved in that time (m)
    drift_turn: Spin  # and turned (rad)
    last_drift: float  # its island's in the watch before, as a fraction of the bodies' size

    unhindered_energy: float  # its kinetic energy after this step, if it were to meet nothing (J)
    first_shape: Index  # its range of cores in the tables of shapes
    last_shape: Index
    first_part: Index  # and of parts
    last_part: Index
    group_bit: int  # for collision filtering
    ignored_bits: int


class Part(Record):
    """One convex part of one body, as the broad phase sees it."""

    low: AnyVector  # the corners of its fat AABB
    high: AnyVector
    old_low: AnyVector  # those that it had when the pairs were last listed
    old_high: AnyVector
    body: Index
    shape: Index  # its core's number in the tables of shapes
    has_moved: Index  # whether it has a new AABB since then
    is_removed: Index


class Contact(Record):
    """Two parts that are near each other. Its normal and its points are its *manifold*."""

    a: Index  # their bodies
    b: Index
    point_count: int
    is_ignored: Index  # whether the two pass through each other, or are no longer near
    was_touching: Index  # whether it had an impulse in the step before this one
    leeway: float  # how far they can still move before the manifold must be found again (m)
    normal: AnyVector
    min_extent: float  # the lesser of the two parts'
    approach_speed: float  # as the step began (m/s)
    impulse: float  # along the normal, in all of this step (N·s). With any, the two are *touching*.
    carried: float  # the force that it has had for two steps, over the lighter mass (m/s²)
    load: float  # such a force / (effective mass × min_extent), at its most loaded point (1/s²)
    part_a: Index
    part_b: Index
    depth: float  # of its deepest point, when the manifold was found (m)
    colour: Index  # see ``layout.py``
    has_scenery: Index  # whether either of its bodies ``is_scenery``
    rolling_torque: Spin  # from rolling friction, at the end of the last step (N·m)


class ContactPoint(Record):
    """One point of a manifold. It lasts from step to step, and remembers its forces."""

    arm_a: AnyVector  # in the world's axes (m)
    arm_b: AnyVector
    gap: float  # as the step began (m)
    normal_force: float  # at the end of the last step, for warm starting (N)
    friction_force: AnyVector
    impulse: float  # along the normal, since the narrow phase last ran, without bounces (N·s)
    local_point: AnyVector  # on the smaller body, in that body's axes, for matching it (m)


class Manifold(WideRecord):
    """A *bundle* of contacts, one in each lane, as the solver knows them during one step."""

    a: Index
    b: Index
    first: int  # their range of constraints
    last: int
    normal: AnyVector
    inverse_mass_a: float
    inverse_mass_b: float
    inverse_inertia_a: InverseInertiaMatrix
    inverse_inertia_b: InverseInertiaMatrix
    friction: float  # the pair's coefficient, μ


class ContactConstraint(WideRecord):
    """One point of each of those contacts."""

    lever_a: Spin  # arm × normal (m)
    lever_b: Spin
    gap: float  # as the substep begins (m)
    effective_mass: float  # along the normal (kg)
    normal_impulse: float  # accumulated over one substep (N·s)
    friction_impulse: AnyVector
    arm_a: AnyVector
    arm_b: AnyVector
    start_gap: float  # as the step began (m)
    tangent_mass: float  # the effective mass along the surface (kg)
    total_impulse: float  # the normal impulses of the substeps so far (N·s)


class JointState(Record):
    """One joint. What ends in ``_a`` or ``_b`` is in that body's own axes."""

    a: int
    b: int
    kind: int
    first_row: int
    last_row: int
    anchor_a: AnyVector  # from the centre of mass (m)
    anchor_b: AnyVector
    length: float  # of a distance joint, a rope or a spring (m)
    stiffness: float  # a spring's (N/m)
    damping: float  # N·s/m
    pin_a: Spin  # a hinge's axis
    axis_a: AnyVector  # a slider's rail, the middle of a ball joint's cone, or in 3D a hinge's axis
    axis_b: AnyVector
    reference_a: AnyVector  # at right angles to the axis. These two line up at an angle of 0.
    reference_b: AnyVector
    binormal_a: AnyVector  # in 3D, axis × reference
    b_to_a: Rotation  # from b's axes to a's, as a weld or a slider keeps it
    coordinate: float  # a hinge's angle, a ball joint's swing (rad), or a slider's translation (m)
    lower_limit: float
    upper_limit: float
    motor_speed: float  # rad/s or m/s
    motor_strength: float  # the most that the motor can exert (N·m or N)
    substeps: float  # the count that its stiffness is made for
    frequency: float  # ω of the springs that its rows are (rad/s)
    load: float  # as a contact's, but over the length of the link (1/s²)
    strain: float  # its error, over the most that is allowed


class JacobianRow(Record):
    """One constraint C of a joint, with its row of the Jacobian J.

    That row is (−linear, −angular_a, linear, angular_b), for the velocities (v_a, ω_a, v_b, ω_b).
    """

    a: int
    b: int
    linear: AnyVector
    angular_a: Spin
    angular_b: Spin
    spin_per_impulse_a: Spin  # I⁻¹ angular_a
    spin_per_impulse_b: Spin
    error: float  # C
    centripetal: float  # the d²C/dt² that the bodies would have even at steady velocities
    kind: int
    softness: Softness
    force: float  # at the end of the last step, for warm starting
    impulse: float  # the Lagrange multiplier λ, accumulated over one substep
    delta_impulse: float  # what the present iteration adds to it
    skyline: int  # the first column in which its row of K may be other than zero
    matrix_offset: int  # column k of its row of K's factor is ``matrix[matrix_offset + k]``


class Island(Record):
    """Sums over dynamic bodies that act on each other, and over their contacts and joints."""

    bodies: int  # how many it has
    points: int
    joints: int
    is_awake: Index
    is_grounded: Index  # whether a static or a driven body holds it
    is_driven: Index  # whether a driven one does
    is_hung: Index  # whether one holds it by a joint
    has_motor: Index  # that is running
    has_restitution: Index
    has_rolling_friction: Index
    batch: int  # the number of the one that solves it, or ``NO_BATCH``
    least_inverse_mass: float
    most_inverse_mass: float
    pulls: float  # Σ pull over its bodies (m/s²)
    own_loads: float  # Σ g / min_extent (1/s²). A count that followed a force would pump a swing.
    top_spin: float  # of any body that is not a ball (rad/s)
    substeps_needed: float  # the most that any body remembers
    top_swing: float  # the quickest that a joint's arm turns (rad/s)
    approach_rate: float  # the greatest approach speed / min_extent (1/s)
    depth: float  # the greatest depth / min_extent
    loads: float  # Σ load over its contacts
    squared_loads: float
    path_loads: float  # Σ load × carried³, over the contacts between faces
    thrust_loads: float  # the same, each times sin² of its normal's angle from the vertical
    most_carried: float  # by any one contact (m/s²)
    ground_carried: float  # by all those with static and driven bodies
    linked_mass: float  # Σ the lighter mass over its joints (kg)
    joint_load: float  # the greatest of its joints'
    own_joint_load: float  # what that would be if each link carried only itself
    joint_substeps: float  # the count that its joints' stiffness is to be made for
    spring_frequency: float  # that of its quickest spring (rad/s)
    size: float  # the largest ``bounding_radius`` (m)
    lowest: float  # the least height of any body that is not a ball (m)
    highest: float
    still_time: float  # the least of its bodies'
    drift: float  # the most that any has moved in that time, as a fraction of its size
    last_drift: float


class Batch(Record):
    """Islands that take their step in the same way, and so are solved together."""

    substeps: int  # in a whole step
    iterations: int  # in each substep
    has_impact: int  # some pair meets fast, so a warm start is a poor guess
    has_restitution: int
    has_turning: int  # something that turns may be carrying something else round
    has_rolling_friction: int
    is_driven: int
    is_plain: int  # nothing but its contacts gives its bodies impulses, and their arms are steady
    first_body: int  # its ranges in the lists of ``layout.py``
    last_body: int
    first_joint: int
    last_joint: int
    first_bundle: int
    last_bundle: int
    equalities: int  # how many rows with C = 0 its joints have


class Settings(NamedTuple):
    """The world's switches. With a count of 0, each island chooses for itself."""

    substeps: int
    iterations: int
    warm_starting: bool
    sleeping: bool
    continuous: bool  # whether the narrow phase looks ahead, so that nothing tunnels
    friction: bool
    restitution: bool
    gyroscopic: bool
    direct: bool  # whether an island's equality rows are all solved at once


class State(NamedTuple):
    """The whole world."""

    contacts: Records[Contact]
    gravity: AnyVector  # m/s²
    settings: Settings
    tables: ShapeTables  # the sizes, vertices and faces of every core
    thinnest: float  # the smallest ``min_extent`` of them all (m)
    bodies: Records[BodyState]
    parts: Records[Part]
    static_tree: Tree  # over the parts of static bodies
    moving_tree: Tree  # and over the rest
    ignored_pairs: np.ndarray  # sorted: see ``filtering.py``
    points: Records[ContactPoint]
    joints: Records[JointState]
    rows: Records[JacobianRow]


@helper
def points_of(state: State, c: int) -> Records[ContactPoint]:
    """The points of contact number c. Every contact has room for the largest manifold."""
    first = c * max_manifold_points(len(state.gravity))
    return state.points[first : first + state.contacts[c].point_count]


@helper
def rows_of(state: State, joint: JointState) -> Records[JacobianRow]:
    return state.rows[joint.first_row : joint.last_row]


@helper
def relative_velocity(a: BodyState, b: BodyState, arm_a: AnyVector, arm_b: AnyVector) -> AnyVector:
    """That of a point of b, as seen from a point of a (m/s). Each point moves at v + ω × r."""
    return b.velocity + b.spin.cross(arm_b) - a.velocity - a.spin.cross(arm_a)


@helper
def is_scenery(body: BodyState) -> bool:
    """May its parts be laid side by side with others, to make one surface?"""
    return body.kind != DYNAMIC or body.last_part > body.first_part + 1
