"""Rigid bodies that collide, stack and join, in 2D and 3D, from one source.

    world = rigid.World(gravity=(0, -9.81))  # three components make it 3D
    world.add(geometry.Box(100, 2), position=(0, -1), static=True)
    box = world.add(geometry.Box(1, 1), position=(0, 3), mass=1)
    world.step(1 / 60)

Start reading at ``World.step``, and then ``solver.py``.
"""

from physlib.rigid.body import Body
from physlib.rigid.joints import Joint
from physlib.rigid.queries import RayHit
from physlib.rigid.recording import Recording
from physlib.rigid.responses import damp, merge
from physlib.rigid.shattering import brittle, seeds_round, shatter, voronoi_cells
from physlib.rigid.touches import Touch
from physlib.rigid.water import Water
from physlib.rigid.world import World

__all__ = [
    "Body",
    "Joint",
    "RayHit",
    "Recording",
    "Touch",
    "Water",
    "World",
    "brittle",
    "damp",
    "merge",
    "seeds_round",
    "shatter",
    "voronoi_cells",
]
