"""Laying the table from the file's pieces: as they stand, by seed, or by the players in turn."""

from collections.abc import Sequence
from random import Random

from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.offers import Offer, Option, Place
from sim.engine.parts import Part, Terrain
from sim.engine.queries.rulings import Crowding, KeepClear
from sim.engine.saved import saved
from sim.geometry.bases import Footprint
from sim.geometry.outline import Outline
from sim.geometry.room import centres_inside, fits, without

_SPACING = (2.5, 1.5, 0.75, 0.0)
"""Gaps to try between scattered pieces, widest first, so that lanes stay open."""
_TRIES = 150
"""Random places to try at each of those."""


def starting_terrain(battle: Battle) -> list[Terrain]:
    scenario = battle.scenario
    if scenario.layout == "file":
        return list(scenario.terrain)
    fixed = [piece for piece in scenario.terrain if piece.traits.fixed]
    if scenario.layout == "players":
        return fixed
    loose = [piece for piece in scenario.terrain if not piece.traits.fixed]
    laid = {piece.id: piece for piece in (*fixed, *scatter(battle, fixed, loose))}
    return [laid[piece.id] for piece in scenario.terrain if piece.id in laid]


def scatter(battle: Battle, standing: Sequence[Terrain], loose: Sequence[Terrain]) -> list[Terrain]:
    """Random places for the loose pieces, from a stream that leaves the dice alone.

    A piece that finds no room stays off the table.
    """
    rng = Random(f"layout {battle.dice.seed} {len(standing)}")
    width, depth = battle.scenario.table
    clear = _kept_clear(battle)
    taken = [piece.footprint for piece in standing]
    laid: list[Terrain] = []
    for piece in sorted(loose, key=lambda piece: -piece.outline.polygon.area):
        for spacing in (gap for gap in _SPACING for _ in range(_TRIES)):
            tried = piece.moved((rng.uniform(0, width), rng.uniform(0, depth)), rng.uniform(0, 360))
            if (
                fits(tried.footprint, (width, depth), clear)
                and fits(tried.footprint, (width, depth), taken, spacing)
                and not _crowding(battle, tried, [*standing, *laid])
            ):
                laid.append(tried)
                taken.append(tried.footprint)
                break
    return laid


@saved("terrain-left-out")
class LeftOut(Part):
    """Pieces for which the players left no room."""

    pieces: tuple[str, ...] = ()


@saved("place-terrain")
class PlaceTerrain(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        left_out = battle.state(LeftOut).pieces
        box = [p for p in battle.scenario.terrain if p.id not in (*battle.terrain, *left_out)]
        if not box:
            return
        piece = box[0]
        name = battle.scenario.side_name(self.side)
        room = self._room(battle, piece)
        if room.is_empty:
            text = f"There is no room for {piece.name}, which stays in the box."
            battle.record("terrain", text, LeftOut((*left_out, piece.id)))
            battle.then(self)
            return
        offers: list[Offer[Terrain | None]] = [
            Place(
                "place",
                f"Place {piece.name}",
                piece,
                lambda: room,
                lambda at, facing: self._objection(battle, piece.moved(at, facing)),
                piece.moved,
                turns=True,
            ),
            Option("scatter", "Scatter the rest", None, passes=True),
        ]
        prompt = f"Place {piece.name}: {len(box)} to go"
        if placed := await Decision(self.side, "place-terrain", prompt, offers):
            battle.record("terrain", f"{placed.name} is placed by {name}.", placed, side=self.side)
            battle.then(PlaceTerrain(1 - self.side))
        else:
            rest = scatter(battle, list(battle.terrain.values()), box)
            battle.record("terrain", "The rest of the terrain is scattered.", *rest, side=self.side)

    def _room(self, battle: Battle, piece: Terrain) -> BaseGeometry:
        hull = Footprint.hull([piece.footprint] * 2)  # Of one part, it would not be made convex.
        assert hull.corners
        base = Footprint(piece.at, piece.shape.radius, hull.corners)
        taken = [*_kept_clear(battle), *(other.footprint for other in battle.terrain.values())]
        table = Outline.box(0, 0, *battle.scenario.table)
        return without(centres_inside(base, table, 0.01), base, taken, 0.01)

    def _objection(self, battle: Battle, piece: Terrain) -> str | None:
        if not fits(piece.footprint, battle.scenario.table, ()):
            return f"{piece.name} would hang off the table"
        for other in battle.terrain.values():
            if piece.shape.overlaps(other.shape):
                return f"{piece.name} would overlap {other.name}"
        if not fits(piece.footprint, battle.scenario.table, _kept_clear(battle)):
            return "That ground must stay clear"
        return _crowding(battle, piece, list(battle.terrain.values()))


def _crowding(battle: Battle, piece: Terrain, standing: Sequence[Terrain]) -> str | None:
    if not piece.traits.impassable:
        return None
    return next(iter(battle.gather(Crowding(piece, [*standing, piece]))), None)


def _kept_clear(battle: Battle) -> list[Footprint]:
    return [*battle.gather(KeepClear()), *(model.footprint for model in battle.scenario.pieces)]
