"""Live scenes without a browser: the hand, the clock, Reset, the script and the refusals."""

import dataclasses
import json
import time

import numpy as np
import pytest
from PIL import Image

from harness.browsing import picture, wait_until
from physlib import fluid, forces, geometry, particles, rigid, soft, view
from physlib.course import notebooks
from physlib.view import poster
from physlib.view.live import frames
from physlib.view.live.frames import Frames
from tests.course.writing import write_notebook


def crate(dimensions, size=1.0, mass=1.0):
    up = np.eye(dimensions)[-1]
    world = rigid.World(-9.81 * up, colliders=[particles.Floor(0)])
    world.add(geometry.Box(*[size] * dimensions), up * size / 2, mass=mass)
    return world


def beads(dimensions):
    gravity = forces.gravity(-9.81 * np.eye(dimensions)[-1])
    places = np.eye(dimensions) + 0.1
    return particles.System(places, radius=0.1, forces=[gravity], colliders=[particles.Floor(0)])


def jelly(dimensions):
    return soft.jelly([0] * dimensions, [0.3] * dimensions, 3, colliders=[particles.Floor(0)])


def block(dimensions, young=1e6, **more):
    mesh = soft.block([0] * dimensions, [0.3] * dimensions, 3)
    return soft.Solid(*mesh, young=young, colliders=[particles.Floor(0)], **more)


def puddle(dimensions):
    tank = fluid.Tank([0.6] * dimensions, 0.06)
    tank.fill([0] * dimensions, [*[0.6] * (dimensions - 1), 0.24])
    return tank


def hold(session, point, steps=1):
    for _ in range(steps):
        session.take(frozenset(), session.camera.aim_at(np.array(point, float)), True)
        session.step()


class Browser:
    """Asks for frames as ``live.js`` does, by a clock of its own."""

    def __init__(self, live):
        self.frames, self.now = Frames(live.session), 1000.0

    def ask(self, after=1 / 60, inputs=(), commands=(), whole=False):
        self.now += after
        idle = {"keys": [], "place": None, "lens": None, "pressed": False, "press": 0}
        inputs = [idle | each for each in inputs]
        request = {"time": self.now, "inputs": inputs, "commands": commands, "whole": whole}
        return self.frames.answer(request)


def own(step, draw=lambda stage: None, **more):
    return view.live(step=step, draw=draw, x=(0, 4), y=(0, 2), **more)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("make", [crate, beads, jelly, block, puddle])
def test_each_simulation_is_lifted_and_reset_to_go_on_exactly_as_it_began(make, dimensions):
    simulation, twin = make(dimensions), make(dimensions)
    session = view.live(simulation).session
    start = simulation.position[-1]
    target = start + 0.2 * np.eye(dimensions)[-1]
    hold(session, start)
    before = session.grip.point
    hold(session, target, 50)
    assert session.grip.point - before == pytest.approx(target - start, abs=0.04)
    assert any(mark.time is not None for mark in session.picture().panels[0].marks)

    session.reset()
    for _ in range(5):
        session.step()
        twin.step()
    assert np.array_equal(simulation.position, twin.position)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize(("size", "mass"), [(0.02, 0.005), (1, 1), (30, 1e7)])
def test_the_hand_carries_a_body_of_any_size_by_its_corner(size, mass, dimensions):
    world = crate(dimensions, size, mass)
    session = view.live(world).session
    corner = world.position[-1] + 0.4 * size
    hold(session, corner)
    before = session.grip.point
    hold(session, corner + 2 * size, 240)
    assert (session.grip.point - before) / size == pytest.approx([2] * dimensions, abs=0.1)


@pytest.mark.parametrize(
    "make", [crate, jelly, block, puddle, lambda size: block(size, 1e7, strength=2e4)]
)
def test_a_wild_pointer_cannot_blow_a_scene_up(make):
    simulation = make(2)
    session = view.live(simulation).session
    hold(session, simulation.position[-1])
    for point in np.random.default_rng(0).normal(0, 1000, (20, 2)):
        hold(session, point, 4)
        assert np.abs(simulation.velocity).max() < 20 * session.camera.width


def test_the_hand_leaves_masses_and_forces_as_they_were():
    for body in jelly(2), block(2, forces=[forces.linear_drag(0.1)]):
        mass, acting = np.array(body.mass), list(body.forces)
        hold(view.live(body).session, body.position[-1], 3)
        assert np.array_equal(body.mass, mass) and body.forces == acting


def test_a_held_body_may_be_removed_and_the_rest_keep_their_colours():
    world = crate(2)
    first, second = world.bodies[-1], world.add(geometry.Circle(0.3), (2, 0.3))
    session = view.live(world, follow=first).session
    hold(session, first.position)
    color = session.subject.colors[second]
    world.remove(first)
    hold(session, (0, 3))
    session.picture()
    assert session.grip is None and session.subject.colors == {second: color}


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_compound_in_a_tank_is_picked_by_a_part_through_the_wall(dimensions):
    tank, along = puddle(dimensions), np.eye(dimensions)[0]
    parts = [geometry.Box(*[0.1] * dimensions).at(side * 0.1 * along) for side in (-1, 1)]
    pair = tank.add(geometry.Compound(parts), [0.3] * (dimensions - 1) + [0.45], density=500)
    session = view.live(tank).session
    hold(session, pair.position + 0.1 * along)
    assert session.user.held is pair and session.grip.anchor[0] > 0.04


