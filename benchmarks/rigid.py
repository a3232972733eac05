"""Piles of bodies through ``World.step``. It needs ``pip install pymunk pyb2d3 rapier3d``."""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np

from benchmarks.rigid_peers import Thing, in_box2d, in_physlib, in_pymunk, in_rapier
from physlib import geometry


def pyramid(rows=20):
    boxes = [(place + row / 2, 0.5 + row) for row in range(rows) for place in range(rows - row)]
    return [Thing((200, 2), (0, -1), 0.6, True), *(Thing((1, 1), at, 0.6) for at in boxes)]


def circles(across=100, up=50):
    width, random = 0.6 * across, np.random.default_rng(0)
    walls = [((width + 4, 2), (0, -1)), *(((2, 80), (s * (width / 2 + 1), 40)) for s in (-1, 1))]
    places = 0.58 * (np.array(list(np.ndindex(up, across)))[:, ::-1] + (0.5 - across / 2, 1))
    places += random.uniform(-0.03, 0.03, places.shape)
    return [Thing(*wall, 0.3, True) for wall in walls] + [
        Thing(0.25, tuple(at), 0.3) for at in places.tolist()
    ]


def cubes(across=7, count=500):
    width, random = 6 * across / 7, np.random.default_rng(0)
    walls = [((width + 4, width + 4, 2), (0, 0, -1))]
    for out in (-width / 2 - 1, width / 2 + 1):
        walls += [((2, width + 4, 20), (out, 0, 10)), ((width + 4, 2, 20), (0, out, 10))]
    layers = np.array(list(np.ndindex(count // across**2 + 1, across, across)))[:count, ::-1]
    places = 0.8 * (layers + np.array([0.5 - across / 2, 0.5 - across / 2, 1]))
    places += random.uniform(-0.14, 0.14, places.shape)
    boxes = [Thing((0.5, 0.5, 0.5), tuple(at), 0.5) for at in places.tolist()]
    return [Thing(*wall, 0.5, True) for wall in walls] + boxes


def boxes(across=31, up=30):
    """Boxes of three sizes, dropped into a bin in 2D."""
    sizes = (0.4, 0.4), (0.5, 0.3), (0.3, 0.45)
    things = circles(across, up)
    shifts = [(0.2 * (k // across % 2), 0) for k in range(across * up)]  # or they would be towers
    places = np.add([thing.position for thing in things[3:]], shifts).tolist()
    staggered = [t._replace(position=tuple(at)) for t, at in zip(things[3:], places, strict=True)]
    return things[:3] + [t._replace(size=sizes[k % 3]) for k, t in enumerate(staggered)]


def spheres(across=10, count=2000):
    return [thing if thing.static else thing._replace(size=0.3) for thing in cubes(across, count)]


def overlaps(things, poses):
    """The depth of each overlap (m), measured in the same way for every engine."""
    size = len(things[0].position)
    turns = poses[:, 2] if size == 2 else poses[:, 3:]
    placed = [t.shape.at(*pose) for t, *pose in zip(things, poses[:, :size], turns, strict=True)]
    low, high = (
        np.array([end(p.vertices, axis=0) + side * p.shape.radius for p in placed])
        for end, side in ((np.min, -1), (np.max, 1))
    )
    pairs = geometry.overlapping_pairs(low, high).pairs
    moving = [(a, b) for a, b in pairs if not (things[a].static and things[b].static)]
    depths = -np.array([geometry.distance(placed[a], placed[b]) for a, b in moving])
    return depths[depths > 0]


def timed(engines, steps):
    """The mean seconds a step. The engines take turns, 20 steps at a time."""
    seconds = dict.fromkeys(engines, 0.0)
    for _ in range(steps // 20):
        for name, (step, _) in engines.items():
            start = time.perf_counter()
            for _ in range(20):
                step()
            seconds[name] += (time.perf_counter() - start) / steps
    return seconds


def compare(title, things, steps, peers):
    step, _ = in_physlib(things)
    for _ in range(steps):  # this compiles all that the scene will need
        step()
    engines = {name: make(things) for name, make in {"physlib": in_physlib, **peers}.items()}
    seconds = timed(engines, steps)
    print(f"{title:<34}{'a step':>9}{'ratio':>8}{'mean overlap':>15}{'deepest':>10}")
    for name, (_, poses) in engines.items():
        depths = 1000 * overlaps(things, poses())
        times = f"{1000 * seconds[name]:>8.3f} ms{seconds[name] / seconds['physlib']:>7.2f}×"
        print(f"  {name:<30}{times}{depths.mean():>12.2f} mm{depths.max():>7.1f} mm", flush=True)


def growth(title, small, large):
    seconds = timed({"small": in_physlib(small), "large": in_physlib(large)}, 300)
    few, many = (sum(not thing.static for thing in things) for things in (small, large))
    print(
        f"{many:,} {title} take {seconds['large'] / seconds['small']:.1f} times as long as {few:,}"
    )


FIRST_STEP = """
import time
start = time.perf_counter()
from physlib import geometry, rigid
world = rigid.World([-1] * {size})
world.add(geometry.Box(*[1] * {size}))
world.add(geometry.Box(*[1] * {size}), [0.9] * {size}, static=True)
world.step()
print(time.perf_counter() - start)
"""


def first_step():
    """From the first import to the end of two boxes' first step, cold and then warm."""
    for size in (2, 3):
        with tempfile.TemporaryDirectory() as cache:
            command = [sys.executable, "-c", FIRST_STEP.format(size=size)]
            own = os.environ | {"PHYSLIB_CACHE": cache}
            cold, warm = (float(subprocess.check_output(command, env=own)) for _ in range(2))
        print(f"The first step in {size}D: {cold:.1f} s cold, {warm:.2f} s warm")


FLAT = {"pymunk": in_pymunk, "Box2D 3": in_box2d}
SOLID = {"Rapier": in_rapier}
RUNS = {
    "pyramid": lambda: compare("A pyramid of 20 rows", pyramid(), 600, FLAT),
    "circles": lambda: compare("5,000 circles", circles(), 600, FLAT),
    "cubes": lambda: compare("500 cubes", cubes(), 300, SOLID),
    "small": lambda: (
        compare("A pyramid of 4 rows", pyramid(4), 600, FLAT),
        compare("300 circles", circles(30, 10), 600, FLAT),
        compare("40 cubes", cubes(3, 40), 300, SOLID),
    ),
    "others": lambda: (
        compare("A pyramid of 40 rows", pyramid(40), 300, FLAT),
        compare("930 boxes", boxes(), 600, FLAT),
        compare("1,500 circles, 75 deep", circles(20, 75), 600, FLAT),
        compare("2,000 cubes", cubes(14, 2000), 300, SOLID),
        compare("2,000 spheres", spheres(), 300, SOLID),
    ),
    "first": first_step,
    "growth": lambda: (
        growth("circles", circles(10), circles()),
        growth("circles", circles(), circles(1000)),
        growth("cubes", cubes(), cubes(22, 5000)),
    ),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or RUNS:
        RUNS[name]()
