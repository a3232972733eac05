"""Cloth, finite elements and fluid, through ``step``. It needs ``pip install taichi``."""

import math
import sys
import time

import numpy as np

from benchmarks.timing import race, report
from physlib import fluid, geometry, particles, rigid, soft


def a_second(frames, seconds=1.0):
    """The time that each takes over a simulated second. They take turns, a frame at a time."""
    taken = dict.fromkeys(frames, 0.0)
    for frame in frames.values():
        frame()  # compile
    for _ in range(round(60 * seconds)):
        for name, frame in frames.items():
            start = time.perf_counter()
            frame()
            taken[name] += (time.perf_counter() - start) / seconds
    return taken


def sheet(side, **more):
    ball = particles.Sphere((0.5, 0.5, -0.4), 0.3, friction=0.3)
    cloth = soft.cloth((0, 0, 0), (1, 0, 0), (0, 1, 0), side, colliders=[ball], **more)
    cloth.pin([0, side - 1])
    return cloth, ball


def cloth():
    from benchmarks import taichi_peers

    for side, substeps in (64, 40), (16, 10), (160, 100):
        ours, ball = sheet(side, stretch=20, shear=5, bend=0, substeps=substeps)
        frame, position = taichi_peers.cloth(ours, side, substeps, ball)
        report(
            f"A second of a cloth of {side} × {side}",
            a_second({"physlib": ours.step, "Taichi": frame}),
        )
        apart = np.linalg.norm(ours.position - position(), axis=1).mean()
        print(f"  The nodes end {1000 * apart:.2f} mm apart, on average.")
    usual = {
        method: sheet(64, wind=(1, 0, 0), method=method)[0].step for method in ("springs", "xpbd")
    }
    report("A second of 64 × 64 at default settings, with bending and wind", a_second(usual, 3))


def net():
    def caught(side, coupled):
        world = rigid.World((0, 0, -9.81))
        world.add(geometry.Box(0.3, 0.2, 0.2), (0, 0, 0.3), (0.3, 0.4, 0))
        sides = (-0.5, -0.5, 0), (1, 0, 0), (0, 1, 0)
        cloth = soft.cloth(*sides, side, world=world if coupled else None)
        cloth.pin((np.abs(cloth.position) == 0.5).any(axis=1))
        return cloth.step

    for side in 24, 76:
        frames = {"with a box": caught(side, True), "with no world": caught(side, False)}
        report(f"A second of a net of {side} × {side}", a_second(frames, 2))


def dam(across, length=4, **more):
    tank = fluid.Tank((length, 3), 1 / across, **more)
    tank.fill((0, 0), (length / 4, 2))
    return tank


def dam_break():
    from benchmarks import taichi_peers

    for across in 71, 20:
        tanks = {
            "physlib": dam(across),
            "physlib, weakly compressible": dam(across, method="weakly compressible"),
        }
        start, fall = tanks["physlib"].position, math.sqrt(2 * 9.81 * 2)
        frame, state = taichi_peers.dam_break(
            start, (4, 3), 1 / across, 0.02 * fall / across, 10 * fall
        )
        frames = {name: tank.step for name, tank in tanks.items()} | {"Taichi": frame}
        report(f"A second of a dam break of {len(start):,} particles", a_second(frames, 0.6))
        ends = {name: (t.position, t.density / 1000) for name, t in tanks.items()} | {
            "Taichi": state()
        }
        for name, (position, density) in ends.items():
            front, squeezed = np.percentile(position[:, 0], 99.8), np.maximum(density - 1, 0).mean()
            print(f"  {name}: the front is at {front:.2f} m, the compression {squeezed:.2%}")
    tank, start = dam(39), time.perf_counter()
    run = tank.run(4)
    taken = (time.perf_counter() - start) / 4
    print(f"3,000 particles: {taken:.2f} s a second, {run.compression.max():.2%} at worst")


def static_solve():
    import skfem
    from skfem.models.elasticity import linear_elasticity

    for cells in (40, 4), (400, 40):
        nodes, elements = soft.block((0, 0), (1, 0.1), cells)

        def ours(nodes=nodes, elements=elements):
            beam = soft.Solid(nodes, elements, young=1e8, material="linear")
            beam.pin(nodes[:, 0] == 0)
            beam.settle()

        def theirs(nodes=nodes, elements=elements):
            basis = skfem.Basis(
                skfem.MeshTri(nodes.T.copy(), elements.T.copy()),
                skfem.ElementVector(skfem.ElementTriP1()),
            )
            stiffness = linear_elasticity(1e8 * 0.3 / 0.91, 1e8 / 2.6).assemble(basis)
            weight = skfem.LinearForm(lambda v, _: -9810 * v[1]).assemble(basis)
            skfem.solve(*skfem.condense(stiffness, weight, D=basis.get_dofs(lambda x: x[0] == 0)))

        report(
            f"A static beam of {len(elements):,} triangles",
            race({"physlib": ours, "scikit-fem": theirs}),
        )


def growth():
    def jelly(length):
        return soft.Solid(*soft.block((0, 0), (length, 1), (40 * length, 40)), young=1e5).step

    pairs = {
        "nodes of cloth": [
            sheet(side, stretch=1, shear=1, substeps=40)[0].step for side in (64, 202)
        ],
        "elements": [jelly(1), jelly(10)],
        "particles": [dam(39).step, dam(39, 40).step],
    }
    for name, (small, large) in pairs.items():
        taken = a_second({"small": small, "large": large})
        print(f"Ten times the {name} take {taken['large'] / taken['small']:.1f} times as long")


if __name__ == "__main__":
    for name in sys.argv[1:] or ("cloth", "net", "dam_break", "static_solve", "growth"):
        globals()[name]()
