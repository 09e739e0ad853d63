"""What a designer's own rule can do to a battle. `sim` exports these, so they are promises."""

from sim.engine.battle import Battle
from sim.engine.parts import Model, Terrain
from sim.engine.queries.effects import Hits
from sim.engine.rule import Rule
from sim.engine.scoring import paid
from sim.engine.table.stirring import Stirring
from sim.engine.words import count


async def drift(battle: Battle, rule: Rule, piece: Terrain, bearing: float, inches: float) -> None:
    """Slide a piece until it meets terrain or the table edge, with whoever stands in it."""
    if not battle.result and (now := battle.terrain.get(piece.id)):
        await Stirring(battle, now, rule.title, rule.id).drift(bearing % 360, max(0, inches))


async def hit(battle: Battle, rule: Rule, model: Model, hits: int = 1, strength: int = 3) -> None:
    """Hits on a model, or on its regiment, as its own game resolves them."""
    if hits > 0 and not battle.result and battle.models[model.id].on_table and model.profile:
        await battle.fire(Hits(model.id, hits, strength, rule.title, rule.id))


async def award(battle: Battle, rule: Rule, side: int, points: int) -> None:
    """Points, which are added to the game's own score."""
    if not battle.result:
        text = f"{rule.title}: {battle.scenario.side_name(side)} score {count(points, 'point')}."
        banked = paid(battle, rule.title, side, points)
        battle.record("score", text, banked, side=side, rules=[rule.id])
