"""For each level of computer: how long it thinks, how often it pots, and how often it wins."""

import math
import sys
import time

import numpy as np

from harness.potting import beginner, clear_layouts, pots, with_its_own_arm
from physlib.billiards.players import LEVELS, play_match, random_player
from physlib.billiards.rules import NineBall


def report_potting(name, player, noise, games):
    """Over layouts that offer a clear shot."""
    random, seconds, potted = np.random.default_rng(7), [], []
    player(games[0])
    for game in games:
        start = time.perf_counter()
        stroke = player(game)
        seconds.append(time.perf_counter() - start)
        potted.append(pots(game, stroke, random, *noise))
    print(f"{name}: pots {np.mean(potted):.0%} of {len(games)};", end=" ")
    print(f"thinks for {np.median(seconds):.3f} s, and {max(seconds):.3f} s at most")


def report_racks(name, racks):
    """Against the model of a beginner, who breaks, as on the page."""
    lost, runs = 0, []
    for seed in range(racks):
        pair = beginner(seed), with_its_own_arm(LEVELS[name], seed)
        turns = play_match(NineBall.start(seed=seed), *pair, aim_noise=0, speed_noise=0)
        lost += turns[-1].after.winner == 0
        visits = "".join(str(turn.before.player) for turn in turns).split("0")
        runs += [len(visit) for visit in visits if visit]
    print(f"{name}: loses {lost} of {racks} racks; {np.mean(runs):.1f} strokes a visit")


if __name__ == "__main__":
    layouts = int(sys.argv[1]) if sys.argv[1:] else 300
    games = list(clear_layouts(layouts, seed=7))
    for name, computer in LEVELS.items():
        report_potting(name, computer, (computer.aim_noise, computer.speed_noise), games)
    report_potting("random player", random_player(), (), games)
    report_potting("beginner", beginner(0), (0, 0), games)
    for name in LEVELS:
        report_racks(name, math.ceil(layouts / 5))
