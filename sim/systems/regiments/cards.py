"""What the window shows of a regiment and of an army."""

from collections.abc import Iterator

import shapely

from sim.engine.battle import Battle
from sim.engine.hooks import Modifier
from sim.engine.parts import BUILDING, CASUALTY, Model, Terrain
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
from sim.systems.regiments.buildings import ASSAULT_PARTY, SHOTS_A_FLOOR, floors_of
from sim.systems.regiments.distances import charge_range
from sim.systems.regiments.editions import MOVEMENT
from sim.systems.regiments.fights import Declared, engaged, opponents
from sim.systems.regiments.harm import toughness
from sim.systems.regiments.hills import HILL
from sim.systems.regiments.hooks import Bonus, Initiative
from sim.systems.regiments.nerve import leadership, rank_bonus
from sim.systems.regiments.options import edition
from sim.systems.regiments.rows import MUSICIAN
from sim.systems.regiments.sight import range_ahead
from sim.systems.regiments.troops import troop_of
from sim.systems.regiments.units import SAPPED, Mark, Regiment, regiment, regiment_of, regiments
from sim.systems.regiments.victory import entries, points, spoils


def card(battle: Battle, model: Model) -> Card:
    troop = troop_of(model)
    unit = regiment_of(battle, model)
    printed = vars(troop.stats)
    stats = {key: Stat(key.upper(), str(value)) for key, value in printed.items()}
    stats["w"] = Stat.of("W", model.wounds, printed["w"])
    stats["ld"] = Stat("Ld", str(printed["ld"]))
    if unit and unit.on_table:
        stats |= _stats_in_the_field(battle, unit, model)
    kind = "General" if model.leader else capital(troop.category)
    return Card(
        troop.name if troop.leads else model.name,
        f"{kind} · {troop.arm}",
        tuple(stats.values()),
        keywords.COLUMNS,
        tuple(keywords.weapons(battle, model)),
        tuple(keywords.keywords(battle, model)),
    )


def _stats_in_the_field(battle: Battle, unit: Regiment, model: Model) -> dict[str, Stat]:
    """Those that spells, the ground and nearby leaders can change."""
    rules = edition(battle)
    troop = troop_of(model)
    printed = troop.stats
    effects = unit.effects(rules, troop)
    toughness_changes = (
        Modifier(effects.source("toughness"), effects.toughness),
        Modifier(SAPPED, -model.count(SAPPED)),
    )
    why_toughness = (str(change) for change in toughness_changes if change.value)
    initiative = battle.tally(Initiative(unit))
    nerve, why_nerve = leadership(battle, unit)
    return {
        "t": Stat.of("T", toughness(rules, unit, model), printed.t, why_toughness),
        "i": Stat.of("I", max(1, printed.i + initiative.total), printed.i, initiative.reasons),
        "ld": Stat.of("Ld", nerve, printed.ld, why_nerve),
    }


def formations(battle: Battle, _: Formations) -> Iterator[Formation]:
    """The standard and the musician stand as near to the middle of the front as there is room."""
    for unit in regiments(battle):
        characters = tuple(hero.id for hero in unit.heroes)
        members = tuple(id for id in unit.members if id not in characters)
        middle = (unit.abreast - 1) / 2
        slots = {id: unit.slot(number) for number, id in enumerate(unit.members)}
        bearers = [id for id in members if not unit.troop_of(id).leads]
        places = iter(sorted(bearers, key=lambda id: (slots[id][0], abs(slots[id][1] - middle))))
        standard = next(places, None) if unit.has_standard else None
        musician = next(places, None) if unit.troop.has(MUSICIAN) else None
        yield Formation(
            unit.name,
            members,
            unit.troop.count,
            characters,
            standard,
            musician,
            unit.loose or bool(unit.building),
            unit.has(Mark.MOVED),
        )


