"""The second tier: whose turn it is, what is a foul, and who has won.

It asks the engine what happened, and knows nothing of who is playing. A game never changes:
``play`` returns the next one. So a player can try out as many strokes as it likes.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from physlib import billiards, checks
from physlib.billiards import Ball, Outcomes, Parameters, Shot, Table
from physlib.billiards.ball import checked_physics
from physlib.billiards.batch import require_small_batch
from physlib.billiards.cue import count_strokes
from physlib.checks import VectorLike

FOULS = (
    "",
    "the cue ball went into a pocket",
    "the cue ball hit nothing",
    "the wrong ball was hit first",
    "nothing reached a cushion or a pocket after the hit",
    "the break potted nothing, and drove fewer than four balls to a cushion",
)
SCRATCH, WEAK_BREAK = 1, 5  # two of those, by index
CAROM_NAMES = "white", "yellow", "red"


class Stroke(NamedTuple):
    """The arguments of ``billiards.strike``. With ball in hand, ``place`` moves the cue ball first.

    ``call`` is one of the game's ``calls``: "push out" or "hand back", which plays no stroke.
    For ``Game.try_out``, any of the five numbers may be an array, one entry a stroke.
    """

    cue_speed: Any
    direction: Any
    side: Any = 0.0
    height: Any = 0.0
    elevation: Any = 0.0
    place: Any = None
    call: str = ""


HAND_BACK = Stroke(0.0, 0.0, call="hand back")


class Verdicts(NamedTuple):
    """For each shot: an index into ``FOULS``, the points that it makes, and whether it wins."""

    foul: np.ndarray
    points: np.ndarray
    wins: np.ndarray


@dataclass(frozen=True)
class Game:
    """A game between players 0 and 1, between shots. ``balls`` has the cue ball first.

    ``numbers`` says which ball each of them is, and ``message`` what the last shot did.
    """

    table: Table
    physics: Parameters
    balls: tuple[Ball, ...]
    numbers: tuple[int, ...]
    player: int = 0
    score: tuple[int, int] = (0, 0)
    winner: int | None = None
    ball_in_hand: bool = False
    message: str = ""

    name: ClassVar[str]

    def judge(self, outcomes: Outcomes) -> Verdicts:
        """Rule on shots that were played from here."""
        raise NotImplementedError

    def _verdicts(self, outcomes: Outcomes, call: str, replay: Callable[[int], Shot]) -> Verdicts:
        """``judge``, with any rules for special shots. ``replay(k)`` gives the whole of shot k."""
        return self.judge(outcomes)

    def _account(self, outcome: Outcomes, scored: bool, call: str) -> str:
        """In words, what a shot that was no foul did."""
        return "Scores." if scored else "No score."

    def _set_up_again(self, before: Self, outcome: Outcomes, foul: bool, call: str) -> Self:
        """Whatever else the rules do after a shot. The balls are already where they stopped."""
        raise NotImplementedError

    @property
    def calls(self) -> tuple[str, ...]:
        """What the player may declare now, as a stroke's ``call``."""
        return ()

    @property
    def place_limit(self) -> float | None:
        """The cue ball may be placed at any y (m) below this. None if it may not be moved."""
        return self.table.length if self.ball_in_hand else None

    def require_unfinished(self) -> None:
        if self.winner is not None:
            raise ValueError(f"the game is over: player {self.winner} has won")

    def is_free(self, point: VectorLike, ignoring: int = 0) -> bool:
        """Could a ball stand here, if the one with the index ``ignoring`` were taken up?"""
        x, y = checks.vector("place", point, 2, "m")
        radius = self.physics.radius
        table = self.table
        others = (ball.position for i, ball in enumerate(self.balls) if i != ignoring)
        inside = radius <= x <= table.width - radius and radius <= y <= table.length - radius
        return inside and all(np.hypot(x - a, y - b) >= 2 * radius for a, b in others)

    def placed(self, place: VectorLike) -> Self:
        """The game with the cue ball moved, which needs ball in hand. None leaves it as it is."""
        if place is None:
            return self
        if self.place_limit is None:
            raise checks.refuse("place", place, "m", "None, since the cue ball is not in hand")
        if not self.is_free(place):
            raise checks.refuse("place", place, "m", "on the table, and clear of the other balls")
        cue = Ball(place)
        if cue.position.y >= self.place_limit:
            allowed = f"behind the head string, with y under {self.place_limit:g} m"
            raise checks.refuse("place", place, "m", allowed)
        return replace(self, balls=(cue, *self.balls[1:]))

    def _balls_for(self, stroke: Stroke) -> tuple[Ball, ...]:
        """The balls as a stroke finds them, if the rules allow it."""
        checks.instance("the stroke", stroke, Stroke, "a Stroke(cue_speed, direction, ...)")
        if stroke.call and stroke.call not in self.calls:
            allowed = " or ".join(f'"{call}"' for call in ("", *self.calls))
            raise checks.refuse("call", stroke.call, "", f"{allowed} at this point of the game")
        if stroke.call == HAND_BACK.call and np.any(stroke.cue_speed):
            raise checks.refuse("cue_speed", stroke.cue_speed, "m/s", "0, to hand the shot back")
        return self.placed(stroke.place).balls

    def shoot(self, stroke: Stroke, max_duration: float = 600.0) -> Shot:
        """What a stroke would do."""
        cue, *others = self._balls_for(stroke)
        balls = [billiards.strike(cue, self.physics, *stroke[:5]), *others]
        return billiards.simulate(balls, self.table, self.physics, max_duration=max_duration)

    def try_out(self, strokes: Stroke) -> tuple[Verdicts, Outcomes]:
        """What each of many strokes would do, in one batch."""
        balls = self._balls_for(strokes)
        require_small_batch(count_strokes(*strokes[:5]), len(balls))
        velocity, spin = billiards.cue_motion(self.physics, *strokes[:5])
        velocity, spin = velocity.reshape(-1, 2), spin.reshape(-1, 3)
        setting = self.table, self.physics
        outcomes = billiards.simulate_batch(balls, *setting, velocity=velocity, spin=spin)

        def replay(k: int) -> Shot:
            cue = Ball(balls[0].position, velocity[k].tolist(), spin[k].tolist())
            return billiards.simulate([cue, *balls[1:]], *setting)

        return self._verdicts(outcomes, strokes.call, replay), outcomes

    def play(self, stroke: Stroke) -> tuple[Self, Shot]:
        """The game after a stroke, and the shot. A player who scores goes on."""
        self.require_unfinished()
        shot = self.shoot(stroke)
        if shot.timed_out and shot.at(shot.duration).speed.any():  # spin on the spot is no matter
            raise ValueError(
                f"the balls are still moving after {shot.duration:g} s, so the game cannot go on: "
                "raise the physics' rolling_friction"
            )
        verdicts = self._verdicts(shot.outcome, stroke.call, lambda _: shot)
        foul, points, wins = (verdict.item() for verdict in verdicts)
        account = self._account(shot.outcome, points > 0, stroke.call)
        first, second = self.score
        after = replace(
            self,
            balls=tuple(Ball(place) for place in shot.outcome.position[0]),
            player=self.player if points else 1 - self.player,
            score=(first, second + points) if self.player else (first + points, second),
            winner=self.player if wins else None,
            message=f"Foul: {FOULS[foul]}." if foul else account,
        )
        return after._set_up_again(self, shot.outcome, bool(foul), stroke.call), shot


