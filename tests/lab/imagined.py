"""Experiments whose games are not played, but drawn with known chances."""

import math
from random import Random

import numpy as np

from sim.files.scenarios import read_scenario
from sim.lab.balance import Balance, most_games_for
from sim.lab.experiment import SKIRMISH_BUDGET, Batch, Terms
from sim.lab.games import Outcome
from sim.lab.plan_test import PlanTest
from sim.lab.played import Played
from sim.lab.playtest import Playtest
from sim.lab.story import Story
from sim.lab.verdict import judge

_BAND = {"name": "Band", "warriors": [{"name": "Guard", "count": 2, "stats": {}}]}
SCENARIO = read_scenario(
    {"table": [24, 24], "system": "mordheim", "forces": [{"roster": _BAND}] * 2}
)
BALANCE_GAMES = most_games_for(SCENARIO)


def game(fixture, winner, first=None, rounds=3, story=None):
    outcome = Outcome(winner, "time", rounds, (0, 0), fixture.seed, "It ends.")
    return Played(fixture, outcome, first=first, seat=int(fixture.swap), story=story or Story())


def imagine(test, chance, seed=0, draws=lambda fixture: 0, alike=0.0, look=lambda: None):
    """`chance` gives the first force's in a fixture. `alike` of a seed's games share their luck."""
    rng, luck = Random(seed), {}
    while fixtures := test.due():
        for fixture in fixtures:
            fresh = rng.random(), rng.random(), rng.randrange(2)
            shared = luck.setdefault(fixture.seed, fresh)
            roll, drawn, first = shared if rng.random() < alike else fresh
            winner = None if drawn < draws(fixture) else int(roll >= chance(fixture))
            test.add(game(fixture, winner, first))
        look()
    return test


def word_of(test, batch):
    factors = test.factors(batch)
    return judge(factors.force, factors.others, test.terms.players).word


def ever_accused(seed, swap, alike, games, variants=1, step=20):
    """Whether any look at variants of a fair scenario calls one uneven, and any a real change."""
    test = Playtest([Batch(SCENARIO) for _ in range(variants)], step, Terms(swap=swap))
    uneven = changed = False
    while test.games <= games:
        imagine(test, lambda _: 0.5, f"{seed} {test.games}", lambda _: 0.1, alike)
        uneven |= any(word_of(test, batch) in ("unfair", "leaning") for batch in test.batches)
        changed |= any(test.shift(batch).clear for batch in test.batches[1:])
        test.play_more(step)
    return uneven, changed


def until_sure(chance, seed):
    test = Playtest([Batch(SCENARIO)], 2000, Terms(swap=True), until_sure=True)
    return imagine(test, lambda _: chance, seed)


def rising(middle, width):
    return lambda value: 0.5 + 0.5 * math.tanh((value - middle) / (2 * width))


def balanced(curve, vary, seed, draws=lambda value: 0, games=BALANCE_GAMES):
    """`curve` gives the first force's chance at each value. As written, the value is 0."""
    test = Balance(SCENARIO, games, Terms(), f"forces.1.head-start={vary}")

    def value(fixture):
        return test.batches[fixture.variant].scenario.forces[0].head_start

    return imagine(test, lambda f: curve(value(f)), seed, lambda f: draws(value(f)))


def planned(table, seed, draws=None, games=SKIRMISH_BUDGET, swap=False):
    """`table` gives the first force's chance in each cell. There are four plans a side."""
    test = PlanTest(SCENARIO, games, Terms(swap=swap))
    ids = [[plan.id for plan in plans] for plans in test.plans]
    table = np.array(table)
    draws = 0 * table if draws is None else np.array(draws)

    def cell(fixture):
        return tuple(ids[side].index(fixture.plans[side]) for side in (0, 1))

    return imagine(test, lambda f: table[cell(f)], seed, lambda f: draws[cell(f)])
