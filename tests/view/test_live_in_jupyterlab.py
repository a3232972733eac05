"""Live scenes under a real mouse and keyboard. All share one JupyterLab, page and kernel."""

import re
from pathlib import Path

import pytest

from harness import browsing, touching
from tests.course.writing import write_notebook

GUIDE = (Path(__file__).parents[2] / "docs/live.md").read_text("utf-8")
_, CAR, CATAPULT, _ = re.findall(r"^```python\n(.*?)^```", GUIDE, re.DOTALL | re.MULTILINE)

OWN_ENGINE = """
import time
seen, clicks = [], []
def step(dt, user):
    seen.extend(user.tapped)
    if user.clicked:
        clicks.append(user.pointer)
    if "s" in user.keys:
        time.sleep(3 * dt)
    if "e" in user.tapped:
        1 / 0
def draw(stage):
    for point in clicks:
        stage.discs(point, radius=0.2)
game = view.live(step=step, draw=draw, x=(-5, 5), y=(0, 5))"""


def as_game(code):
    return code.replace("\nview.live(", "\ngame = view.live(")


@pytest.fixture(scope="module")
def session(browser, tmp_path_factory):
    scratch, faults = tmp_path_factory.mktemp("live"), []
    size = {"width": 1280, "height": 900}
    with (
        touching.quiet_server(scratch) as address,
        browser.new_page(viewport=size, has_touch=True) as page,
    ):
        page.on("pageerror", lambda error: faults.append(error.stack or error))
        yield touching.Notebook(page, address, scratch / "course"), faults


@pytest.fixture
def notebook(session):
    notebook, faults = session
    yield notebook
    notebook.page.mouse.up()
    assert not faults, faults.pop()


def test_a_box_is_pulled_from_a_pyramid_and_reset_puts_it_back(notebook):
    notebook.show("world = pyramid(6); box = world.bodies[6]; game = view.live(world)")
    notebook.drag((1.3, 0.25), (3.5, 2.5))
    notebook.wait(0.6)
    assert notebook.ask("box.position") == pytest.approx([3.5, 2.5], abs=0.1)
    assert notebook.ask("game.user.held is box")
    notebook.page.mouse.up()
    notebook.wait(1.2)
    assert notebook.ask("box.position[1]") < 0.4

    notebook.player.get_by_label("contacts").check()
    notebook.player.get_by_text("contact and its normal").wait_for()
    notebook.player.get_by_title("Pause").click()
    notebook.player.get_by_title("Reset").click()
    notebook.player.get_by_text("0.00 s").wait_for()
    assert notebook.ask("box.position") == pytest.approx([1.3, 0.25])
    notebook.player.get_by_title("One step").click()
    notebook.player.get_by_text("0.02 s").wait_for()
    assert notebook.ask("world.time") == pytest.approx(1 / 60)


def test_a_cloth_is_torn_by_hand_and_the_background_orbits(notebook):
    notebook.show("cloth = curtain(16, tear_strain=0.5); game = view.live(cloth)")
    torn = "np.isfinite(cloth.torn_at).sum()"
    notebook.wait(0.3)
    before = notebook.page.evaluate("shown.box.camera.cos")
    notebook.drag((-1, 0, 1), (-0.9, 0, 1), moves=4)
    notebook.page.mouse.up()
    assert notebook.page.evaluate("shown.box.camera.cos") != before
    assert notebook.ask(torn) == 0

    notebook.player.get_by_title("Reset").click()
    notebook.page.wait_for_function("cos => shown.box.camera.cos === cos", arg=before)
    notebook.drag((0, 0, 0.8), (1.3, 0, 0.5))
    notebook.wait(0.3)
    assert notebook.ask(torn) > 0
    assert notebook.page.evaluate("shown.box.camera.cos") == before


def test_water_is_stirred(notebook):
    notebook.show("tank = pool(0.05); start = tank.position; game = view.live(tank)")
    carried = "(tank.position - start)[:, 0] > 0.8"
    notebook.wait(0.3)
    assert not any(notebook.ask(carried))
    notebook.drag((0.4, 0.2), (1.5, 0.25))
    notebook.wait(0.3)
    assert sum(notebook.ask(carried)) > 10


