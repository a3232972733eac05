"""Things that bend and break, in 2D and 3D: networks of springs, and solids of finite elements.

    flag = soft.cloth((0, 0, 2), across=(1.5, 0, 0), down=(0, 0, -1), wind=(5, 1, 0))
    flag.pin(flag.position[:, 0] == 0)
    run = flag.run(duration=3)

Start reading at ``nodes.py``, and go on to ``springs.py`` or ``elements.py``. A soft body that is
given a ``world`` meets its rigid bodies, as ``coupling/`` describes.
"""

from physlib.soft.builders import block, cloth, jelly, rope
from physlib.soft.network import Network
from physlib.soft.recording import NetworkRecording, SolidRecording
from physlib.soft.solid import Solid
from physlib.soft.stresses import principal, von_mises

__all__ = [
    "Network",
    "NetworkRecording",
    "Solid",
    "SolidRecording",
    "block",
    "cloth",
    "jelly",
    "principal",
    "rope",
    "von_mises",
]
