"""The kernel's side of a match. ``tests/course/test_play.py`` plays one in a browser."""

import json
import math
from dataclasses import replace

import pytest

from physlib import view
from physlib.billiards import Ball, Table, players
from physlib.billiards.rules import NineBall, Stroke, ThreeCushion
from physlib.view.layout import lay_out

MIDDLE = Table.pool().length / 2
STOP = {"cue_speed": 1.2, "direction": 0, "height": -0.2}  # along +x, towards a side pocket
NUDGE = {"cue_speed": 0.05, "direction": -1}  # a foul


def lined_up(*others):
    return NineBall.of([Ball((0.5, MIDDLE)), Ball((0.8, MIDDLE)), *others])


def ask(match, do, step=None, **details):
    """A request as the browser makes it, and the board as the browser then sees it."""
    request = {"do": do, "step": step or match.board.shown["step"], **details}
    answers = []
    match.board.send = answers.append
    match.board._handle_custom_msg(json.loads(json.dumps({"id": 1, "request": request})), [])
    (answer,) = answers
    return json.loads(json.dumps(match.board.shown | answer, allow_nan=False))


def shoot(match, stroke):
    ask(match, "shoot", stroke=stroke)
    return ask(match, "go on")


def test_a_second_click_on_skip_or_shoot_plays_nobodys_shot():
    match = view.Match(opponent=None)
    aiming = match.board.shown["step"]
    moving = ask(match, "shoot", stroke=NUDGE)["step"]
    game = match.game
    for _ in range(2):
        ask(match, "go on", moving)
    ask(match, "go on")
    assert ask(match, "shoot", aiming, stroke=STOP)["phase"] == "aiming"
    assert match.game is game and game.player == 1


def test_tip_and_elevation_do_not_carry_over():
    match = view.Match(opponent=None)
    stroke = shoot(match, NUDGE | {"side": 0.3, "height": 0.2, "elevation": 0.5})["stroke"]
    assert (stroke["side"], stroke["height"], stroke["elevation"]) == (0, 0, 0)


def test_the_predicted_paths_end_where_the_balls_do_and_a_foul_is_foretold():
    match = view.Match(lined_up(Ball((0.2, 0.2))))
    paths = ask(match, "aim", stroke=STOP)["result"]
    assert paths["approach"][-1] == pytest.approx([8000 - 571.5, 1e4 * MIDDLE], abs=1)
    assert paths["struck"][-1][0] > 1e4 * Table.pool().width and not paths["foul"]
    assert "hits nothing" in ask(match, "aim", stroke=NUDGE)["result"]["foul"]
    assert shoot(match, STOP)["balls"][0]["at"] == pytest.approx(paths["after"][-1], abs=1)


def test_the_break_that_is_offered_is_legal_and_no_win():
    for seed in range(12):
        match = view.Match(seed=seed)
        ask(match, "shoot", stroke=match.board.shown["stroke"])
        assert match.game.phase == "after break" and match.game.winner is None


def test_the_verdict_is_not_shown_until_the_balls_have_stopped():
    match = view.Match(lined_up())
    moving = ask(match, "shoot", stroke=STOP)
    assert not moving["news"] and moving["sides"][0]["score"] == "0 balls potted"
    over = ask(match, "go on")
    assert (over["task"], over["phase"], over["atStake"]) == ("You win!", "over", False)
    assert "pots the 9" in over["news"] and "cushion" not in repr(match)
    assert match.scene.panels


def test_the_score_and_the_balls_are_named():
    assert "Player 1: 1 ball potted\nPlayer 2: 2 balls potted" in repr(
        view.Match(replace(lined_up(), score=(1, 2)), None)
    )
    match = view.Match(ThreeCushion.start(), None)
    shown = shoot(match, NUDGE)
    assert [side["name"] for side in shown["sides"]] == ["Player 1 (white)", "Player 2 (yellow)"]
    assert "the white missed both balls" in shown["news"] and "with the yellow" in shown["task"]


