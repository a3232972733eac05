"""The third tier: who chooses the strokes. A player is any function from a game to a ``Stroke``."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from physlib import checks
from physlib.billiards import Outcomes
from physlib.billiards.cue import MAX_CUE_SPEED, require_radians
from physlib.billiards.rules import HAND_BACK, Game, NineBall, Stroke, Verdicts
from physlib.checks import ArrayLike

Player = Callable[[Game], Stroke]

AIM_NOISE = math.radians(0.1)
SPEED_NOISE = 0.03  # as a fraction of the speed

# What a shot is worth, where scoring is worth 1.
WIN_BONUS = 0.5
FOUL_PENALTY = 0.6
PLAIN_POT_BONUS = 0.4
OWN_EASE_BONUS = 0.25  # times the ease of the next shot, if this player is to play it
RIVAL_EASE_PENALTY = 0.1  # likewise, if the other player is

WORTH_PLAYING = 0.5  # after a push out, a shot with less chance than this is handed back


def shaken(stroke: Stroke, aim_error: ArrayLike, speed_error: ArrayLike) -> Stroke:
    """A stroke as it comes out, off by an angle (rad) and by a fraction of its speed."""
    require_radians("direction", stroke.direction)  # once shaken, 90 is no longer a round number
    speed = np.clip(stroke.cue_speed * (1 + speed_error), 0, MAX_CUE_SPEED)
    return stroke._replace(cue_speed=speed, direction=stroke.direction + aim_error)


def random_player(seed: int = 0) -> Player:
    """Hits towards the next ball, more or less, at any speed."""
    random = np.random.default_rng(seed)

    def choose(game: Game) -> Stroke:
        middle, half_width = fan_towards(game, 1)
        return Stroke(random.uniform(0.5, 3), middle + half_width * random.uniform(-1, 1))

    return choose


def fan_towards(game: Game, index: int) -> tuple[float, float]:
    """The direction from the cue ball to another, and how far to each side still hits it (rad)."""
    x, y = game.balls[index].position - game.balls[0].position
    return math.atan2(y, x), math.asin(min(1, 2 * game.physics.radius / math.hypot(x, y)))


def ease(cue: np.ndarray, ball: np.ndarray, pockets: np.ndarray) -> np.ndarray:
    """From 0 to 1: how short and straight the best pot is, if nothing is in the way.

    It is cos(cut) / (1 + travel × distance), with the cut taken from the balls' centres.
    """
    to_ball = (ball - cue)[..., None, :]
    to_pocket = pockets - ball[..., None, :]
    travel = np.linalg.norm(to_ball, axis=-1)
    distance = np.linalg.norm(to_pocket, axis=-1)
    straight = np.maximum((to_ball * to_pocket).sum(axis=-1) / (travel * distance + 1e-12), 0)
    return (straight / (1 + travel * distance)).max(axis=-1)


def worth(game: Game, verdicts: Verdicts, outcomes: Outcomes) -> np.ndarray:
    """What each shot is worth: 1 for scoring, less for a foul, and more for what it leaves."""
    value = (verdicts.points > 0) + WIN_BONUS * verdicts.wins - FOUL_PENALTY * (verdicts.foul > 0)
    if not isinstance(game, NineBall):
        return value
    lowest = 1 + np.argmin(outcomes.pocketed[:, 1:], axis=1)  # the first ball that is still up
    target = outcomes.position[np.arange(len(lowest)), lowest]
    next_ease = ease(outcomes.position[:, 0], target, game.table.pockets)
    # Potting the lowest ball is preferred to potting by way of it, which relies more on the model.
    value += PLAIN_POT_BONUS * (outcomes.pocketed[:, 1] & (verdicts.points > 0))
    # An easy next shot helps whoever has to play it.
    weight = np.where(verdicts.points > 0, OWN_EASE_BONUS * ~verdicts.wins, -RIVAL_EASE_PENALTY)
    return value + next_ease * weight


@dataclass(frozen=True, eq=False)
class Search:
    """A computer's candidates, best first, each with its chance of scoring and its mean worth."""

    strokes: list[Stroke]
    chance: np.ndarray
    worth: np.ndarray
    shots: int  # simulated in all
    choice: Stroke  # the best of them, unless it would rather hand the shot back