@dataclass(frozen=True)
class NineBall(Game):
    """Hit the lowest ball first. Any ball that then drops scores, and the 9 wins.

    After a foul the other player may put the cue ball anywhere, and a dropped 9 comes back up.
    Three fouls in a row lose. ``phase`` says which shot is next, since three have their own rules:

    "break": the cue ball is in hand behind the head string, a quarter of the way up the table.
    Unless a ball drops, four object balls must reach a cushion.

    "after break": if that was no foul, the player may call a "push out". The cue ball need then
    hit nothing, but nothing scores.

    "after push out": the other player may play on, or "hand back" the shot.

    Source: the World Pool-Billiard Association's Rules of Play (2016), section 2.
    """

    fouls: tuple[int, int] = (0, 0)  # in a row
    phase: str = "play"

    name = "nine-ball"

    @classmethod
    def start(
        cls, table: Table | None = None, physics: Parameters | None = None, seed: int = 0
    ) -> Self:
        """Racked, for player 0 to break."""
        table = Table.pool() if table is None else table
        game = cls.of(billiards.nine_ball_rack(table, physics, seed=seed), table, physics)
        x, head_string = game.balls[0].position
        return replace(game, phase="break").placed((x, head_string - game.physics.radius))

    @classmethod
    def of(cls, balls: Any, table: Table | None = None, physics: Parameters | None = None) -> Self:
        """A game from your own layout: the cue ball, and then the rest in order up to the 9."""
        table = Table.pool() if table is None else table
        physics = checked_physics(physics)
        billiards.simulate(balls, table, physics, max_duration=1e-9)  # refuses a bad layout
        count = checks.count("the number of balls", len(balls), 10, least=2)
        if not table.drops:
            raise ValueError("table has no pockets, but nine-ball needs them")
        # The cue ball is number 0, and the others are numbered so that the last is the 9.
        return cls(table, physics, tuple(balls), (0, *range(11 - count, 10)))

    @property
    def calls(self) -> tuple[str, ...]:
        return {"after break": ("push out",), "after push out": ("hand back",)}.get(self.phase, ())

    @property
    def place_limit(self) -> float | None:
        return self.table.length / 4 if self.phase == "break" else super().place_limit

    def judge(self, outcomes: Outcomes) -> Verdicts:
        """The foul, the points and the win of each shot, all at once."""
        dropped = outcomes.pocketed  # (shots, balls): the cue ball first, and the 9 last
        first = outcomes.first_hit  # ball 1 is the lowest that is left
        no_cushion = ~dropped.any(axis=1) & (outcomes.cushions_after_hit == 0)
        # The first test that holds gives the foul's number in FOULS. With none, that is 0.
        foul = np.select([dropped[:, 0], first < 0, first != 1, no_cushion], [1, 2, 3, 4])
        points = dropped[:, 1:].sum(axis=1) * (foul == 0)
        wins = dropped[:, -1] & (foul == 0)
        return Verdicts(foul, points, wins)

    def _verdicts(self, outcomes: Outcomes, call: str, replay: Callable[[int], Shot]) -> Verdicts:
        foul, points, wins = self.judge(outcomes)
        if call:  # only the cue ball's dropping is a foul, and nothing scores
            return Verdicts(SCRATCH * (foul == SCRATCH), np.zeros_like(points), np.zeros_like(wins))
        if self.phase == "break":
            # An outcome does not say which balls met the cushions, so this needs the events.
            for k in np.flatnonzero((outcomes.first_hit == 1) & ~outcomes.pocketed.any(axis=1)):
                if outcomes.cushions_after_hit[k] < 4 or len(_driven_to_a_cushion(replay(k))) < 4:
                    foul[k] = WEAK_BREAK
        return Verdicts(foul, points, wins)

    def _account(self, outcome: Outcomes, scored: bool, call: str) -> str:
        if call:
            return "Pushes out." if call == "push out" else "Hands the shot back."
        if not scored:
            return "No score."
        *others, last = (f"the {number}" for number in np.array(self.numbers)[outcome.pocketed[0]])
        return f"Scores: pots {', '.join(others)}{' and ' if others else ''}{last}."

    def _set_up_again(self, before: Self, outcome: Outcomes, foul: bool, call: str) -> Self:
        if call == "hand back":
            return replace(self, phase="play")
        dropped = outcome.pocketed[0]
        game = self
        # After a foul or a push out, a dropped cue ball comes back a quarter of the way up the
        # table, and a dropped 9 three quarters of the way, on the foot spot.
        returning = [0, len(dropped) - 1] if foul or call else []
        kept = [i for i, gone in enumerate(dropped) if not gone or i in returning]
        for index, fraction in zip(returning, (0.25, 0.75), strict=False):
            if dropped[index]:
                game = game._spotted(index, fraction * self.table.length)
        phase = "after break" if before.phase == "break" else "after push out" if call else "play"
        count = before.fouls[before.player] + 1 if foul else 0
        warnings = {2: " That is two in a row, and a third loses.", 3: " That is three in a row."}
        spotted = " The 9 comes back up." if returning and dropped[-1] else ""
        return replace(
            game,
            balls=tuple(game.balls[i] for i in kept),
            numbers=tuple(game.numbers[i] for i in kept),
            ball_in_hand=foul,
            phase="play" if foul else phase,
            fouls=(before.fouls[0], count) if before.player else (count, before.fouls[1]),
            winner=1 - before.player if count == 3 else game.winner,
            message=game.message + spotted + warnings.get(count, ""),
        )

    def _spotted(self, index: int, y: float) -> Self:
        """A ball put back on the centre line, at the first free place from y upwards, else down."""
        steps = np.arange(0, self.table.length, 0.001)
        places = ((self.table.width / 2, y + step) for step in (*steps, *-steps))
        ball = Ball(next(place for place in places if self.is_free(place, ignoring=index)))
        return replace(self, balls=(*self.balls[:index], ball, *self.balls[index + 1 :]))


