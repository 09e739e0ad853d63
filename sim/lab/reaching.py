"""Goals that nobody can get to."""

from collections.abc import Iterator

from sim.engine.game import Game
from sim.engine.goals import Area, Bring, Hold, Leave, Reach
from sim.engine.rule import Scenario
from sim.engine.table.places import area_of
from sim.engine.table.reachability import can_reach
from sim.players.stakes import goals_of


def out_of_reach(scenario: Scenario) -> list[str]:
    """A sentence for each place that pays, and that no model could walk or climb to."""
    if not scenario.forces:
        return []
    game = Game.start(scenario, 0)
    game.advance()
    battle = game.battle
    reached = dict[str, bool]()

    def wanted(side: int) -> Iterator[tuple[str, Area]]:
        for goal in goals_of(battle, side):
            if isinstance(goal, Bring):
                loose = (battle.markers[id] for id in goal.markers)
                yield from ((m.name, area_of(battle, m, goal.pick_up_within)) for m in loose)
            if isinstance(goal, Hold | Reach | Leave | Bring) and goal.area:
                yield goal.name, goal.area

    for side in (0, 1):
        for name, area in wanted(side):
            reached[name] = reached.get(name) or can_reach(battle, side, area)
    return [
        f"Nobody can get to {name} on foot: no door, ladder or climb leads near enough. Move it, "
        "or add a way."
        for name, found in reached.items()
        if not found
    ]