def test_a_player_on_two_fouls_is_warned_on_coming_to_the_table():
    match = view.Match(opponent=None)
    warned = [bool(shoot(match, NUDGE)["warning"]) for _ in range(5)]
    assert warned == [False, False, False, True, False] and "Player 2 wins" in repr(match)


def test_a_push_out_can_be_handed_back_by_a_friend_or_by_the_computer():
    hidden = [Ball((0.04, 0.34)), Ball((0.9, 1.5)), Ball((0.098, 0.34)), Ball((0.06, 0.396))]
    game, push = replace(NineBall.of(hidden), phase="after break"), {"call": "push out"}
    still = {"cue_speed": 0, "direction": 0}
    match = view.Match(game, None)
    assert match.board.shown["call"] == "push out"
    assert shoot(match, still | push)["call"] == "hand back"
    shown = ask(match, "shoot", stroke=still | {"call": "hand back"})
    assert shown["task"] == "Player 1's turn: hit the 7 first." and not shown["call"]
    assert "Computer – Hands the shot back." in shoot(view.Match(game), still | push)["news"]


@pytest.mark.parametrize("opponent", ["computer", players.random_player()])
def test_a_whole_game_can_be_clicked_through(opponent):
    match = view.Match(lined_up(Ball((0.3, 1.2))), opponent)
    for _ in range(500):
        shown = match.board.shown
        details = {"stroke": shown["stroke"]} if shown["phase"] == "aiming" else {}
        assert "error" not in ask(match, "shoot" if details else "go on", **details)
        if shown["phase"] == "over":
            break
    assert "win" in repr(match)


def test_it_opens_on_the_easy_level_which_plays_with_its_own_unsteady_arm():
    assert view.Match().opponent == players.LEVELS["easy"]
    game, misses = replace(lined_up(), player=1), {}
    for level in "easy", "hard":
        matches = [view.Match(game, seed=seed, level=level) for seed in range(6)]
        aims = [m.board.shown["stroke"]["direction"] - m.opponent(game).direction for m in matches]
        misses[level] = math.degrees(max(map(abs, aims)))
    assert misses["hard"] < 0.4 < 2 < misses["easy"]


def test_the_opponent_can_be_changed_without_losing_the_game():
    match = view.Match(opponent=None)
    shoot(match, NUDGE)
    game = match.game
    assert ask(match, "oppose", against="hard")["phase"] == "thinking" and match.game is game


def test_an_opponent_that_fails_says_why_and_loses_nothing():
    match = view.Match(opponent=lambda game: Stroke(1, 0, side=0.9))
    assert "miscue" in shoot(match, NUDGE)["error"]
    game = match.game
    assert ask(match, "go on")["phase"] == "stuck" and match.game is game


@pytest.mark.parametrize("first", [NineBall.start(), ThreeCushion.start(target=2)], ids=["9", "3"])
def test_a_game_that_the_browser_kept_is_resumed_exactly_but_never_over_one_in_play(first):
    match = view.Match(first, None)
    shown = shoot(match, {"cue_speed": 7, "direction": math.pi / 2})
    later = view.Match(first, None)
    assert ask(later, "resume", **shown["saved"])["key"] == shown["key"]
    assert later.game == match.game
    shoot(later, NUDGE)
    game = later.game
    ask(later, "resume", **shown["saved"])
    assert later.game is game


def test_a_new_game_keeps_the_table_and_the_target():
    match = view.Match(ThreeCushion.start(Table.carom(1, 2), target=2))
    assert ask(match, "start", name="nine-ball")["placeLimit"] == Table.pool().length / 4
    ask(match, "start", name="three-cushion")
    assert (match.game.table.length, match.game.target) == (2, 2)


def test_the_saved_picture_has_no_axes():
    (panel,) = lay_out(view.Match().scene).panels
    assert not any(panel.frame[axis][part] for axis in "xy" for part in ("label", "ticks"))


@pytest.mark.parametrize("keywords", [{"level": "expert"}, {"opponent": "easy"}, {"game": 9}])
def test_bad_input_is_named(keywords):
    with pytest.raises(ValueError, match=next(iter(keywords))):
        view.Match(**keywords)
