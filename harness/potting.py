"""Random nine-ball layouts that offer a clear shot, found by geometry alone, and who plays them."""

import math

import numpy as np

from harness.random_shots import POOL, R, fits
from physlib.billiards import Ball, players
from physlib.billiards.rules import NineBall, Stroke


def is_clear(start, end, others):
    along = np.clip(((others - start) / (end - start)).real, 0, 1)
    return (np.abs(start + along * (end - start) - others) > 2 * R).all()


def offers_a_clear_shot(points):
    """Both paths are free, the cut is under 60°, and the ball can enter the pocket's mouth."""
    cue, ball, *others = np.array(points) @ (1, 1j)
    for number, pocket in enumerate(POOL.pockets @ (1, 1j)):
        line = (pocket - ball) / abs(pocket - ball)
        ghost = ball - 2 * R * line
        reachable = fits(POOL, [], (ghost.real, ghost.imag))
        enters = number not in (2, 5) or abs(line.real) > math.cos(math.radians(45))
        easy = abs(np.angle(line / (ghost - cue))) < math.radians(60)
        free = is_clear(cue, ghost, np.array(others)) and is_clear(ball, pocket, np.array(others))
        if reachable and enters and easy and free:
            return True
    return False


def clear_layouts(count, seed):
    random = np.random.default_rng(seed)
    while count:
        points = []
        while len(points) < 10:
            point = random.uniform(0, (POOL.width, POOL.length))
            points += [point] * bool(fits(POOL, points, point))
        if offers_a_clear_shot(points):
            count -= 1
            yield NineBall.of([Ball(point) for point in points])


def pots(game, stroke, random, aim_noise=players.AIM_NOISE, speed_noise=players.SPEED_NOISE):
    """Played with noise, does the legal ball drop, with no foul?"""
    after, _ = game.play(players.shaken(stroke, *random.normal(0, (aim_noise, speed_noise))))
    return game.numbers[1] not in after.numbers and not after.ball_in_hand


def with_its_own_arm(computer, seed):
    """A level of the computer as the page plays it: with the noise that it expects."""
    random, noise = np.random.default_rng(seed), (computer.aim_noise, computer.speed_noise)
    return lambda game: players.shaken(computer(game), *random.normal(0, noise))


def beginner(seed):
    """A model of someone new to the page, who aims by the predicted paths.

    They keep the power that is offered, use no spin and plan no position. They look at 25 aims
    across the lowest ball, and take one that is shown to pot it, or else one that is no foul.
    Then their finger slips by 0.25°.
    """
    random = np.random.default_rng(seed)

    def choose(game):
        middle, half_width = players.fan_towards(game, 1)
        aims = middle + half_width * random.uniform(-1, 1, 25)
        speed = 7.0 if game.phase == "break" else 1.5
        verdicts, outcomes = game.try_out(Stroke(speed, aims))
        best = np.argmax((verdicts.foul == 0) * (1 + outcomes.pocketed[:, 1]))
        return Stroke(speed, aims[best] + random.normal(0, math.radians(0.25)))

    return choose
