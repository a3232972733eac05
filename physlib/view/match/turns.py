"""The course of a match: who is to play, and what the board shows meanwhile."""

import hashlib
import uuid
from dataclasses import replace
from typing import Any

import numpy as np

from physlib import checks
from physlib.billiards import players
from physlib.billiards.rules import HAND_BACK, Game, NineBall, Stroke, ThreeCushion
from physlib.view.match import saving, shapes, words
from physlib.view.match.board import Board
from physlib.view.player import output
from physlib.view.scene import Scene

FRIEND, OWN = "a friend", "your player"  # the opponents that are no level of the computer
CANDIDATES = 5  # of the computer's strokes are shown, besides the one that it plays
_KERNEL = uuid.uuid4().hex  # tells the browser whether a game that it kept is from another kernel


class Match:
    """You are player 0. ``opponent`` is "computer", a player, or None for two people at one table.

    As the last value of a cell, it is ready to play. The computer's ``level`` is "easy", "medium"
    or "hard": see ``players.LEVELS``. Any other player's strokes get the usual noise of
    ``players.play_match``, and yours get none.
    """

    def __init__(
        self,
        game: Game | None = None,
        opponent: Any = "computer",
        seed: int = 0,
        *,
        level: str = "easy",
    ) -> None:
        game = NineBall.start(seed=seed) if game is None else game
        self._game = checks.instance("game", game, Game, "a NineBall or a ThreeCushion")
        checks.one_of("level", level, players.LEVELS)
        self._opponents: dict[str, Any] = {
            name: replace(computer, seed=seed) for name, computer in players.LEVELS.items()
        }
        self._opponents[FRIEND] = None
        if callable(opponent):
            self._opponents[OWN], self._against = opponent, OWN
        elif opponent is None or opponent == "computer":
            self._against = level if opponent else FRIEND
        else:
            allowed = '"computer", a function from a game to a Stroke, or None'
            raise checks.refuse("opponent", opponent, "", allowed)
        self._first = self._game
        # A game that the browser has kept belongs to a match that began in the same way.
        self._key = hashlib.sha256(f"{self._game} {self._against}".encode()).hexdigest()[:16]
        self._random = np.random.default_rng(seed)
        self._step = 0  # counts what has been shown, so that a request for an earlier step is known
        self._news, self._is_new = "", True
        self.board = Board(self._act)
        self._begin_turn()

    @property
    def game(self) -> Game:
        """The position as it stands."""
        return self._game

    @property
    def opponent(self) -> Any:
        """The player in the other seat, or None for a person."""
        return self._opponents[self._against]

    @property
    def _names(self) -> words.Names:
        if self._against == FRIEND:
            return "Player 1", "Player 2"
        return "You", "Opponent" if self._against == OWN else "Computer"

    # What the browser asks for

    def _act(self, do: str, step: int, **details: Any) -> Any:
        """A second click was meant for a step that has passed, so it does nothing."""
        at_any_time = {"start": self._start, "oppose": self._oppose, "resume": self._resume}
        in_phase: dict[tuple[str, str], Any] = {
            ("aiming", "aim"): self._aim,
            ("aiming", "shoot"): lambda stroke: self._play(Stroke(**stroke)),
            ("thinking", "go on"): lambda: self._play(self._stroke),
            ("moving", "go on"): self._begin_turn,
            ("stuck", "go on"): self._begin_turn,
        }
        action = at_any_time.get(do) or (step == self._step and in_phase.get((self._phase, do)))
        return action(**details) if action else None

    def _aim(self, stroke: dict[str, Any]) -> dict[str, Any]:
        """The paths that a stroke would take, and any foul."""
        game, meant = self._game, Stroke(**stroke)
        verdicts, _ = game.try_out(meant)
        return shapes.paths(game.shoot(meant)) | {"foul": words.foul_ahead(verdicts.foul.item())}

    def _opening(self, name: str) -> Game:
        """A new game. One of the first game's kind keeps its table, its balls and its target."""
        first = self._first
        setting: Any = (first.table, first.physics) if name == first.name else ()
        if name == NineBall.name:
            return NineBall.start(*setting, seed=int(self._random.integers(2**31)))
        return ThreeCushion.start(*setting, target=getattr(first, "target", ThreeCushion.target))

    def _start(self, name: str) -> None:
        self._game, self._news, self._is_new = self._opening(name), "", False
        self._begin_turn()

    def _oppose(self, against: str) -> None:
        self._against, self._is_new = checks.one_of("opponent", against, self._opponents), False
        if self._phase == "moving" or (self._phase == "aiming" and self._game.player == 0):
            self._publish()
        else:
            self._begin_turn()

    def _resume(self, name: str, against: str, game: dict[str, Any]) -> None:
        if self._is_new:
            self._game = saving.restored(self._opening(name), game)
            self._against = checks.one_of("opponent", against, self._opponents)
            self._news, self._is_new = "The game goes on from where it was left.", False
            self._begin_turn()

    # The turns

    def _begin_turn(self) -> None:
        game = self._game
        if game.winner is not None:
            self._show("over", game, _offered(game))
        elif self.opponent is None or game.player == 0:
            self._show("aiming", game, _offered(game))
        else:
            try:
                self._opponents_turn()
            except Exception as error:  # such as one in a learner's own player
                self._show(
                    "stuck", game, Stroke(0.0, 0.0), error=f"{type(error).__name__}: {error}"
                )

    def _opponents_turn(self) -> None:
        game, opponent = self._game, self.opponent
        noise, others, remark = (players.AIM_NOISE, players.SPEED_NOISE), [], ""
        if self._against in players.LEVELS:
            noise = opponent.aim_noise, opponent.speed_noise
        if isinstance(opponent, players.Computer):
            search = opponent.search(game)
            meant, others = search.choice, search.strokes[1 : 1 + CANDIDATES]
            remark = f"It tried {search.shots:,} shots, and gives the best {search.chance[0]:.0%}."
        else:
            meant = checks.instance(
                "what the opponent returned", opponent(game), Stroke, "a Stroke"
            )
        stroke = players.shaken(meant, *self._random.normal(0, noise))
        game.play(stroke)  # one that cannot be played is refused now, before it is shown
        if stroke.call == HAND_BACK.call:
            self._play(stroke)
            return
        candidates = [shapes.paths(game.shoot(other)) for other in others]
        paths = shapes.paths(game.shoot(meant))
        self._show("thinking", game, stroke, paths=paths, candidates=candidates, remark=remark)

    def _play(self, stroke: Stroke) -> None:
        before = self._game
        self._game, shot = before.play(stroke)
        self._news, self._is_new = words.news(self._game, self._names[before.player]), False
        if stroke.call == HAND_BACK.call:
            self._begin_turn()
        else:
            self._show("moving", before, stroke, clip=shapes.clip(shot))

    # The board

    def _show(self, phase: str, position: Game, stroke: Stroke, **details: Any) -> None:
        """While the balls move, ``position`` is still the game before the shot."""
        self._phase, self._position, self._stroke = phase, position.placed(stroke.place), stroke
        self._details = details
        self._step += 1
        self._publish()

    def _task(self) -> str:
        name = self._names[self._position.player]
        if self._phase == "moving":
            return "You shoot." if name == "You" else f"{name} shoots."
        if self._phase == "thinking":
            return f"{name} to play. {self._details['remark']}".strip()
        if self._phase == "stuck":
            return f"{name} cannot play. Try again, or choose another opponent."
        return words.task(self._position, self._names)

    def _publish(self) -> None:
        game, aiming = self._position, self._phase == "aiming"
        self.board.shown = self._details | {
            "step": self._step,
            "phase": self._phase,
            "table": shapes.table(game),
            "balls": shapes.balls(game),
            "stroke": dict(zip(Stroke._fields, map(float, self._stroke[:5]), strict=False)),
            "placeLimit": game.place_limit if aiming else None,
            "call": next(iter(game.calls), "") if aiming else "",
            "sides": words.sides(game, self._names),
            "news": "" if self._phase == "moving" else self._news,
            "task": self._task(),
            "warning": words.warning(game),
            "help": {f"The rules of {game.name}": words.rules(game), "Controls": words.CONTROLS},
            "games": [NineBall.name, ThreeCushion.name],
            "opponents": list(self._opponents),
            "atStake": self._game.winner is None and bool(self._game.message),
            "saved": {
                "name": self._game.name,
                "against": self._against,
                "game": saving.saved(self._game),
            },
            "key": self._key,
            "kernel": _KERNEL,
            "isNew": self._is_new,
        }

    @property
    def scene(self) -> Scene:
        """A still picture of the game as it stands."""
        scene = shapes.still(self._game, _offered(self._game))
        for side in words.sides(self._game, self._names):
            scene.readout(side["name"], side["score"])
        return scene

    def __repr__(self) -> str:
        score = (
            f"{side['name']}: {side['score']}" for side in words.sides(self._game, self._names)
        )
        lines = f"A game of {self._game.name}", *score, self._news, self._task()
        return "\n".join(filter(None, lines))

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return output(self.board, self.scene, repr(self), "match")


def _offered(game: Game) -> Stroke:
    """How the controls stand as each turn begins: at the next ball, level, and with no spin."""
    if game.winner is not None:
        return Stroke(0.0, 0.0)
    direction, _ = players.fan_towards(game, 1)
    if not isinstance(game, NineBall):
        return Stroke(3.0, direction)
    if game.phase != "break":
        return Stroke(1.5, direction)
    # A break is chaotic. Whoever just presses Shoot should neither foul nor win by it.
    aims = direction + 0.001 * np.arange(10)
    verdicts, _ = game.try_out(Stroke(7.0, aims))
    return Stroke(7.0, aims[np.argmax((verdicts.foul == 0) & ~verdicts.wins)])
