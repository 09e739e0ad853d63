"""How creatures come onto the table: from an edge, or straight into a fight."""

from collections.abc import Sequence
from math import dist

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Pick, Roll, row_for
from sim.engine.moments import Moved
from sim.engine.offers import Option, Place
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.engine.table.arriving import contact_spots
from sim.engine.table.heights import stood
from sim.engine.table.legality import objection, solids_for
from sim.engine.words import count, inches
from sim.geometry.plane import EPS, Point, along
from sim.geometry.room import centres_touching, nearest_in, without
from sim.rules.happenings.bestiary import BESTIARY
from sim.rules.happenings.happening import CREATURES, Happening, Options
from sim.systems.mordheim.fights import Fights
from sim.systems.mordheim.warriors import Mark

EDGES = "north", "east", "south", "west"
MARGIN = 0.005
"""The lit region is this much smaller than the legal one, so all of it is legal."""

# Mordheim, "Random happenings", 11-15. By 2D6: the creature, and what is added to a D3 of them.
PACKS = {
    (3, 4): ("clay soldier", 1),
    (5, 6): ("bear", 0),
    (7,): ("boar", 0),
    (8, 9): ("marauder", 1),
    (10, 11): ("monkey warrior", 1),
}
ROLLED_AGAIN = 2, 12

# For placing creatures when the player leaves that to the program.
_ROUND_THE_ENEMY = 14
"""Spots are also tried so many inches to each side of the enemy's warriors."""
_ENEMY_WEIGHT = 1.5
"""Being near the enemy counts for so much more than being far from the player's own warband."""


def _strip(battle: Battle, model: Model, edge: str) -> tuple[float, float, float, float]:
    """The bounds of the centres at which a base is on the table and near enough to an edge."""
    width, depth = battle.scenario.table
    radius = model.footprint.radius
    deep = battle.scenario.rule(Options).from_edge + radius
    west = south = radius
    east, north = width - radius, depth - radius
    return {
        "north": (west, max(south, depth - deep), east, north),
        "east": (max(west, width - deep), south, east, north),
        "south": (west, south, east, min(deep, north)),
        "west": (west, south, min(deep, east), north),
    }[edge]


def _players(battle: Battle) -> list[Model]:
    return battle.enemies(None)


def room(battle: Battle, model: Model, edge: str, pack: Sequence[Model] = ()) -> BaseGeometry:
    rule = battle.scenario.rule(Options)
    base = model.footprint
    region: BaseGeometry = shapely.box(*_strip(battle, model, edge))
    if pack:
        near = [centres_touching(base, other.footprint, rule.pack - MARGIN) for other in pack]
        region &= shapely.union_all(near)
    warriors = [other.footprint for other in _players(battle)]
    region = without(region, base, warriors, rule.from_warriors + MARGIN)
    return without(region, base, solids_for(battle, model), MARGIN)


def why_not(battle: Battle, placed: Model, edge: str, pack: Sequence[Model]) -> str | None:
    rule = battle.scenario.rule(Options)
    if clash := objection(battle, placed):
        return clash
    west, south, east, north = _strip(battle, placed, edge)
    x, y = placed.at
    if not (west - EPS <= x <= east + EPS and south - EPS <= y <= north + EPS):
        return f"{placed.name} must be within {inches(rule.from_edge)} of the {edge} edge"
    if near := next((m for m in _players(battle) if m.within(rule.from_warriors, placed)), None):
        return f"{placed.name} must be over {inches(rule.from_warriors)} from {near.name}"
    if pack and not any(other.within(rule.pack, placed) for other in pack):
        return f"{placed.name} must be within {inches(rule.pack)} of another of its pack"
    return None


def open_edges(battle: Battle) -> list[str]:
    """The edges with room for the largest creature."""
    bear = BESTIARY["bear"].new_model(battle, 0)
    return [edge for edge in EDGES if not room(battle, bear, edge).is_empty]


async def pack_arrives(happening: Happening, edges: Sequence[str]) -> None:
    chart = ["the sum gives their kind; 2 and 12 roll again"]
    roll = await Roll("creatures", 2, reasons=chart)
    while roll in ROLLED_AGAIN:
        roll = await Roll("creatures", 2, reasons=chart)
    kind, more = row_for(roll, PACKS)
    number = await Roll("how many", sides=3, reasons=[f"D3 + {more}"] if more else ()) + more
    who = count(number, kind) if number > 1 else f"a {kind}"
    await _announce(happening, edges, kind, number, who)


