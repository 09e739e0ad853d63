"""The beaten run from a combat, and the winners pursue or overrun."""

from sim.engine.battle import Battle, Step
from sim.engine.parts import RESERVE, Terrain
from sim.engine.saved import saved
from sim.engine.words import inches
from sim.geometry.blocks import Block
from sim.geometry.plane import EPS, bearing_to
from sim.systems.regiments import field
from sim.systems.regiments.approach import Approach, align, closed_up, struck_face
from sim.systems.regiments.charges import strike_home
from sim.systems.regiments.distances import DistanceRoll, roll_flight
from sim.systems.regiments.fights import CONTACT, engaged, opponents
from sim.systems.regiments.flight import away_from, flee
from sim.systems.regiments.harm import destroy, suffer, victims
from sim.systems.regiments.nerve import full_ranks
from sim.systems.regiments.options import edition
from sim.systems.regiments.rows import BATTLE_STANDARD
from sim.systems.regiments.travel import move_cues, relocate
from sim.systems.regiments.units import Mark, Regiment, models_of, regiment


@saved("regiments.rout")
class Rout(Step):
    """A loser flees, or if `orderly` falls back. Where rolls decide, it may be caught at once."""

    unit: str
    orderly: bool
    pursuers: tuple[str, ...]

    async def run(self, battle: Battle) -> None:
        rules = edition(battle)
        unit = regiment(battle, self.unit)
        if not engaged(battle, unit):
            return
        bearing = away_from(unit, _strongest(battle, unit))
        if rules.last_stand:
            unit = await _last_stand(battle, unit)
            if not unit.members:
                return
        deed = "fall back" if self.orderly else "flee"
        fled = await roll_flight(battle, unit, bearing, deed, higher_only=self.orderly)
        catchers = []
        if rules.catch_by_roll:
            for pursuer in (regiment(battle, id) for id in self.pursuers):
                if await _roll(battle, pursuer, bearing, "pursue") >= fled:
                    catchers.append(pursuer)
            if self.pursuers:
                verdict = "catches them" if catchers else "would catch them, and none does"
                battle.explain(f'A pursuer that rolls {fled}" or more {verdict}.')
        if catchers:
            await destroy(battle, unit, f"{catchers[0].does('run down')} {unit.name}.", caught=True)
        else:
            await flee(battle, unit, bearing, deed, orderly=self.orderly, far=fled)


def _strongest(battle: Battle, unit: Regiment) -> Regiment:
    """The enemy that a loser runs from: by Unit Strength, or in 8th by ranks first."""
    rules = edition(battle)
    foes = opponents(battle, unit)
    if rules.falling_back:
        return max(foes, key=lambda foe: foe.strength)
    return max(foes, key=lambda foe: (full_ranks(rules, foe), foe.strength))


async def _last_stand(battle: Battle, unit: Regiment) -> Regiment:
    """Those who bear a standard die where they stand when their unit breaks."""
    bearers = [t.id for t in unit.troops if t.character and t.has(BATTLE_STANDARD)]
    if unit.has_standard:
        bearers.append(victims(battle, unit)[0].id)
        unit = unit.marked(Mark.STANDARD_LOST)
    if bearers:
        text = f"{unit.does('lose')} a standard in the rout"
        battle.explain("A standard bearer dies where he stands when his unit breaks.")
        await suffer(battle, unit, list(dict.fromkeys(bearers)), text, melee=True, slays=True)
    return regiment(battle, unit.id)


async def _roll(battle: Battle, unit: Regiment, bearing: float, label: str) -> int:
    far = await roll_flight(battle, unit, bearing, label)
    battle.note(f"{unit.does('give chase')}.", unit.marked(Mark.PURSUED, far))
    return far


def _free(battle: Battle, unit: Regiment) -> bool:
    return unit.on_table and not unit.fleeing and not engaged(battle, unit)


@saved("regiments.pursue")
class Pursue(Step):
    unit: str
    quarry: str

    async def run(self, battle: Battle) -> None:
        unit = regiment(battle, self.unit)
        if not _free(battle, unit):
            return
        course = bearing_to(unit.block.centre, regiment(battle, self.quarry).block.centre)
        # One that rolled as its quarry fled has either caught it or never will.
        escaped = self.quarry if unit.has(Mark.PURSUED) else ""
        if far := unit.count(Mark.PURSUED):
            battle.explain(f'{unit.name} rolled {far}" to pursue.')
        else:
            far = await _roll(battle, unit, course, "pursue")
        await _run_on(battle, regiment(battle, self.unit), course, far, "pursue", escaped)


