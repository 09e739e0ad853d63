"""A vortex: a template that stays in play, wanders, and strikes the enemies that it meets."""

from collections.abc import Iterator

from shapely.geometry.base import BaseGeometry

from sim.engine.amounts import formula
from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Roll, Scatter
from sim.engine.goals import Area, Avoid, Dangers
from sim.engine.hooks import Hooks
from sim.engine.offers import Offer, Option, Place
from sim.engine.parts import Marker, Model, Part
from sim.engine.saved import saved
from sim.engine.words import inches
from sim.geometry.bases import Base, Footprint
from sim.geometry.blocks import Block
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Point, along
from sim.geometry.room import centres_inside, without
from sim.systems.regiments.dispels import dispel
from sim.systems.regiments.field import STEP, VORTEX
from sim.systems.regiments.fights import CONTACT
from sim.systems.regiments.harm import batter, roll_amount
from sim.systems.regiments.hooks import Crossed, LostModels, StartOfTurn
from sim.systems.regiments.options import edition
from sim.systems.regiments.rows import Spell
from sim.systems.regiments.troops import troop_of
from sim.systems.regiments.units import Regiment, regiment, regiment_of, regiments
from sim.systems.regiments.wizards import hit_of_spell

TEMPLATE = Base("round", 3.0, 3.0)
RADIUS = TEMPLATE.width / 2


@saved("regiments.vortex")
class Vortex(Part):
    """Its id is its marker's."""

    wizard: str = ""
    spell: str = ""


def install(hooks: Hooks) -> None:
    hooks.on(StartOfTurn, _start_of_turn)
    hooks.on(Crossed, _crossed)
    hooks.on(LostModels, _end_with_their_wizards)
    hooks.answer(Dangers, _dangers)


def _in_play(battle: Battle) -> Iterator[tuple[Marker, Model, Spell]]:
    for marker in list(battle.markers.values()):
        vortex = battle.state(Vortex, marker.id)
        wizard = battle.models.get(vortex.wizard)
        if wizard and (spell := troop_of(wizard).spell(vortex.spell)):
            yield marker, wizard, spell


def _clear_of_bases(battle: Battle, at: Point) -> bool:
    return all(unit.block.distance(at) >= RADIUS - EPS for unit in regiments(battle))


async def conjure(battle: Battle, wizard: Model, spell: Spell) -> None:
    """Casting it again takes away the one before."""
    marker = Marker(spell.title, VORTEX, TEMPLATE, wizard.at, id=f"{spell.mark}-{wizard.id}")
    body = Footprint(wizard.at, RADIUS)
    table = centres_inside(body, Outline.box(0, 0, *battle.scenario.table), 1e-4)
    solids = [Footprint.of(unit.block.outline) for unit in regiments(battle)]
    room: BaseGeometry = without(table & wizard.footprint.offset(spell.range), body, solids, 0.01)

    def objection(at: Point, _: float | None) -> str | None:
        if not wizard.footprint.within(spell.range + 0.05, Footprint(at, 0)):
            return f"That is beyond its range of {inches(spell.range)}"
        if not marker.moved(at).footprint.on_table(battle.scenario.table):
            return "It must lie on the table"
        return None if _clear_of_bases(battle, at) else "It must be clear of every unit"

    offers: list[Offer[Point | None]] = [Option("nowhere", "Let it fade", None, passes=True)]
    if not room.is_empty:
        place = Place("place", spell.title, marker, lambda: room, objection, lambda at, _: at)
        offers.insert(0, place)
    prompt = f"Place {spell.title} within {inches(spell.range)}"
    if at := await Decision(wizard.side or 0, "vortex", prompt, offers, about=wizard.id):
        parts = marker.moved(at), Vortex(wizard.id, spell.name, id=marker.id)
        battle.record("spell", f"{spell.title} rises.", *parts, side=wizard.side)


def _end(battle: Battle, marker: Marker, text: str) -> None:
    battle.record("spell", text, removed=[marker])


async def _strike(battle: Battle, wizard: Model, spell: Spell, unit: Regiment) -> None:
    if unit.on_table and unit.side != wizard.side:
        hits = await roll_amount(spell.hits, "hits", wizard.side, f"{spell.hits} for {spell.title}")
        hit = hit_of_spell(edition(battle), spell)
        await batter(battle, unit, hits, hit, f"{spell.title} engulfs {unit.name}")


async def _crossed(battle: Battle, moment: Crossed) -> None:
    for marker, wizard, spell in _in_play(battle):
        if marker.id == moment.vortex:
            await _strike(battle, wizard, spell, regiment(battle, moment.unit))


async def _end_with_their_wizards(battle: Battle, _: LostModels | StartOfTurn) -> None:
    for marker, wizard, spell in _in_play(battle):
        if not wizard.on_table:
            _end(battle, marker, f"{spell.title} ends, with {wizard.name} gone.")


async def _start_of_turn(battle: Battle, moment: StartOfTurn) -> None:
    await _end_with_their_wizards(battle, moment)
    for marker, wizard, _ in _in_play(battle):
        battle.then(Wander(marker.id))
        if wizard.side != moment.side and not edition(battle).power_dice:
            battle.then(DispelVortex(marker.id))


@saved("regiments.wander")
class Wander(Step):
    """D6 inches in any direction, and on until it is clear of every unit."""

    marker: str

    async def run(self, battle: Battle) -> None:
        for marker, wizard, spell in _in_play(battle):
            if marker.id != self.marker:
                continue
            bearing = await Scatter("direction")
            far = float(await Roll("inches"))
            while not _clear_of_bases(battle, along(marker.at, bearing, far)):
                far += STEP
            moved = marker.moved(along(marker.at, bearing, far))
            path = Block(moved.at, bearing, 0.0, far)
            met = [unit.id for unit in regiments(battle) if unit.block.gap(path) < RADIUS - CONTACT]
            if moved.footprint.on_table(battle.scenario.table):
                battle.record("spell", f"{spell.title} wanders {inches(far)}.", moved)
            else:
                _end(battle, marker, f"{spell.title} wanders off the table.")
            for id in met:
                await _strike(battle, wizard, spell, regiment(battle, id))


@saved("regiments.dispel-vortex")
class DispelVortex(Step):
    """One that has stayed in play is dispelled against its casting value."""

    marker: str

    async def run(self, battle: Battle) -> None:
        for marker, wizard, spell in _in_play(battle):
            unit = regiment_of(battle, wizard) if marker.id == self.marker else None
            stopped = unit and await dispel(battle, wizard, spell, unit, spell.value)
            if stopped and marker.id in battle.markers:
                _end(battle, marker, f"{spell.title} dies away.")


def _dangers(battle: Battle, query: Dangers) -> Iterator[Avoid]:
    for marker, wizard, spell in _in_play(battle):
        if wizard.side != query.model.side:
            area = Area(marker.footprint, 0.5)
            yield Avoid(marker.name, area, formula(spell.hits).mean, spell.strength)
