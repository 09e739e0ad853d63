"""What the window shows of a regiment and of an army."""

from collections.abc import Iterator

import shapely

from sim.engine.battle import Battle
from sim.engine.parts import CASUALTY, Model, Terrain
from sim.engine.queries.display import (
    Card,
    Debrief,
    Formation,
    Formations,
    Notes,
    Standing,
    Stat,
    Zone,
    Zones,
)
from sim.engine.table.deploying import zone_of
from sim.engine.words import capital, count, listed
from sim.systems.regiments import field, keywords
from sim.systems.regiments.approach import reach
from sim.systems.regiments.editions import MOVEMENT
from sim.systems.regiments.fights import Declared, engaged, opponents
from sim.systems.regiments.harm import toughness
from sim.systems.regiments.hills import HILL
from sim.systems.regiments.hooks import Bonus, Initiative
from sim.systems.regiments.nerve import leadership, rank_bonus
from sim.systems.regiments.options import edition
from sim.systems.regiments.sight import range_ahead
from sim.systems.regiments.troops import Kit, troop_of
from sim.systems.regiments.units import Mark, regiment, regiment_of, regiments
from sim.systems.regiments.victory import entries, points, spoils


def card(battle: Battle, model: Model) -> Card:
    troop, unit = troop_of(model), regiment_of(battle, model)
    printed = vars(troop.stats)
    now = printed | {"w": model.wounds}
    if unit and unit.on_table:
        now["t"], now["ld"] = toughness(unit, model), leadership(battle, unit)[0]
        now["i"] = max(1, now["i"] + battle.tally(Initiative(unit)).total)
    stats = (
        Stat(
            "Ld" if name == "ld" else name.upper(),
            str(n),
            (n > printed[name]) - (n < printed[name]),
        )
        for name, n in now.items()
    )
    kind = "General" if model.leader else capital(troop.category)
    return Card(
        model.name,
        f"{kind} · {troop.arm}",
        tuple(stats),
        keywords.COLUMNS,
        tuple(keywords.weapons(battle, model)),
        tuple(keywords.keywords(battle, model)),
    )


def formations(battle: Battle, _: Formations) -> Iterator[Formation]:
    """The standard and the musician stand as near to the middle of the front as there is room."""
    for unit in regiments(battle):
        characters = tuple(hero.id for hero in unit.heroes)
        members = tuple(id for id in unit.members if id not in characters)
        middle = (unit.abreast - 1) / 2
        slots = {id: unit.slot(number) for number, id in enumerate(unit.members)}
        places = iter(sorted(members, key=lambda id: (slots[id][0], abs(slots[id][1] - middle))))
        standard = next(places, None) if unit.flies_colours else None
        musician = next(places, None) if Kit.MUSICIAN in unit.troop.kit else None
        yield Formation(
            unit.name, members, unit.troop.count, characters, standard, musician, unit.loose
        )


def notes(battle: Battle, query: Notes) -> Iterator[str]:
    if isinstance(query.piece, Terrain):
        yield from _ground_notes(battle, query.piece)
        return
    troop, unit = troop_of(query.piece), regiment_of(battle, query.piece)
    if unit and unit.size > 1:
        ranks = f", ranks +{bonus}" if (bonus := rank_bonus(battle, unit)) else ""
        yield f"Unit Strength {unit.strength}{ranks}"
    if not unit or not unit.on_table:
        return
    if unit.heroes and not troop.character:
        yield f"With {listed([hero.name for hero in unit.heroes])}"
    if foes := opponents(battle, unit):
        yield f"Fighting {listed([foe.name for foe in foes])}"
    elif battle.clock.phase == MOVEMENT and not unit.fleeing:
        yield f'Shaded: its longest charge, {reach(battle, unit, []).longest}"'
    for piece in field.within(battle, unit):
        yield f"Within {piece.name}" + f": {piece.type.replace('-', ' ')}" * bool(piece.type)


def _ground_notes(battle: Battle, piece: Terrain) -> Iterator[str]:
    rules = edition(battle)
    if piece.kind in field.DIFFICULT and rules.difficult_terrain:
        yield "Difficult: −1 Movement, and a charge uses the lower die."
    if piece.kind in field.WOODS:
        yield "It gives cover" + (
            ", and blocks sight across it." if rules.bodies_block_sight else "."
        )
        if rules.woods_trip_riders:
            yield "Dangerous to hurrying cavalry and to flyers. Nobody is steadfast inside."
    elif piece.kind == HILL:
        yield "It blocks sight across it. A unit wholly on it sees, and is seen, over others."
        if rules.order_bonuses:
            yield "Two ranks shoot from it, and the higher unit in a combat scores 1."
        else:
            yield "A charge downhill scores 1."
    elif piece.kind == "swamp":
        yield "Dangerous" + ("." if rules.always_dangerous else " to any move but a walk.")
        if rules.skirmishers_wade:
            yield "Skirmishers take no test."
        if rules.marsh_trips_riders_on > 1:
            yield f"Cavalry fail on {rules.marsh_trips_riders_on} or less."


def standing(battle: Battle, query: Standing) -> Iterator[str]:
    yield f"Victory points {points(battle, query.side).total}"
    if units := regiments(battle, query.side):
        fleeing = sum(unit.fleeing for unit in units)
        yield f"{count(len(units), 'unit')} on the field" + f", {fleeing} fleeing" * bool(fleeing)


def debrief(battle: Battle, query: Debrief) -> Iterator[tuple[str, str]]:
    for models in entries(battle, query.side):
        left = sum(model.where != CASUALTY for model in models)
        fate = "lost" if not left else f"{left} of {len(models)} left" if models[1:] else "survives"
        lost = sum(prize.value for prize in spoils(battle, models))
        yield models[0].name, f"{fate}, yielding {lost} points" if lost else fate
    for bonus in battle.gather(Bonus(query.side)):
        yield capital(bonus.name), f"wins {bonus.value} points"


def zones(battle: Battle, query: Zones) -> Iterator[Zone]:
    """The deployment zones, declared charges, and the front arc of the selected unit."""
    if not battle.clock.round:
        for side in (0, 1):
            label = f"{battle.scenario.side_name(side)} deploy here"
            yield Zone(zone_of(battle, side).outline.polygon, label, side=side)
    for id, other, _ in battle.state(Declared).charges:
        charger, target = regiment(battle, id), regiment(battle, other)
        if charger.on_table and target.on_table and not charger.has(Mark.MOVED):
            right, left, _, _ = charger.block.corners
            wedge = shapely.MultiPoint([right, left, target.block.nearest(charger.front)])
            yield Zone(wedge.convex_hull, "", "danger")
    unit = regiment_of(battle, query.selected) if query.selected else None
    if not unit or not unit.on_table or unit.fleeing or engaged(battle, unit):
        return
    if battle.clock.phase != MOVEMENT:
        return
    charge = range_ahead(battle, unit, "Charge", reach(battle, unit, []).longest)
    yield Zone(charge.region & shapely.box(0, 0, *battle.scenario.table), "", side=unit.side)
