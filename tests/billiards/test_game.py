import math
from dataclasses import replace

import numpy as np
import pytest

from harness.potting import beginner, clear_layouts, pots, with_its_own_arm
from physlib.billiards import Ball, Parameters, Table, players
from physlib.billiards.players import Computer, play_match, random_player
from physlib.billiards.rules import HAND_BACK, WEAK_BREAK, NineBall, Stroke, ThreeCushion

MIDDLE = Table.pool().length / 2
FAR = Ball((0.2, 0.2))
STOP = Stroke(1.2, 0, height=-0.2)  # along +x, towards a side pocket


def lined_up(*others):
    return NineBall.of([Ball((0.5, MIDDLE)), *others])


def test_a_legal_pot_scores_and_keeps_the_turn():
    after, shot = lined_up(Ball((0.8, MIDDLE)), FAR).play(STOP)
    assert (after.player, after.score, after.numbers, after.winner) == (0, (1, 0), (0, 9), None)
    assert after.balls[0].position == pytest.approx(shot.at(99).position[0])


def test_the_nine_wins_even_by_a_combination():
    after, _ = lined_up(Ball((0.7, MIDDLE)), Ball((0.85, MIDDLE))).play(STOP)
    assert after.winner == 0
    with pytest.raises(ValueError, match="game is over"):
        after.play(STOP)


@pytest.mark.parametrize(
    "others, stroke, words",
    [
        ([FAR], STOP, "cue ball went into a pocket"),
        ([FAR], Stroke(0.2, math.pi / 2), "hit nothing"),
        ([FAR, Ball((0.8, MIDDLE))], STOP, "wrong ball"),
        ([Ball((0.5, 1.06))], Stroke(0.15, math.pi / 2), "nothing reached a cushion"),
    ],
)
def test_each_foul_gives_ball_in_hand_and_brings_back_the_cue_ball_and_the_nine(
    others, stroke, words
):
    game = lined_up(*others)
    after, _ = game.play(stroke)
    assert words in after.message and after.ball_in_hand
    assert (after.player, after.score, after.winner, after.numbers) == (
        1,
        (0, 0),
        None,
        game.numbers,
    )
    assert all(after.is_free(ball.position, index) for index, ball in enumerate(after.balls))
    assert after.shoot(Stroke(1, 0, place=(0.3, 0.6))).at(0).position[0] == pytest.approx(
        (0.3, 0.6)
    )


@pytest.mark.parametrize("side", [-1, 1])
def test_a_split_hit_is_legal_if_either_ball_is_the_lowest(side):
    radius = Parameters().radius
    game = lined_up(*(Ball((0.5 + s * radius, 1.4)) for s in (side, -side)))
    assert game.shoot(Stroke(2, math.pi / 2)).outcome.first_hit == 1


def test_three_cushion_has_carom_balls_unless_it_is_given_others():
    assert ThreeCushion.start(None, None).physics.radius == 0.03075


def test_a_ball_is_spotted_beside_one_that_is_in_its_place():
    on_the_spot = Ball((Table.pool().width / 2, 1.5 * MIDDLE))
    after, _ = lined_up(on_the_spot, Ball((0.8, MIDDLE))).play(STOP)
    assert 0.057 < after.balls[2].position.y - on_the_spot.position.y < 0.059


def test_a_legal_miss_passes_the_turn_and_three_fouls_in_a_row_lose():
    after, _ = lined_up(Ball((0.5, 1.5))).play(Stroke(0.5, 1.55))
    assert (after.player, after.ball_in_hand, after.message) == (1, False, "No score.")
    turns = play_match(NineBall.start(), *[lambda game: Stroke(0, 0)] * 2)
    assert len(turns) == 5 and turns[-1].after.winner == 1
    assert ["a third loses" in turn.after.message for turn in turns] == [0, 0, 1, 1, 0]