def test_a_car_is_driven_by_key_and_stops_when_the_focus_leaves(notebook):
    notebook.show(as_game(CAR))
    page, cells = notebook.page, "jupyterapp.shell.currentWidget.content.widgets.length"
    page.mouse.click(*notebook.pixel((-3, 4)))
    page.keyboard.press("b")  # JupyterLab would add a cell
    page.keyboard.down("ArrowRight")
    notebook.wait(2.5)
    assert notebook.ask("car.position[0]") > 5 and page.evaluate(cells) == 2
    assert abs(notebook.ask("game.session.camera.middle[0] - car.position[0]")) < 1

    page.locator(".noUi-handle").last.press("Home")
    page.wait_for_function("shown.keys.length === 0")
    page.keyboard.up("ArrowRight")
    browsing.wait_until(lambda: notebook.ask("world.gravity") == [0, -1], "the slider to act")


def test_the_catapult_scores(notebook):
    assert len(CATAPULT.splitlines()) < 40
    notebook.show(as_game(CATAPULT))
    notebook.drag((0, 1.5), (-1.4, 1.0), moves=2)
    notebook.page.mouse.up()
    notebook.wait(2)
    assert re.search(r"score [1-9]", notebook.player.inner_text())
    assert "stones left 4" in notebook.player.inner_text()
    notebook.player.get_by_title("Reset").click()
    notebook.player.get_by_text("stones left 5").wait_for()
    assert notebook.ask("[score(), len(world.bodies)]") == [0, 14]


def test_an_own_engine_hears_a_finger_and_says_when_it_is_slow_or_fails(notebook):
    notebook.show(OWN_ENGINE)
    page = notebook.page
    page.touchscreen.tap(*notebook.pixel((2, 3)))
    for key in "aAa":
        page.keyboard.press(key)
    notebook.wait(0.3)
    assert notebook.ask("seen") == ["a"] * 3
    assert notebook.ask("clicks") == [pytest.approx([2, 3], abs=0.03)]

    page.keyboard.down("s")
    notebook.player.get_by_text("Slow motion").wait_for()
    page.keyboard.up("s")
    page.keyboard.press("e")
    notebook.player.get_by_text(re.compile(r"ZeroDivisionError.*\s+line \d+: 1 / 0")).wait_for()
    notebook.player.get_by_title("Play").click()
    notebook.wait(0.1)
    assert notebook.ask("game.error") == ""


def test_nothing_runs_off_screen_or_during_a_cell_or_after_the_cell_is_run_again(notebook):
    notebook.show("import time; first = pyramid(2); game = view.live(first)")
    notebook.wait(0.2)
    during_a_cell = "[first.time, time.sleep(0.3), first.time]"
    assert len(set(notebook.ask(during_a_cell))) == 2

    notebook.page.get_by_text("Text.").last.scroll_into_view_if_needed()
    notebook.page.wait_for_timeout(500)
    before = notebook.ask("first.time")
    notebook.page.wait_for_timeout(500)
    assert notebook.ask("first.time") == before

    notebook.show("import gc, weakref; first = weakref.ref(first); game = view.live(pyramid(2))")
    assert notebook.ask("[gc.collect(), first() is None, len(view.Live.running)][1:]") == [True, 1]


def test_physlib_play_serves_a_learners_game(page, tmp_path):
    write_notebook(tmp_path / "내 게임.ipynb", CATAPULT)
    with browsing.serving(tmp_path, ["play", "내 게임.ipynb"]) as address:
        assert "score" not in page.request.get(address).text()
        page.goto(f"{address}/?token={browsing.TOKEN}", timeout=120_000)
        page.get_by_text("stones left 5").wait_for(timeout=120_000)
        page.locator(".physlib-picture").click()
        page.get_by_text("stones left 4").wait_for()
        assert "FORK" not in page.inner_text("body")
