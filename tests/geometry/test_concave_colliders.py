"""Compounds and terrain as the colliders of particles and of soft bodies."""

import numpy as np
import pytest

from physlib import geometry, particles, soft

G = 9.81
in_2d_and_3d = pytest.mark.parametrize("size", [2, 3])


def at(size, along=0.0, up=0.0):
    return np.array([along, *[0.0] * (size - 2), up])


def ground(size, height, scale=1.0, points=41):
    x = np.linspace(-5, 5, points)
    if size == 2:
        return geometry.Terrain(scale * np.column_stack([x, height(x)]))
    x, y = np.meshgrid(x, x)
    return geometry.Terrain(scale * np.dstack([x, y, height(x)]))


def go(simulation, steps, dt=1 / 60):
    for _ in range(steps):
        simulation.step(dt)


@in_2d_and_3d
@pytest.mark.parametrize("scale", [0.02, 50])
@pytest.mark.parametrize("radius", [0, 0.1])
def test_a_particle_slides_over_seams_as_down_one_plane(size, scale, radius):
    slope = ground(size, lambda x: -0.5 * x, scale)
    down = at(size, 2, -1) / np.sqrt(5)
    start = scale * (at(size, -4, 2) + radius * at(size, 1, 2) / np.sqrt(5))
    system = particles.System(
        [start], radius=radius * scale, gravity=at(size, up=-G), colliders=[slope]
    )
    time = 1.5 * np.sqrt(scale)
    go(system, 90, time / 90)
    assert system.velocity[0] == pytest.approx(G / np.sqrt(5) * time * down, rel=1e-6, abs=1e-6)


@in_2d_and_3d
def test_no_particle_gets_under_jagged_ground_and_the_buried_come_up(size):
    random = np.random.default_rng(1)
    x = np.linspace(-5, 5, 41)
    heights = random.uniform(-0.5, 0.5, 41)
    start = random.uniform(-4, 4, (400, size))
    start[:100] = np.round(start[:100] * 4) / 4  # exactly over vertices
    velocity = random.normal(0, 30, start.shape)
    velocity[:100] = at(size, up=-500)
    jagged = ground(size, lambda along: np.interp(along, x, heights))
    room = particles.Walls([-4.5] * (size - 1) + [-50], [4.5] * (size - 1) + [50])
    system = particles.System(
        start, velocity=velocity, gravity=at(size, up=-G), colliders=[jagged, room]
    )
    position = system.run(1).position[1:]
    assert (position[..., -1] - np.interp(position[..., 0], x, heights)).min() > -1e-9


def test_a_round_room_keeps_particles_in_and_a_cup_catches_them():
    turn = np.linspace(0, 2 * np.pi, 65)
    room = geometry.Terrain(np.column_stack([np.cos(turn), np.sin(turn)]))
    random = np.random.default_rng(2)
    start, velocity = random.uniform(-0.3, 0.3, (200, 2)), random.normal(0, 20, (200, 2))
    elastic = particles.Obstacle(room, restitution=1)
    run = particles.System(start, velocity=velocity, colliders=[elastic]).run(1)
    assert np.linalg.norm(run.position, axis=-1).max() <= 1
    assert run.kinetic_energy[-1] == pytest.approx(run.kinetic_energy[0])

    walls = [geometry.Box(0.1, 1).at((side, 0.5)) for side in (-0.5, 0.5)]
    cup = geometry.Compound([geometry.Box(1, 0.1), *walls]).at((0, -1))
    system = particles.System(start, gravity=(0, -G), colliders=[cup, particles.Floor(height=-5)])
    go(system, 240)
    assert system.position[:, 1] == pytest.approx(-0.95, abs=1e-6)


def test_a_ramp_that_winds_over_itself_leaves_room_beneath():
    turn, radius = np.meshgrid(np.linspace(0, 4 * np.pi, 65), [1, 2])
    ramp = geometry.Terrain(np.dstack([radius * np.cos(turn), radius * np.sin(turn), turn / 6]))
    between_turns = geometry.Sphere(0.1).at((0, 1.5, np.pi / 12 + 0.5))
    assert geometry.distance(ramp, between_turns) == pytest.approx(0.4, abs=0.02)


@pytest.mark.parametrize("method", ["explicit", "implicit"])
def test_a_soft_block_slides_over_terrain_as_over_a_plane(method):
    ends = []
    for floor in (
        particles.Obstacle(ground(2, lambda x: 0 * x, points=401), friction=0.2),
        particles.Floor(friction=0.2),
    ):
        nodes, triangles = soft.block((0, 0), (0.4, 0.1), cells=(4, 2))
        block = soft.Solid(
            nodes, triangles, young=1e6, velocity=(2, 0), method=method, colliders=[floor]
        )
        go(block, 30)
        ends.append(block.position.mean(axis=0))
    assert ends[0] == pytest.approx(ends[1], abs=2e-3)
    assert ends[0][0] - 0.2 == pytest.approx(1 - 0.2 * G / 8, rel=0.03)


def test_cloth_comes_to_lie_on_a_ridge():
    ridge = particles.Obstacle(ground(3, lambda x: -0.3 * np.abs(x)), friction=0.8)
    sheet = soft.cloth((-0.5, 0, 0.2), (1, 0, 0), (0, 1, 0), nodes=(9, 9), colliders=[ridge])
    go(sheet, 90)
    x, _, z = sheet.position.T
    assert z + 0.3 * np.abs(x) == pytest.approx(sheet.radius * np.hypot(1, 0.3), abs=0.01)
