"""The records that couple a soft body to rigid ones. Look a field up here when you meet it.

A *simplex* is a piece of a soft body's surface: a node, a segment or a triangle. A *part* is one
convex piece of a rigid body, and is a *core* grown by a radius, as in ``geometry/proxies.py``.
A *feature* is a vertex or an edge of that core. Normals point from the rigid body to the soft one,
and an *arm* runs from the rigid body's centre of mass.
"""

from physlib.compiling.records import Index, Record
from physlib.rotations import InverseInertia, Rotation
from physlib.vectors import AnyVector, Spin, Vec3

WHOLE, VERTEX, EDGE = range(3)  # what a simplex meets: a node meets the whole part
SKIN = 0.001  # the least thickness of a surface, as a fraction of the finest detail


class BodyCopy(Record):
    """A rigid body in the middle of a substep, as if it were free. Each slot has one."""

    position: AnyVector  # of its centre of mass (m)
    rotation: Rotation
    velocity: AnyVector  # that it will have after the substep (m/s)
    spin: Spin
    inverse_mass: float  # 0 unless it is dynamic (1/kg)
    inverse_inertia: InverseInertia  # in the world's axes
    friction: float
    impulse: AnyVector  # from soft bodies, in this substep (N·s)
    angular_impulse: Spin
    applied_force: AnyVector  # by the user, for the whole step (N)
    applied_torque: Spin
    reaction: AnyVector  # the acceleration that its contacts and joints last gave it (m/s²)
    angular_reaction: Spin


class Part(Record):
    """One convex part, and a ball that holds it."""

    slot: int  # its body's
    shape: int  # its row in the tables of shapes
    center: AnyVector  # in the body's axes (m)
    radius: float


class Neighbour(Record):
    """What one soft body knows of one rigid body. Each slot has one."""

    first_part: int
    last_part: int
    extent: float  # from its centre of mass to the farthest vertex of any core (m)
    radius: float  # of a ball round that centre that holds all of it (m)
    detail: float  # the mesh's spacing, or the mean radius of its parts if that is less (m)
    thickness: float  # how far the soft body's surface keeps from it (m)
    exempt: int  # its row in the table of nodes that pass through it
    distance: float  # from the soft body, at least (m)
    speed: float  # of any of its points relative to any node, at most (m/s)
    padding: float  # how much farther the two may move before the contacts are listed again (m)


class Simplex(Record):
    """The indices of one, two or three nodes. The last is repeated to fill the three places."""

    a: Index
    b: Index
    c: Index
    size: Index
    left: Index  # a segment's *wings*: the far corners of the triangles beside it, or else a
    right: Index


class Contact(Record):
    """A simplex and a feature that are near each other."""

    a: Index
    b: Index
    c: Index
    size: Index
    left: Index
    right: Index
    slot: int
    shape: int
    kind: int  # WHOLE, VERTEX or EDGE
    feature: int  # the number of that vertex or edge, among the core's own
    key: int  # the same for the same pair, whenever it is listed
    weights: Vec3  # the barycentric coordinates of the simplex's nearest point
    normal: AnyVector
    arm: AnyVector  # to that point (m)
    gap: float  # between the two surfaces, and negative if they overlap (m)
    least_speed: float  # at which the two must part. It is negative if there is a gap (m/s).
    tolerance: float  # the error of velocity that the solver may leave (m/s)
    unseen_velocity: AnyVector  # what the body's reaction will add to its velocity there (m/s)
    effective_mass: float  # along the normal (kg)
    tangent_mass: float  # along the surface, at least (kg)
    normal_force: float  # N, accumulated in a substep, and kept to warm start the next
    friction_force: AnyVector
    change: AnyVector  # of the whole force, in the latest iteration (N)
    trend: AnyVector  # a sum of such changes, along which the solver hurries on (N)


class Pin(Record):
    """A node that is pinned to a body."""

    node: Index
    slot: Index
    anchor: AnyVector  # in the body's axes, from its centre of mass (m)
    arm: AnyVector  # to the node (m)
    bias: AnyVector  # the relative velocity that takes the node to the anchor in a substep (m/s)
