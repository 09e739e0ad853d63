"""Characters joining and leaving regiments, and skirmishers opening their ranks again."""

from collections.abc import Iterator

from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle, Step
from sim.engine.offers import Offer, Option, Place
from sim.engine.saved import saved
from sim.geometry.bases import Footprint
from sim.geometry.plane import Point
from sim.geometry.room import without
from sim.systems.regiments import field
from sim.systems.regiments.armies import why_not_join
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.manoeuvres import allowance
from sim.systems.regiments.nerve import why_occupied
from sim.systems.regiments.travel import relocate
from sim.systems.regiments.troops import Troop
from sim.systems.regiments.units import Mark, Regiment, dressed, regiment, regiments

LEAST_TO_LEAVE = 3
"""The Movement that a character needs to get clear of his unit."""


def offers(battle: Battle, unit: Regiment) -> Iterator[Offer[Step]]:
    if unit.lone_character:
        for host in regiments(battle, unit.side):
            if _may_join(battle, unit, host):
                step = Join(unit.id, host.id)
                yield Option(f"join {host.id}", f"Join {host.name}", step, target=host.ensign)
    if not unit.has(Mark.MOVED):
        for hero in unit.heroes:
            if hero.stats.m >= LEAST_TO_LEAVE:
                yield _way_out(battle, unit, hero)


def _may_join(battle: Battle, lone: Regiment, host: Regiment) -> bool:
    if host.building or why_occupied(battle, host) or why_not_join(lone.troop, host.troop):
        return False
    walk, _ = allowance(battle, lone)
    if not lone.block.within(walk, host.block):
        return False
    grown = _with(host, lone.troop)
    return not field.overlap(battle, grown.block, field.others(battle, lone.id, host.id))


def _with(host: Regiment, hero: Troop) -> Regiment:
    grown = host.but(members=(*host.members, hero.id), heroes=(*host.heroes, hero))
    return grown.formed(host.files).but(front=host.front)


def _alone(unit: Regiment, hero: Troop, at: Point) -> Regiment:
    lone = Regiment(hero.name, unit.side, hero, (hero.id,), files=1, started=1, id=hero.id)
    lone = lone.marked(Mark.BLESSED, unit.has(Mark.BLESSED))
    return lone.at(lone.block.centred(at, unit.facing)).marked(Mark.MOVED).marked(Mark.DONE)


def _way_out(battle: Battle, unit: Regiment, hero: Troop) -> Place[Step]:
    model = battle.models[hero.id]

    def room() -> BaseGeometry:
        within_a_move = Footprint(model.at, 0).offset(hero.stats.m)
        return without(within_a_move, model.footprint, field.solids(battle), field.APART + 1e-3)

    def objection(at: Point, _: float | None) -> str | None:
        if not Footprint(model.at, 0).within(hero.stats.m, Footprint(at, 0)):
            return f'That is beyond {hero.name}’s {hero.stats.m}"'
        lone = _alone(unit, hero, at)
        return field.crowding(battle, lone, lone.block) or None

    def then(at: Point, _: float | None) -> Step:
        return Leave(unit.id, hero.id, at)

    return Place(f"leave {hero.id}", f"{hero.name} leaves", model, room, objection, then)


@saved("regiments.join")
class Join(Step):
    hero: str
    host: str

    async def run(self, battle: Battle) -> None:
        lone, host = regiment(battle, self.hero), regiment(battle, self.host)
        model = battle.models[lone.ensign].but(unit=host.id)
        host = _with(host, lone.troop).marked(Mark.DONE)
        parts = lone.but(members=()), *dressed(battle, host, [model])
        battle.record("join", f"{lone.name} joins {host.name}.", *parts, side=host.side)


@saved("regiments.leave")
class Leave(Step):
    unit: str
    hero: str
    to: Point

    async def run(self, battle: Battle) -> None:
        host = regiment(battle, self.unit)
        hero = next(troop for troop in host.heroes if troop.id == self.hero)
        lone = _alone(host, hero, self.to)
        battle.note(f"{hero.name} steps out.", battle.models[hero.id].but(unit=None))
        rest = dressed(battle, host.less([hero.id]))
        text = f"{hero.name} leaves {host.name}."
        await relocate(battle, lone, [lone.block], "leave", text, *rest, pace="walk")


def spread_out(battle: Battle, unit: Regiment) -> None:
    """Skirmishers who closed up to fight open out again, where there is room."""
    ranked = unit.skirmishing and not unit.loose and not unit.building
    if ranked and not unit.fleeing and not engaged(battle, unit):
        loose = unit.formed(unit.files, loose=True)
        same_ground = field.within(battle, loose) == field.within(battle, unit)
        if same_ground and not field.crowding(battle, unit, loose.block, unit.block):
            battle.note(f"{unit.does('spread out')}.", *dressed(battle, loose))
