"""What pays in every game of Mordheim: the enemy's rout."""

from collections.abc import Iterator

from sim.engine.battle import Battle
from sim.engine.goals import Break, Goals
from sim.engine.queries.rulings import NoRoutTests
from sim.systems.mordheim.checks import chance_within, rout_leadership
from sim.systems.mordheim.endings import losses, rout_point, rout_tester


def rout(battle: Battle, query: Goals) -> Iterator[Break]:
    if any(battle.gather(NoRoutTests())):
        return
    enemy = 1 - query.side
    chief = rout_tester(battle, enemy)
    holds = chance_within(rout_leadership(battle, chief)) if chief else 0.0
    to_go = max(0, rout_point(battle, enemy) - losses(battle, enemy))
    yield Break(id="rout", name="the enemy's rout", count=to_go, chance=1 - holds)
