"""How a game brings its forces onto the table, for a mission that says in what order and where."""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.engine.battle import Battle, Step
from sim.engine.parts import Model
from sim.engine.rule import Scenario
from sim.engine.table.deploying import Deploy, PlaceOne, edge_zone, waiting
from sim.engine.turns import RollForFirstTurn
from sim.geometry.outline import Outline


@dataclass(frozen=True)
class Deployer:
    """This one suits a game of single models. `before` and `after` are steps either side of it."""

    zone_depth: float = 8.0
    in_turns: bool = False
    """Its sides usually place one unit each in turn."""
    has_zones: bool = True
    shows_zones: bool = False
    rolls_for_first_turn: bool = True

    def usual_zone(self, scenario: Scenario, seat: int) -> Outline:
        """The file's zone for a seat, or else a strip along its edge."""
        side = 1 - seat if scenario.swapped else seat
        return edge_zone(scenario, side, self.zone_depth).outline

    def before(self) -> Sequence[Step]:
        return ()

    def after(self) -> Sequence[Step]:
        return [RollForFirstTurn()] if self.rolls_for_first_turn else []

    def one(self, side: int) -> Step:
        return PlaceOne(side)

    def whole(self, side: int) -> Step:
        """It places all of a side that are waiting."""
        return Deploy(side)

    def is_waiting(self, battle: Battle, side: int) -> bool:
        return bool(waiting(battle, side))

    def party(self, battle: Battle, model: Model) -> str:
        """Models with the same party are held back together, and arrive together."""
        return model.id

    def depth(self, battle: Battle, model: Model) -> float:
        """How much room its unit needs, from an edge."""
        return 2 * model.footprint.radius
