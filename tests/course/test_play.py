"""``physlib play``, in a browser."""

import contextlib
import re

import psutil
import pytest
from playwright.sync_api import expect

from harness import browsing


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("play")


@pytest.fixture(scope="module")
def address(scratch):
    with browsing.serving(scratch, ["play", "--two-players"]) as address:
        yield address


def open_table(page, address):
    page.set_default_timeout(60_000)
    page.goto(f"{address}/?token={browsing.TOKEN}")
    page.locator(".match-approach").first.wait_for(state="attached", timeout=120_000)


def button(page, name):
    return page.get_by_role("button", name=name)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def ball(page, index):
    return middle(page.locator(".match-face > circle:nth-child(2)").nth(index))


def kernel_of(page):
    """The page's own kernel, among the processes that this test has started."""
    name = page.evaluate("JSON.parse(document.querySelector('#jupyter-config-data').text).kernelId")
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if name in " ".join(child.cmdline()):
                return child
    raise AssertionError(f"no process runs the kernel {name}")


def test_a_game_by_mouse_meets_no_accident(page, address, scratch):
    assert page.request.post(f"{address}/api/kernels").status == 403
    assert "physlib" not in page.request.get(address).text()
    open_table(page, address)
    words, table = page.locator(".match-words"), page.locator(".match-table")
    assert words.bounding_box()["y"] + words.bounding_box()["height"] <= table.bounding_box()["y"]
    button(page, "Rules").click()
    expect(page.locator(".match-help")).to_contain_text(re.compile("head string.*push out.*warned"))
    button(page, "Rules").click()

    # A soft stroke away from the rack, with spin and a raised cue, is a foul.
    x, y = ball(page, 0)
    page.mouse.click(x, y - 100)
    page.get_by_role("slider", name="power").fill("0.3")
    page.get_by_role("slider", name="elevation").fill("30")
    page.locator(".match-tip").click(position={"x": 80, "y": 30})
    page.get_by_text("top right").wait_for()
    page.get_by_text("That would be a foul: it hits nothing.").wait_for()
    button(page, "Shoot").dblclick()
    button(page, "Skip").dblclick()
    page.get_by_text("Player 2's turn, with ball in hand").wait_for()
    page.wait_for_timeout(300)
    expect(page.locator(".match-settings")).to_have_text(re.compile("tip centre.*elevation 0°"))
    assert page.locator(".match-sides em").all_inner_texts() == ["1 foul"]

    # With ball in hand, a click beside the ball aims, and only a drag moves it.
    x, y = ball(page, 0)
    page.mouse.click(x + 45, y + 10)
    page.mouse.click(x + 8, y)
    assert ball(page, 0) == pytest.approx((x, y), abs=0.1)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 300, y + 40, steps=5)
    page.mouse.up()
    assert ball(page, 0) == pytest.approx((x + 300, y + 40), abs=1)

    # New asks first, and a reload keeps the game and stops the old kernel.
    button(page, "New game").dblclick()
    page.get_by_text("Give up this game").wait_for()
    button(page, "Keep playing").click()
    old = kernel_of(page)
    page.reload()
    page.get_by_text("Player 2's turn, with ball in hand").wait_for()
    assert ball(page, 0) == pytest.approx((x, y), abs=1)
    browsing.wait_until(lambda: not old.is_running(), "the old kernel to stop", 30)
    assert "Culling kernels" in (scratch / "server.log").read_text("utf-8")

    page.get_by_label("Against").select_option("easy")
    page.get_by_text(re.compile(r"It tried [\d,]+ shots")).wait_for()
    button(page, "New game").click()
    button(page, "New three-cushion").click()
    page.get_by_text("Computer (yellow)").wait_for()

    kernel_of(page).kill()
    page.get_by_text("The kernel has stopped").wait_for()
    expect(button(page, "Shoot")).to_be_disabled()


def test_a_turn_by_touch_on_a_phone(browser, address):
    screen = {"width": 390, "height": 750}
    with browser.new_page(viewport=screen, has_touch=True, is_mobile=True) as page:
        open_table(page, address)
        controls = page.locator(".physlib-match :is(button, select, input, svg):visible")
        for box in (control.bounding_box() for control in controls.all()):
            assert box["x"] >= 0 and box["x"] + box["width"] <= 390 - 8 + 0.5
            assert box["y"] + box["height"] <= 750 and min(box["width"], box["height"]) >= 44
        assert page.locator(".match-table").bounding_box()["height"] > 480

        # A finger drags the cue ball, which stops at the head string.
        x, y = ball(page, 0)
        touch = page.context.new_cdp_session(page)
        for kind, points in ("Start", [(x, y)]), ("Move", [(x + 60, y - 200)]), ("End", []):
            fingers = [{"x": x, "y": y} for x, y in points]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
        page.wait_for_timeout(100)
        assert ball(page, 0) == pytest.approx(
            (x + 60, middle(page.locator(".match-string"))[1]), abs=1
        )

        # Turn the cue a little at a time, until the break is shown to be legal.
        page.touchscreen.tap(*ball(page, 1))
        cue = page.locator(".match-cue").locator("..")
        for _ in range(20):
            before = cue.get_attribute("transform")
            button(page, "Aim left").tap()
            assert cue.get_attribute("transform") != before
            page.wait_for_timeout(400)
            if not page.locator(".match-forecast").inner_text():
                break
        button(page, "Shoot").tap()
        button(page, "Skip").tap()
        button(page, "Push out").tap()
        page.get_by_role("slider", name="power").fill("0.2")
        button(page, "Shoot").tap()
        button(page, "Hand back").tap()
        page.get_by_text("Hands the shot back.").wait_for()
