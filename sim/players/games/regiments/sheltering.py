"""Buildings: which unit holds one, when to go in, and when to come out."""

from collections.abc import Iterator

from sim.engine.goals import Area, Hold
from sim.engine.offers import Answer, Option, Place
from sim.engine.parts import Terrain
from sim.geometry.plane import bearing_to
from sim.players.choice import Choice
from sim.players.destinations import MOST_WORTH, Destination
from sim.players.games.regiments.worths import Worths
from sim.systems.regiments.buildings import buildings, garrison_of, walls_of, why_not_garrison
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.garrisons import Enter
from sim.systems.regiments.units import Regiment


def goal_on(worths: Worths, building: Terrain) -> Hold | None:
    """The goal that a garrison of this building would meet."""
    for contest in worths.claims.contests:
        if contest.goal.area.ground.overlaps(building.footprint):
            return contest.goal
    return None


def prize_of(worths: Worths, building: Terrain) -> float:
    goal = goal_on(worths, building)
    return worths.view.weights.mission * min(MOST_WORTH, worths.view.prize(goal)) if goal else 0.0


def building_to_make_for(worths: Worths, unit: Regiment) -> Destination | None:
    """Whatever its job, the nearest unit that could garrison a building that pays makes for it."""
    battle = worths.battle
    if not unit.on_table or not unit.troop.infantry:
        return None
    for building in buildings(battle):
        goal = goal_on(worths, building)
        holder = garrison_of(battle, building.id)
        if not goal or (holder and holder.side == unit.side):
            continue
        walls = walls_of(battle, building)
        free = [each for each in worths.ours if not each.fleeing and not engaged(battle, each)]
        if holder:
            able = [each for each in free if each.troop.infantry and not each.troop.missile]
        else:
            able = [each for each in free if not why_not_garrison(battle, each, building)]
        able = [each for each in able if not each.building and each.size > 1]
        nearest = min(able, key=lambda each: round(each.block.gap(walls), 6), default=None)
        if nearest and nearest.id == unit.id:
            area = Area(building.footprint, worths.weights.doorstep)
            return Destination(area, prize_of(worths, building), f"to hold {goal.name}", goal)
    return None


def _has_targets(worths: Worths, unit: Regiment, building: Terrain) -> bool:
    missile = unit.troop.missile
    walls = walls_of(worths.battle, building)
    return bool(missile and any(walls.within(missile.range, e.block) for e in worths.enemies))


def _reason_to_hold(worths: Worths, unit: Regiment, building: Terrain) -> str:
    if goal := goal_on(worths, building):
        return f"to hold {goal.name}"
    return "to shoot from cover" if _has_targets(worths, unit, building) else ""


def entries(worths: Worths, unit: Regiment) -> Iterator[Choice]:
    if not buildings(worths.battle):
        return
    for offer in worths.view.decision.open(unit.ensign):
        if isinstance(offer, Option) and isinstance(offer.value, Enter):
            building = worths.battle.terrain[offer.value.building]
            if reason := _reason_to_hold(worths, unit, building):
                worth = prize_of(worths, building) + worths.weights.shelter * worths.worth(unit)
                yield Choice(Answer(offer.key, unit.ensign), worth, reason)


def garrison_moves(worths: Worths, unit: Regiment) -> Iterator[Choice]:
    """It stays for as long as it has a reason to, and then comes out towards the enemy."""
    reason = _reason_to_hold(worths, unit, worths.battle.terrain[unit.building])
    leave = worths.view.decision.offer("leave", unit.ensign)
    if not reason and isinstance(leave, Place) and worths.enemies and worths.turns_of(unit.side):
        foe = min(worths.enemies, key=lambda enemy: round(enemy.block.gap(unit.block), 6))
        answer = leave.nearest(unit.ensign, foe.block.centre)
        facing = round(bearing_to(unit.block.centre, foe.block.centre), 3)
        for each in (Answer("leave", unit.ensign, answer.path, facing), answer):
            yield Choice(each, worths.weights.inertia, f"to close with {foe.name}")
    yield Choice(Answer("halt", unit.ensign), 0.0, reason or "it is well placed")


def postings(worths: Worths) -> Iterator[Choice]:
    """The unit that would be hardest to turn out, and better still one that can shoot."""
    for offer in worths.view.decision.open():
        if isinstance(offer, Option) and isinstance(unit := offer.value, Regiment):
            leadership = max(troop.stats.ld for troop in unit.troops)
            worth = unit.size * unit.troop.stats.t * leadership
            if unit.troop.missile:
                worth *= 2
            yield Choice(Answer(offer.key), worth, "the hardest to turn out")


def stormings(worths: Worths, unit: Regiment, building: Terrain) -> Iterator[Choice]:
    if reason := _reason_to_hold(worths, unit, building):
        yield Choice(Answer("enter"), prize_of(worths, building), reason)
    yield Choice(Answer("stay"), 0.0, "it is needed in the open")