@dataclass(frozen=True)
class Computer:
    """Sweeps fans of strokes, and then plays the most promising again and again with noise.

    ``aim_noise`` (rad) and ``speed_noise`` are the standard deviations that it expects of its
    own arm. With both 0 it takes the stroke that is best when played perfectly.
    """

    aim_noise: float = AIM_NOISE
    speed_noise: float = SPEED_NOISE
    seed: int = 0

    FINALISTS = 24  # the most candidates that are played again. Nine-ball's seven fans give 21.
    TRIES = 40  # for each finalist

    def __post_init__(self) -> None:
        checks.between("aim_noise", self.aim_noise, 0, 1, "rad")
        checks.between("speed_noise", self.speed_noise, 0, 1)

    def _errors(self) -> np.ndarray:
        """Of aim and of speed. Every finalist gets the same, so that luck cannot decide."""
        errors = np.random.default_rng(self.seed).normal(size=(2, self.TRIES // 2))
        errors = np.hstack([errors, -errors])  # each with its opposite, so that their mean is 0
        return errors / errors.std(axis=1, keepdims=True) * [[self.aim_noise], [self.speed_noise]]

    def __call__(self, game: Game) -> Stroke:
        return self.search(game).choice

    def search(self, game: Game) -> Search:
        checks.instance("game", game, Game, "a NineBall or a ThreeCushion")
        game.require_unfinished()
        place = best_place(game) if game.ball_in_hand else None
        game = game.placed(place)
        promising = []
        shots = 0
        for fan in fans(game):
            promising += self._peaks(game, fan)
            shots += len(fan.direction)
        best = sorted(promising, key=lambda peak: -peak[0])[: self.FINALISTS]
        finalists = np.array([stroke[:5] for _, stroke in best])
        errors = self._errors()
        # A column of finalists against a row of errors plays every finalist with every error.
        verdicts, outcomes = game.try_out(shaken(Stroke(*finalists.T[..., None]), *errors))
        chance, mean = (
            values.reshape(len(best), -1).mean(axis=1)
            for values in (verdicts.points > 0, worth(game, verdicts, outcomes))
        )
        order = np.argsort(-mean, kind="stable")
        strokes = [Stroke(*finalists[k].tolist())._replace(place=place) for k in order]
        declines = HAND_BACK.call in game.calls and chance[order[0]] < WORTH_PLAYING
        choice = HAND_BACK if declines else strokes[0]
        return Search(strokes, chance[order], mean[order], shots + len(verdicts.foul), choice)

    def _peaks(self, game: Game, fan: Stroke) -> list[tuple[float, Stroke]]:
        """A fan's three best directions, once blurred by the noise: a wide window beats a slit."""
        value = worth(game, *game.try_out(fan))
        aims = fan.direction
        weights = np.exp(-0.5 * ((aims - aims[:, None]) / (self.aim_noise + 1e-12)) ** 2)
        blurred = weights @ value / weights.sum(axis=1)
        peaks = []
        for _ in range(3):
            k = int(np.argmax(blurred))
            peaks.append((blurred[k], fan._replace(direction=aims[k])))
            blurred[max(k - 4, 0) : k + 5] = -np.inf  # the next peak must be over 4 aims away
        return peaks


# One search with three arms. Each level knows how unsteady it is, and is played with that noise.
LEVELS = {
    "easy": Computer(math.radians(3.5), 0.2),
    "medium": Computer(math.radians(0.7), 0.08),
    "hard": Computer(),
}


def fans(game: Game) -> list[Stroke]:
    """Strokes worth trying: across each ball that may be hit, and all the way round."""

    def across(index: int, count: int) -> np.ndarray:
        middle, half_width = fan_towards(game, index)
        return middle + (half_width + 0.02) * np.linspace(-1, 1, count)  # wider, for squirt

    around = np.linspace(-math.pi, math.pi, 360, endpoint=False)
    if isinstance(game, NineBall) and game.phase == "break":
        return [Stroke(speed, across(1, 61)) for speed in (6.0, 7.0)]  # a soft break is a foul
    if isinstance(game, NineBall):
        # Each is a cue speed (m/s) and a height for the tip (radii).
        hits = (0.7, 0.3), (1.2, 0.3), (1.2, -0.3), (2.0, 0.0), (2.0, -0.4), (4.5, 0.0)
        direct = [Stroke(speed, across(1, 241), height=height) for speed, height in hits]
        return [*direct, Stroke(1.8, around, height=0.2)]
    speeds_and_sides = [(speed, side) for speed in (2.2, 3.2) for side in (-0.35, 0.0, 0.35)]
    sweeps = across(1, 201), across(2, 201), around
    return [Stroke(speed, aims, side, 0.2) for speed, side in speeds_and_sides for aims in sweeps]


def best_place(game: Game) -> tuple[float, float] | None:
    """With ball in hand: straight behind the next ball, on the line that scores most surely."""
    ball = np.array(game.balls[1].position)
    found = []
    for pocket in game.table.pockets:
        line = (pocket - ball) / np.linalg.norm(pocket - ball)
        places = (tuple((ball - distance * line).tolist()) for distance in (0.25, 0.12))
        place = next((place for place in places if game.is_free(place)), None)
        if place:
            # The more of these nearby aims that score, the surer the pot.
            aims = math.atan2(line[1], line[0]) + np.linspace(-0.02, 0.02, 21)
            verdicts, _ = game.try_out(Stroke(1.2, aims, height=-0.2, place=place))
            found.append(((verdicts.points > 0).mean(), place))
    return max(found)[1] if found else None


class Turn(NamedTuple):
    """One stroke of a match as it came out, between the games before and after it."""

    before: Game
    stroke: Stroke
    after: Game


def play_match(
    game: Game,
    first: Player,
    second: Player,
    *,
    aim_noise: float = AIM_NOISE,
    speed_noise: float = SPEED_NOISE,
    seed: int = 0,
    max_turns: int = 200,
) -> list[Turn]:
    """Play until someone wins, or for ``max_turns``. Both players' arms are equally unsteady.

    ``turns[-1].after`` has the winner and the score. ``turn.before.shoot(turn.stroke)`` replays.
    """
    checks.instance("game", game, Game, "a NineBall or a ThreeCushion")
    for name, player in ("first", first), ("second", second):
        checks.instance(name, player, Callable, "a function from a game to a Stroke")
    aim_noise = checks.between("aim_noise", aim_noise, 0, 1, "rad")
    noise = aim_noise, checks.between("speed_noise", speed_noise, 0, 1)
    random = np.random.default_rng(seed)
    turns = list[Turn]()
    while game.winner is None and len(turns) < checks.count("max_turns", max_turns, 100_000):
        meant = (first, second)[game.player](game)
        checks.instance(f"what player {game.player} returned", meant, Stroke, "a Stroke")
        checks.between("cue_speed", meant.cue_speed, 0, MAX_CUE_SPEED, "m/s")
        stroke = shaken(meant, *random.normal(0, noise))
        turns.append(Turn(game, stroke, game.play(stroke)[0]))
        game = turns[-1].after
    return turns
