"""Tanks with compounds and terrain."""

import numpy as np
import pytest

from physlib import fluid, geometry
from tests.fluid.scenes import pool, restlessness
from tests.rigid.scenes import G, at, in_2d_and_3d
from tests.rigid.test_compounds import cup


def bed(size, height):
    x = np.linspace(0, 1.2, 25)
    if size == 2:
        return geometry.Terrain(np.column_stack([x, height(x)]))
    x, y = np.meshgrid(x, np.linspace(0, 0.6, 7))
    return geometry.Terrain(np.dstack([x, y, height(x)]))


@in_2d_and_3d
def test_a_lake_lies_still_on_its_bed_with_the_pressure_of_its_depth(size):
    def height(x):
        return 0.15 + 0.1 * np.cos(6 * x)

    spacing = 0.025 if size == 2 else 0.06
    tank = pool(size, spacing, colliders=[bed(size, height)])
    run = tank.run(1.5)
    assert (run.position[..., -1] - height(run.position[..., 0])).min() > 0
    assert restlessness(run) < 0.05
    up = tank.position[:, -1]
    assert up.max() == pytest.approx(0.5 - spacing / 2, abs=0.7 * spacing)
    pressure = run.pressure[-20:].mean(axis=0)
    assert np.polyfit(up, pressure, 1)[0] == pytest.approx(-1000 * G, rel=0.1)


def test_a_breaking_dam_stays_above_a_step_and_out_of_an_overhang():
    shore = geometry.Terrain([(0, 0.1), (0.9, 0.1), (0.7, 0.4), (1, 0.4), (1, 0.6), (1.2, 0.6)])
    tank = fluid.Tank((1.2, 1), 0.025, colliders=[shore])
    tank.fill((0, 0), (0.4, 0.9))
    assert len(tank.position) == 16 * 32
    x, y = tank.run(1.5).position.T
    assert y.min() > 0.1
    assert not ((y < 0.4) & (x > 0.9 - (y - 0.1) / 1.5)).any()
    assert not ((y < 0.6) & (x > 1)).any()


@in_2d_and_3d
def test_a_cup_that_is_denser_than_water_floats_by_what_it_displaces(size):
    tank = pool(size, 0.02 if size == 2 else 0.04, depth=0.4)
    shape = cup(size, 0.2)
    draught = 0.1
    mass = 1000 * draught * 0.4 ** (size - 1)
    assert size == 3 or mass > 1000 * shape.volume
    boat = tank.add(shape, [*tank.size[:-1] / 2, 0.41], mass=mass)
    run = tank.run(3)
    level = 0.4 + mass / 1000 / tank.size[:-1].prod()
    keel = run.bodies.position[-60:, run.bodies.column(boat), -1].mean()
    assert level - keel == pytest.approx(draught, abs=0.4 * tank.spacing)


@in_2d_and_3d
def test_a_cup_holds_water_and_bears_its_weight(size):
    tank = fluid.Tank(np.ones(size), 0.02 if size == 2 else 0.04)
    middle = np.array([*[0.5] * (size - 1), 0])
    holder = tank.add(cup(size, 0.2), middle, mass=20)
    tank.fill(middle - 0.18 + at(size, up=0.2), middle + 0.18 - at(size, up=0.04))
    run = tank.run(1)
    assert np.abs(run.position[..., :-1] - 0.5).max() < 0.181
    assert run.position[..., -1].min() > 0.019
    borne = []
    tank.run(
        0.5, each_step=lambda _: borne.append(sum(t.forces.sum() for t in tank.world.contacts))
    )
    weight = (holder.mass + tank.mass * len(tank.position)) * G
    assert np.mean(borne) == pytest.approx(weight, rel=0.05)
