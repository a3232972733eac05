"""In a space the nearer thing hides the farther, in the poster and in the player alike."""

import io

import numpy as np
import pytest
from PIL import Image

from harness.browsing import picture, wait_until
from physlib import view
from physlib.view import layout, poster
from tests.view.test_space import disc_scene, in_browser

RED, BLUE = "#ff0000", "#0000ff"
THINGS = {
    "ball": lambda space, x, color: space.discs((x, 0, 0), radius=0.2, color=color),
    "marker": lambda space, x, color: space.discs([(x, 0, 0)] * 2, [0, 1], size=12, color=color),
    "cloud": lambda space, x, color: space.cloud((x, 0, 0), size=12, colors=color),
    "box": lambda space, x, color: space.box((x, 0, 0), 0.4, color=color),
}


def head_on(scene):
    """A space that is seen along −x."""
    return scene.space((-2, 2), (-2, 2), (-1, 1), azimuth=0, elevation=0)


def both_pictures(page, scene, tmp_path):
    shown = in_browser(page, scene, tmp_path).locator(".physlib-picture").screenshot()
    still = poster.picture(scene, scene.poster_time, layout.lay_out(scene))
    return [np.asarray(image.convert("RGB")) for image in (Image.open(io.BytesIO(shown)), still)]


def area(pixels, channel):
    return ((pixels[..., channel] > 100) & (np.delete(pixels, channel, -1) < 40).all(-1)).sum()


@pytest.mark.parametrize("near", THINGS)
def test_the_nearer_of_any_two_things_hides_the_other_in_either_order(page, tmp_path, near):
    scene = view.Scene("")
    for order in (1, -1):
        for far in THINGS:
            space = head_on(scene)
            pair = (THINGS[near], 1, BLUE), (THINGS[far], -1, RED)
            for draw, x, color in pair[::order]:
                draw(space, x, color)
        scene.new_row()
    cells = np.array([placed.frame["cell"] for placed in layout.lay_out(scene).panels])
    middles = (cells[:, :2] + cells[:, 2:] / 2) * (layout.WIDTH, layout.lay_out(scene).height)
    for pixels in both_pictures(page, scene, tmp_path):
        assert [area(pixels[y : y + 2, x : x + 2], 2) for x, y in middles.astype(int)] == [4] * 8


@pytest.mark.parametrize("mark", ["discs", "cloud"])
def test_a_ball_that_is_sunk_in_a_box_shows_only_its_cap(page, tmp_path, mark):
    """Sunk by 0.8 of its radius, it shows a circle of 0.6 of its radius."""
    areas = []
    for sunk in (-0.01, 0.4):
        scene = view.Scene("")
        space = head_on(scene)
        space.box((-1, 0, 0), (2, 3, 2), color=RED)
        look = {"color" if mark == "discs" else "colors": BLUE}
        getattr(space, mark)((-sunk, 0, 0), radius=0.5, **look)
        areas.append([area(pixels, 2) for pixels in both_pictures(page, scene, tmp_path)])
    assert np.divide(areas[1], areas[0]) == pytest.approx(0.6**2, abs=0.05)


def test_the_camera_stays_above_the_floor_and_can_be_reset(page, tmp_path):
    player = in_browser(page, disc_scene(), tmp_path)
    start, reset = picture(player), player.get_by_role("button", name="Reset view")
    assert reset.count() == 0
    page.mouse.move(200, 300), page.mouse.down(), page.mouse.move(200, 30), page.mouse.up()
    reset.wait_for()
    assert player.evaluate("p => p.parentNode.player.boxes[0].camera.sinTilt") > 0
    reset.click()
    wait_until(lambda: picture(player) == start and not reset.count(), "the button to reset it")
    page.keyboard.press("+")
    reset.wait_for()
    page.keyboard.press("0")
    wait_until(lambda: picture(player) == start, "the key to reset it")