async def champion_arrives(happening: Happening, edges: Sequence[str]) -> None:
    await _announce(happening, edges, "champion", 1, "a champion of the dark gods")


async def _announce(
    happening: Happening, edges: Sequence[str], kind: str, number: int, who: str
) -> None:
    edge = await Pick("edge", edges)
    verb = "comes" if number == 1 else "come"
    happening.tell(f"{who} {verb} out of the {edge}, to hunt the nearest warrior of either side.")
    happening.battle.then(PlaceCreature(happening.side, kind, edge, number))


@saved("happenings.arrive")
class PlaceCreature(Step):
    """The active player places one of `left` creatures, unless the rest are left to `chance`."""

    side: int
    kind: str
    edge: str
    left: int
    pack: tuple[str, ...] = ()
    chance: bool = False

    async def run(self, battle: Battle) -> None:
        model = BESTIARY[self.kind].new_model(battle, self.side)
        pack = [battle.models[id] for id in self.pack if battle.models[id].on_table]
        region = room(battle, model, self.edge, pack)
        if region.is_empty:
            text = f"There is no room for {count(self.left, 'more ' + self.kind)}."
            battle.record("creature", text, rules=[CREATURES])
            return
        inwards = 90.0 * EDGES.index(self.edge) + 180

        def stand(at: Point, _: float | None = None) -> Model:
            return model.moved(at, inwards)

        place: Place[Model | None] = Place(
            "place",
            f"Place {model.name}",
            model,
            lambda: region,
            lambda at, _: why_not(battle, stand(at), self.edge, pack),
            stand,
        )
        offers = place, Option("anywhere", "Place them for me", None, passes=True)
        prompt = f"Place {model.name} in the lit ground by the {self.edge} edge"
        chosen = None if self.chance else await Decision(self.side, "creature", prompt, offers)
        placed = chosen or stand(_towards_enemy(battle, region, self.side))
        text = f"{model.name} appears by the {self.edge} edge."
        battle.record("creature", text, placed, rules=[CREATURES])
        await battle.fire(Moved(placed.id, (placed.at,)))
        if self.left > 1:
            pack_ids = (*self.pack, placed.id)
            battle.then(
                PlaceCreature(self.side, self.kind, self.edge, self.left - 1, pack_ids, not chosen)
            )


def _towards_enemy(battle: Battle, region: BaseGeometry, side: int) -> Point:
    """A spot that is near the other warband, and far from this one."""
    ours, theirs = battle.side(side), battle.side(1 - side)
    aims = [model.at for model in theirs] or [(0.0, 0.0)]
    aims += [
        along(at, bearing, _ROUND_THE_ENEMY) for at in aims[::3] for bearing in (0, 90, 180, 270)
    ]
    spots = [spot for aim in aims if (spot := nearest_in(region, aim))]

    def far(spot: Point, models: Sequence[Model]) -> float:
        return min((dist(spot, model.at) for model in models), default=0)

    return min(
        spots, key=lambda spot: round(_ENEMY_WEIGHT * far(spot, theirs) - far(spot, ours), 9)
    )


def beside(battle: Battle, kind: str, victim: Model, keeper: int = 0) -> Model | None:
    """A new creature in base contact with a model, if there is room, towards the nearest trees."""
    model = BESTIARY[kind].new_model(battle, keeper)
    comes_from = victim.at
    if forests := battle.pieces("forest"):
        comes_from = max(forests, key=lambda piece: round(piece.shape.depth(victim.at), 9)).at
    spots = contact_spots(battle, model.moved(comes_from), victim)
    return stood(model, (*spots[0], victim.z)) if len(spots) else None


async def ambush(
    happening: Happening, kind: str, victim: Model, story: str, charging: bool
) -> None:
    battle = happening.battle
    model = beside(battle, kind, victim, happening.side)
    assert model
    fights = battle.state(Fights).joined(model.id, victim.id)
    happening.tell(story, model.marked(Mark.CHARGED, charging), victim.without(Mark.HIDDEN), fights)
    await battle.fire(Moved(model.id, (model.at,)))