@saved("regiments.overrun")
class Overrun(Step):
    unit: str

    async def run(self, battle: Battle) -> None:
        unit = regiment(battle, self.unit)
        if _free(battle, unit):
            far = await _roll(battle, unit, unit.facing, "overrun")
            await _run_on(battle, regiment(battle, self.unit), unit.facing, far, "overrun")


def _stopped_by(unit: Regiment, met: Regiment | Terrain, escaped: str) -> str:
    """Why a pursuer halts at something that it does not charge."""
    if met.id == escaped:
        return f"{met.name} got away, and cannot be caught now"
    if isinstance(met, Regiment) and met.side != unit.side:
        return f"there is no room to line up against {met.name}"
    return f"{met.name} would be in the way"


async def _run_on(
    battle: Battle, unit: Regiment, bearing: float, rolled: float, verb: str, escaped: str = ""
) -> None:
    """Pivot and run straight on: into an enemy, off the table, or as far as there is room."""
    block = unit.block
    start = block.centred(block.centre, bearing)
    ahead = [other for other in field.others(battle, unit.id) if not start.overlaps(other.block)]
    room, met = field.run(battle, start, bearing, rolled + CONTACT, ahead)  # To touch is to catch.
    far = min(rolled, room)
    end = start.slid(bearing, far)
    if isinstance(met, Regiment) and met.building:  # Nobody pursues into an assault.
        met = battle.terrain[met.building]
    if isinstance(met, Regiment) and met.side != unit.side and met.id != escaped:
        way = _into_contact(battle, unit, start, end, far, met)
        if way:
            if far < rolled - EPS:
                battle.explain(f"The move ends where it meets {met.name}.")
            await strike_home(battle, way, verb)
            return
    if not met and _front_is_off_the_table(battle, end):
        _leave_the_table(battle, unit, [block, start, end], verb)
        return
    far, cause = field.back_off(battle, unit, start, bearing, far, least=field.STEP)
    if met and (not cause or met.name in cause):
        cause = _stopped_by(unit, met, escaped)
    if far < field.STEP:
        battle.record("pursue", f"{unit.does('have')} no room to {verb}: {cause}.", side=unit.side)
        return
    if far < rolled - EPS:
        battle.explain(f"It stops {inches(rolled - far)} short: {cause}.")
    route = [block, start, start.slid(bearing, far)]
    text = f"{unit.does(verb)} {inches(far)}."
    await relocate(battle, unit, route, "pursue", text, pace="pursue")


def _into_contact(
    battle: Battle, unit: Regiment, start: Block, end: Block, far: float, enemy: Regiment
) -> Approach | None:
    """The charge that a pursuer makes by meeting an enemy, if there is room to align."""
    face = struck_face(unit.at(start), enemy)
    charger = closed_up(unit)
    target = enemy if enemy.fleeing else closed_up(enemy, face)
    last = end if enemy.fleeing else align(battle, charger, end, target, face)
    others = field.others(battle, unit.id, enemy.id)
    if not last or field.overlap(battle, charger.at(last).block, others):
        return None
    no_roll = DistanceRoll(base=0, dice=0, keep=0)
    return Approach(charger, target, face, [unit.block, start, end, last], 0, far, no_roll)


def _front_is_off_the_table(battle: Battle, block: Block) -> bool:
    width, depth = battle.scenario.table
    return not all(0 <= x <= width and 0 <= y <= depth for x, y in block.corners[:2])


def _leave_the_table(battle: Battle, unit: Regiment, route: field.Route, verb: str) -> None:
    """It waits where it left, facing back the way that it came."""
    end = route[-1]
    away = (
        unit.at(end.centred(end.centre, end.facing + 180))
        .but(placed=False)
        .marked(Mark.PURSUED_OFF_TABLE)
    )
    gone = [model.but(where=RESERVE) for model in models_of(battle, unit)]
    text = f"{unit.does(verb)} off the table, and will be back next turn."
    battle.record("pursue", text, away, *gone, side=unit.side, cues=move_cues(unit, route))