def test_the_break_is_played_from_behind_the_head_string():
    game = NineBall.start()
    assert game.balls[0].position.y < MIDDLE / 2 and not game.ball_in_hand
    assert game.shoot(Stroke(7, 1.5, place=(0.1, 0.49))).at(0).position[0].tolist() == [0.1, 0.49]
    with pytest.raises(ValueError, match="behind the head string"):
        game.play(Stroke(7, 1.5, place=(0.1, MIDDLE / 2)))
    fouled, _ = game.play(Stroke(0.1, 0))
    assert fouled.placed((0.1, 1.9)).balls[0].position.y == 1.9 and not fouled.calls


def test_a_break_must_pot_a_ball_or_drive_four_different_object_balls_to_a_cushion():
    game, speeds = NineBall.start(), np.linspace(0.6, 4, 60)
    verdicts, outcomes = game.try_out(Stroke(speeds, 1.56))
    for speed, foul in zip(speeds, verdicts.foul, strict=True):
        after, shot = game.play(Stroke(speed, 1.56))
        if not shot.outcome.pocketed.any():
            # Told from the paths, and not from the events that the rules read.
            places = shot.at(np.linspace(0, shot.duration, 20_000)).position[:, 1:]
            gaps = np.minimum(places, (game.table.width, game.table.length) - places)
            reached = (gaps.min(axis=(0, 2)) < game.physics.radius + 5e-4).sum()
            assert (foul == WEAK_BREAK) == (reached < 4) == ("fewer than four" in after.message)
    weak = verdicts.foul == WEAK_BREAK
    assert not weak.all() and (outcomes.cushions_after_hit[weak] >= 4).any()


def test_only_the_shot_after_a_legal_break_may_be_a_push_out():
    game = NineBall.start()
    after, _ = game.play(Computer()(game))
    assert not game.calls and after.calls == ("push out",)
    assert not after.play(Computer()(after))[0].calls
    with pytest.raises(ValueError, match="call is .*push out"):
        game.play(Stroke(1, 0, call="push out"))


def test_a_push_out_need_hit_nothing_and_the_other_player_may_hand_it_back():
    game = replace(lined_up(FAR), phase="after break")
    pushed, _ = game.play(Stroke(0.1, math.pi / 2, call="push out"))
    assert (pushed.player, pushed.ball_in_hand, pushed.calls) == (1, False, ("hand back",))
    back, _ = pushed.play(HAND_BACK)
    assert (back.player, back.balls, back.calls, back.fouls) == (0, pushed.balls, (), (0, 0))
    assert pushed.play(Stroke(0.1, 0))[0].fouls == (0, 1)  # to play on is an ordinary shot
    scratched, _ = game.play(STOP._replace(call="push out"))
    assert scratched.ball_in_hand and not scratched.calls


@pytest.mark.parametrize("others", [[], [FAR]])
def test_a_push_out_scores_nothing_and_only_the_nine_comes_back(others):
    game = replace(lined_up(Ball((0.8, MIDDLE)), *others), phase="after break")
    after, shot = game.play(STOP._replace(call="push out"))
    assert shot.outcome.pocketed[0, 1]
    assert (after.player, after.score, after.winner, after.numbers) == (1, (0, 0), None, (0, 9))
    assert after.balls[1].position == pytest.approx(
        FAR.position if others else (game.table.width / 2, 1.5 * MIDDLE)
    )


def test_the_computer_takes_an_easy_shot_after_a_push_out():
    game = replace(lined_up(Ball((0.8, MIDDLE))), phase="after push out")
    assert game.play(Computer()(game))[0].winner == 0


