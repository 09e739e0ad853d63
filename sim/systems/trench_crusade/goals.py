"""What pays in every game of Trench Crusade: the enemy's flight, and kills if nothing else does."""

from collections.abc import Iterator

from sim.engine.battle import Battle
from sim.engine.goals import Break, Goal, Goals, Slay
from sim.engine.queries.rulings import NoRoutTests
from sim.engine.scoring import Sources
from sim.engine.turns import last_round
from sim.systems.trench_crusade.morale import breaking_point, fallen, morale_dice
from sim.systems.trench_crusade.odds import passes
from sim.systems.trench_crusade.rolls import shaken


def goals(battle: Battle, query: Goals) -> Iterator[Goal]:
    enemy = 1 - query.side
    fails = 1 - passes(morale_dice(battle, enemy).total)
    tests = not any(battle.gather(NoRoutTests()))
    if shaken(battle, enemy):
        yield Break(id="morale", name="the enemy's flight", count=0, chance=fails)
    elif tests and battle.clock.round != last_round(battle):  # It takes two failed checks.
        to_go = max(0, breaking_point(battle, enemy) - fallen(battle, enemy))
        yield Break(id="morale", name="the enemy's flight", count=to_go, chance=fails * fails)
    if Sources not in battle.scenario.hooks.by_type:  # No rule keeps a score of its own.
        bounties = {model.id: 1.0 for model in battle.side(enemy)}
        yield Slay(id="kills", name="kills", bounties=bounties, own_score=True)