def test_a_brittle_body_breaks_again_after_a_reset():
    world = crate(2)
    world.bodies[-1].position = (0, 2)
    world.on_contact(rigid.brittle([world.bodies[-1]], speed=3, pieces=5))
    session = view.live(world).session
    for _ in range(2):
        assert len(world.bodies) == 2
        for _ in range(60):
            session.step()
        assert len(world.bodies) == 6
        session.reset()


def test_a_box_and_the_cloth_under_it_are_one_scene():
    world = rigid.World((0, 0, -9.81))
    box = world.add(geometry.Box(0.2, 0.2, 0.2), (0.5, 0.5, 1.15), mass=0.1)
    sheet = soft.cloth((0, 0, 1), (1, 0, 0), (0, 1, 0), 8, world=world)
    sheet.pin([0, 7, 56, 63])
    for simulation in world, sheet:
        session = view.live(simulation, gravity=view.Slider(5, 0, 10, 1)).session
        assert sum(mark.kind == "mesh" for mark in session.picture().panels[0].marks) == 2
        ends = []
        for _ in range(2):
            hold(session, sheet.position[49])
            hold(session, (0.8, 0.2, 1.2), 20)
            assert session.grip.simulation is sheet and sheet.position[49, 2] > 1.1
            ends.append(box.position)
            session.reset()
        assert np.array_equal(*ends)


score = 0


@dataclasses.dataclass(slots=True)
class Ball:
    position: np.ndarray
    bounces: int = 0


def test_reset_puts_back_in_place_all_that_the_functions_reach():
    world, ball, log, dice = crate(2), Ball(np.zeros(2)), {"added": []}, np.random.default_rng(1)
    box, rolls = world.bodies[-1], 0

    def each_step(world, user):
        global score
        nonlocal rolls
        score, rolls = score + 1, rolls + dice.random()
        ball.position += 1
        ball.bounces += 1
        log["added"].append(world.add(geometry.Circle(0.1), (3, 3 + score)))
        if not box.removed:
            world.remove(box)

    live = view.live(world, each_step=each_step)
    live.session.step()
    newcomer, position, first_roll = log["added"][0], ball.position, rolls
    live.reset()
    assert (score, rolls, ball.bounces, log) == (0, 0, 0, {"added": []})
    assert ball.position is position and not position.any()
    assert world.bodies[-1] is box and not box.removed and newcomer.removed
    live.session.step()
    assert rolls == first_roll
    live.reset()


def test_showing_a_simulation_neither_moves_it_nor_loses_its_recording():
    world, hits = crate(2), []
    world.bodies[-1].position = (0, 3)
    world.on_contact(hits.append)
    world.run(0.1)
    before = world.position
    view.live(world).recording()
    assert np.array_equal(world.position, before) and not hits
    assert len(world.recording.time) == 7


def test_the_clock_keeps_real_time_and_forgets_an_absence():
    browser = Browser(own(lambda dt, user: None))
    for gap in np.random.default_rng(0).uniform(0.005, 0.05, 100):
        status, _ = browser.ask(gap)
    assert status["time"] == pytest.approx(browser.now - 1000, abs=0.04)
    before = status["time"]
    assert browser.ask(60)[0]["time"] == pytest.approx(before + 1 / 60)
    browser.ask(0, commands=[("speed", 0.25)])
    assert browser.ask(0.2)[0]["time"] == pytest.approx(before + 1 / 60 + 0.05)


def test_a_slow_step_gives_slow_motion_with_steps_of_the_same_length():
    lengths = set()
    browser = Browser(own(lambda dt, user: (lengths.add(dt), time.sleep(0.04))))
    for _ in range(12):
        status, _ = browser.ask(0.1)
    assert lengths == {1 / 60} and status["pace"] < 0.25


def test_a_step_sees_each_press_however_brief():
    seen = []
    browser = Browser(own(lambda dt, user: seen.append((user.tapped, user.clicked, *user.pointer))))
    click = [{"place": [0.25, 0.5], "pressed": True}, {"place": [1, 1], "pressed": True}, {}]
    browser.ask(inputs=[{"keys": ["a"]}, {}, {"keys": ["a"]}, *click])
    browser.ask(0.1)
    assert [tapped for tapped, *_ in seen if tapped] == [{"a"}, {"a"}]
    assert [point for _, clicked, *point in seen if clicked] == [[1, 1]]


def test_only_the_arrays_that_changed_are_sent():
    cloth = soft.cloth((0, 0, 1), (1, 0, 0), (0, 1, 0), 16)
    browser = Browser(view.live(cloth))
    (whole,), (later,) = browser.ask(whole=True)[1], browser.ask()[1]
    assert len(later) < 0.5 * len(whole) and len(browser.ask(whole=True)[1][0]) == len(whole)