def _driven_to_a_cushion(shot: Shot) -> set[int]:
    """The object balls that met one."""
    return {event.balls[0] for event in shot.events if event.kind == "cushion"} - {0}


CAROM = Parameters(radius=0.03075, mass=0.21)


@dataclass(frozen=True)
class ThreeCushion(Game):
    """Hit both other balls, with three cushions or more before the second. First to ``target``.

    Player 0 plays the white ball, 0, and player 1 the yellow, 1. Ball 2 is the red.
    """

    target: int = 5

    name = "three-cushion"

    @classmethod
    def start(
        cls, table: Table | None = None, physics: Parameters | None = None, target: int = 5
    ) -> Self:
        """On their spots, with carom balls unless ``physics`` gives others."""
        table = Table.carom() if table is None else table
        physics = CAROM if physics is None else checked_physics(physics)
        balls = tuple(billiards.carom_break(table))
        target = checks.count("target", target, 1000)
        if table.drops:
            raise ValueError("table has pockets, but three-cushion is played without")
        return cls(table, physics, balls, (0, 1, 2), target=target)

    def judge(self, outcomes: Outcomes) -> Verdicts:
        # For each other ball: how many cushions the cue ball met before it, or −1 for a miss.
        cushions = outcomes.reached_after[:, 1:]
        point = (cushions.min(axis=1) >= 0) & (cushions.max(axis=1) >= 3)
        wins = point & (self.score[self.player] + 1 >= self.target)
        return Verdicts(np.zeros(len(point), int), point.astype(int), wins)

    def _account(self, outcome: Outcomes, scored: bool, call: str) -> str:
        cue, *others = (CAROM_NAMES[number] for number in self.numbers)
        cushions = outcome.reached_after[0, 1:]
        if (cushions < 0).all():
            return f"No score: the {cue} missed both balls."
        second = 2 - outcome.first_hit[0]  # of the two others, the one that was not hit first
        count, ball = cushions[second], others[second]
        if count < 0:
            return f"No score: the {cue} missed the {ball}."
        if scored:
            return f"Scores: the {cue} met {count} cushions before the {ball}."
        few = ("no cushion", "only one cushion", "only two cushions")[count]
        return f"No score: the {cue} met {few} before the {ball}."

    def _set_up_again(self, before: Self, outcome: Outcomes, foul: bool, call: str) -> Self:
        if self.player == before.player:
            return self
        first, second, red = self.balls
        return replace(self, balls=(second, first, red), numbers=(self.player, before.player, 2))