def notes(battle: Battle, query: Notes) -> Iterator[str]:
    if isinstance(query.piece, Terrain):
        yield from _ground_notes(battle, query.piece)
        return
    troop = troop_of(query.piece)
    unit = regiment_of(battle, query.piece)
    if unit and unit.size > 1:
        bonus = rank_bonus(battle, unit)
        ranks = f", ranks +{bonus}" if bonus else ""
        yield f"Unit Strength {unit.strength}{ranks}"
    if not unit or not unit.on_table:
        return
    if unit.notables and not troop.notable:
        yield f"With {listed([each.name for each in unit.notables])}"
    if unit.duellist:
        yield f"{unit.troop_of(unit.duellist).name} is in a challenge"
    for id in unit.retired:
        if id in unit.members:
            yield f"{unit.troop_of(id).name} has refused a challenge"
    if spells := unit.spells:
        yield f"Under {listed([spell.title for spell in spells])}"
    if unit.has(Mark.BEATEN):
        yield "It has lost a round of combat"
    if unit.has(Mark.BLESSED):
        yield "Blessed"
    if unit.building in battle.terrain:
        yield f"The garrison of {battle.terrain[unit.building].name}"
    if foes := opponents(battle, unit):
        yield f"Fighting {listed([foe.name for foe in foes])}"
    elif battle.clock.phase == MOVEMENT and not unit.fleeing and not unit.building:
        yield f'Shaded: its longest charge, {charge_range(battle, unit, []).longest}"'
    for piece in field.within(battle, unit):
        sort = f": {piece.type.replace('-', ' ')}" if piece.type else ""
        yield f"Within {piece.name}{sort}"


def _ground_notes(battle: Battle, piece: Terrain) -> Iterator[str]:
    rules = edition(battle)
    if piece.kind in field.DIFFICULT and rules.difficult_terrain:
        yield "Difficult: −1 Movement, and a charge uses the lower die."
    if piece.kind in field.WOODS:
        if rules.bodies_block_sight:
            yield "It gives cover, and blocks sight across it."
        else:
            yield "It gives cover."
        if rules.woods_dangerous_to_cavalry:
            yield "Dangerous to hurrying cavalry and to flyers. Nobody is steadfast inside."
    elif piece.kind == HILL:
        yield "It blocks sight across it. A unit wholly on it sees, and is seen, over others."
        if rules.order_bonuses:
            yield "Two ranks shoot from it, and the higher unit in a combat scores 1."
        else:
            yield "A charge downhill scores 1."
    elif piece.kind == BUILDING:
        shots = SHOTS_A_FLOOR * len(floors_of(piece))
        yield f"One infantry unit may garrison it, in hard cover, and {shots} may shoot from it."
        yield f"In an assault {ASSAULT_PARTY} a side fight, and its garrison is steadfast."
    elif piece.kind == "swamp":
        yield "Dangerous" + ("." if rules.always_dangerous else " to any move but a walk.")
        if rules.skirmishers_ignore_marsh:
            yield "Skirmishers take no test."
        if rules.cavalry_fail_marsh_on > 1:
            yield f"Cavalry fail on {rules.cavalry_fail_marsh_on} or less."


def standing(battle: Battle, query: Standing) -> Iterator[str]:
    yield f"Victory points {points(battle, query.side).total}"
    if units := regiments(battle, query.side):
        fleeing = sum(unit.fleeing for unit in units)
        on_the_field = f"{count(len(units), 'unit')} on the field"
        yield f"{on_the_field}, {fleeing} fleeing" if fleeing else on_the_field


def debrief(battle: Battle, query: Debrief) -> Iterator[tuple[str, str]]:
    for models in entries(battle, query.side):
        left = sum(model.where != CASUALTY for model in models)
        if not left:
            fate = "lost"
        elif len(models) > 1:
            fate = f"{left} of {len(models)} left"
        else:
            fate = "survives"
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
    if battle.clock.phase != MOVEMENT or unit.building:
        return
    charge = range_ahead(battle, unit, "Charge", charge_range(battle, unit, []).longest)
    yield Zone(charge.region & shapely.box(0, 0, *battle.scenario.table), "", side=unit.side)