def test_an_endless_step_is_stopped_and_what_is_printed_is_shown(monkeypatch):
    def step(dt, user):
        print("at", sorted(user.keys))
        while user.keys:
            pass

    monkeypatch.setattr(frames, "ENDLESS", 0.2)
    browser = Browser(own(step))
    assert json.loads(browser.ask()[0]["description"])["readouts"][0]["words"] == ["at []"]
    status, _ = browser.ask(inputs=[{"keys": ["a"]}])
    assert "never ends" in status["error"] and not status["playing"]


def test_controls_act_on_the_running_scene_and_outlast_a_reset():
    world, seen = crate(2), []
    live = view.live(
        world,
        each_step=lambda world, user: seen.append(user.wind),
        gravity=view.Slider(5, 0, 10, 1),
        wind=view.Choice("calm", ["calm", "gale"]),
    )
    assert list(world.gravity) == [0, -5]
    live.widgets["gravity"].value, live.widgets["wind"].value = 2, "gale"
    live.reset()
    live.session.step()
    assert list(world.gravity) == [0, -2] and seen == ["gale"]


def test_a_plot_keeps_only_its_last_ten_seconds():
    live = own(lambda dt, user: None, plots={"two": lambda: {"a": 1, "b": -3}}, dt=0.1)
    for _ in range(400):
        live.session.step()
        scene = live.picture()
    assert [len(mark.points) for mark in scene.panels[1].marks] == [302, 302]
    assert scene.panels[1].y.limits == (-4, 2)


def test_things_drawn_one_at_a_time_are_joined_and_look_the_same():
    def draw(stage):
        for n, color in enumerate(["red", "blue", "red"]):
            stage.discs((1 + 0.2 * n, 1), radius=0.2 + 0.1 * n, color=color)
        for n, color in enumerate(["green", "orange"]):
            stage.box((1.5 + 0.3 * n, 1), (0.5, 0.5), n, fill=color)
        stage.discs((1.5, 1), radius=0.1)

    live = own(lambda dt, user: None, draw)
    joined, plain = live.picture(), view.Scene("The same.")
    draw(live.session.camera.panel(plain))
    assert len(joined.panels[0].marks) == 3
    assert poster.png(joined) == poster.png(plain)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"simulation": "world"}, "must be a rigid.World"),
        ({"simulation": None, "step": print, "x": (0, 1)}, "draw=, y="),
        ({"step": print}, "give each_step="),
        ({"each_step": lambda world: None}, r"takes \(simulation, user\)"),
        ({"folow": 1}, "folow is 1.*no such keyword"),
        ({"follow": (0, 0)}, "follow is"),
        ({"wind": view.Toggle()}, "wind would do nothing"),
        ({"keys": view.Toggle()}, "user.keys is taken"),
        ({"readouts": {"score": 3}}, "lambda: score"),
        ({"script": {1: (0, 0, 0)}}, r"script\[1\]"),
        ({"x": (1, 0)}, "the range of 'x'"),
        ({"z": (0, 1)}, "in 2D"),
        ({"dt": 0}, "dt is 0"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        view.live(**{"simulation": crate(2)} | arguments)


FALLING = """from physlib import view
balls = []
def step(dt, user):
    balls[:] = [(x, y - dt) for x, y in balls] + [tuple(user.pointer)] * user.clicked
def draw(stage):
    for ball in balls:
        stage.discs(ball, radius=0.1)
game = view.live(
    step=step, draw=draw, x=(0, 4), y=(0, 2), readouts={"balls": lambda: len(balls)},
    script={1: (1, 2), 1.1: None, 2: (3, 2), 2.1: None},
)
game"""


def test_a_notebook_that_is_run_by_a_program_records_the_script_and_undoes_it(tmp_path):
    after = "len(balls), game._recording.cover.readouts[0].text(0)"
    first, second = notebooks.execute(write_notebook(tmp_path / "a.ipynb", FALLING, after)).cells
    (shown,) = [output for output in first.outputs if "physlib" in output.get("metadata", {})]
    assert "image/png" in shown.data and "a recording" in shown.data["text/plain"]
    assert second.outputs[0].data["text/plain"] == "(0, '2')"


def test_the_recording_plays_in_a_page_and_says_what_it_is(page, tmp_path):
    names = {}
    exec(FALLING, names)
    assert Image.open(names["game"].save(tmp_path / "game.gif")).n_frames > 50
    page.goto(names["game"].save(tmp_path / "game.html").as_uri())
    player = page.locator(".physlib-player")
    player.get_by_text("A recording.").wait_for()
    player.press("Home")
    player.get_by_text("balls 0").wait_for()
    empty = picture(player)
    player.press("End")
    player.get_by_text("balls 2").wait_for()
    assert picture(player) != empty
    player.press("ArrowLeft")
    wait_until(lambda: "3.97 s" in player.inner_text(), "the page before the last", 10)