def test_three_cushion_scoring_agrees_with_a_reading_of_the_events():
    game = ThreeCushion.start()
    aims = np.linspace(1.5, 1.9, 400)
    points = game.try_out(Stroke(3, aims, 0.3, 0.2))[0].points
    for aim, point in zip(aims, points, strict=True):
        cushions, hit = 0, set()
        after, shot = game.play(Stroke(3, aim, 0.3, 0.2))
        for event in shot.events:
            if event.balls[0] == 0 and len(hit) < 2:
                cushions += event.kind == "cushion"
                hit |= set(event.balls[1:])
        assert point == (len(hit) == 2 and cushions >= 3)
        if len(hit) == 2:
            count = ("no", "only one", "only two")[cushions] if cushions < 3 else cushions
            assert f"the white met {count} cushion" in after.message
        else:
            missed = {(): "both balls", (1,): "the red", (2,): "the yellow"}[tuple(hit)]
            assert after.message == f"No score: the white missed {missed}."
    scoring = Stroke(3, aims[points.argmax()], 0.3, 0.2)
    assert (
        game.play(scoring)[0].score == (1, 0)
        and replace(game, target=1).play(scoring)[0].winner == 0
    )
    missed, _ = game.play(Stroke(0.1, 0))
    assert missed.numbers == (1, 0, 2) and missed.balls[0] == game.balls[1]


def test_the_computer_pots_most_clear_shots_under_noise():
    random, computer = np.random.default_rng(0), Computer()
    assert (
        np.mean([pots(game, computer(game), random) for game in clear_layouts(30, seed=1)]) >= 0.8
    )


def test_each_level_pots_more_than_the_one_below():
    random, games = np.random.default_rng(0), list(clear_layouts(8, seed=3))
    rates = []
    for level in players.LEVELS.values():
        strokes, noise = map(level, games), (level.aim_noise, level.speed_noise)
        tries = zip(games, strokes, strict=True)
        rates.append(np.mean([pots(*pair, random, *noise) for pair in tries for _ in range(20)]))
    easy, medium, hard = rates
    assert easy < 0.4 and easy + 0.15 < medium < hard - 0.15


def test_a_beginner_can_beat_the_easy_level():
    winners = []
    for seed in range(5):
        pair = beginner(seed), with_its_own_arm(players.LEVELS["easy"], seed)
        turns = play_match(NineBall.start(seed=seed), *pair, aim_noise=0, speed_noise=0)
        winners.append(turns[-1].after.winner)
    assert 0 in winners


@pytest.mark.parametrize("game", [NineBall.start(), ThreeCushion.start(target=2)], ids=["9", "3"])
def test_the_computer_beats_a_random_player_and_a_match_can_be_replayed(game):
    turns = play_match(game, random_player(), Computer())
    assert turns[-1].after.winner == 1
    assert all(turn.before.play(turn.stroke)[0] == turn.after for turn in turns)


def test_with_ball_in_hand_the_computer_moves_to_a_sure_shot():
    for game in clear_layouts(3, seed=2):
        search = Computer().search(replace(game, ball_in_hand=True))
        assert search.strokes[0].place and search.chance[0] > 0.9


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda: lined_up(FAR).play(Stroke(1, 0, place=(0.5, 0.5))), "not in hand"),
        (
            lambda: replace(lined_up(FAR), ball_in_hand=True).placed((0.2, 0.21)),
            "clear of the other",
        ),
        (lambda: NineBall.start().play((1, 0)), "must be a Stroke"),
        (lambda: NineBall.of([FAR, FAR]), "overlaps"),
        (lambda: NineBall.start(Table.carom()), "no pockets"),
        (lambda: play_match(NineBall.start(), print, print), "what player 0 returned is None"),
        (
            lambda: play_match(NineBall.start(), *[lambda game: Stroke(2, 90)] * 2),
            "direction is 90.* in radians",
        ),
        (  # the size is refused first, so no stroke has been looked at
            lambda: NineBall.start().try_out(Stroke(-1, np.broadcast_to(0.0, 3_000_000))),
            "shots × balls is 30000000",
        ),
        (lambda: Computer()(lined_up(Ball((0.8, MIDDLE))).play(STOP)[0]), "game is over"),
        (
            lambda: ThreeCushion.start(None, Parameters(rolling_friction=0)).play(Stroke(1, 1)),
            "still moving .* rolling_friction",
        ),
        (lambda: players.Computer(aim_noise=-1), "aim_noise is -1"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()
