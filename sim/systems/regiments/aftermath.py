"""After a combat is won: Break tests, giving ground, pursuit and overrun."""

from collections.abc import Sequence

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.offers import Option
from sim.engine.parts import RESERVE
from sim.engine.saved import saved
from sim.engine.words import inches
from sim.geometry.plane import bearing_to
from sim.systems.regiments import field
from sim.systems.regiments.approach import Approach, Reach, closed_up, dock, struck_face
from sim.systems.regiments.charges import strike_home
from sim.systems.regiments.fights import CONTACT, Fights, engaged, face_against, opponents
from sim.systems.regiments.flight import alarm, away_from, dash, flee
from sim.systems.regiments.harm import destroy, suffer
from sim.systems.regiments.nerve import full_ranks, leadership, nerve_roll, passes, sources
from sim.systems.regiments.options import edition
from sim.systems.regiments.reforms import free_reform
from sim.systems.regiments.travel import footsteps, relocate
from sim.systems.regiments.troops import Special
from sim.systems.regiments.units import Mark, Regiment, models_of, regiment
from sim.systems.regiments.upkeep import close_gaps

GIVE_GROUND = 2.0
HOLD, GIVE, FALL_BACK, FLEE = "hold", "give ground", "fall back", "flee"


def steadfast(battle: Battle, unit: Regiment, foes: Sequence[Regiment]) -> list[str]:
    """Why a unit ignores the margin of its defeat: rule ids, or "" for a core rule."""
    if stubborn := sources(battle, unit, Special.STUBBORN):
        return stubborn
    if field.mostly_in(battle, unit, *field.WOODS):
        return [""] * (unit.skirmishing or (unit.troop.character and unit.troop.on_foot))
    return [""] * all(full_ranks(battle, unit) > full_ranks(battle, foe) for foe in foes)


async def break_test(battle: Battle, unit: Regiment, margin: int, swamped: bool) -> str:
    """`swamped` losers have, between them, under half the winners' Unit Strength."""
    falling_back, foes = edition(battle).falling_back, opponents(battle, unit)
    if cited := sources(battle, unit, Special.UNBREAKABLE):
        battle.record("break", f"{unit.does('are Unbreakable')}.", side=unit.side, rules=cited)
        return GIVE if falling_back else HOLD
    value, reasons = leadership(battle, unit)
    if not falling_back:
        cited = steadfast(battle, unit, foes)
        value -= 0 if cited else margin
        reasons.append("steadfast" if cited else f"−{margin} lost the combat")
        held = await nerve_roll(battle, unit, "Break", value, reasons, cited) <= max(2, value)
        battle.record("break", f"{unit.does('hold' if held else 'break')}.", side=unit.side)
        return HOLD if held else FLEE
    if (cited := sources(battle, unit, Special.STUBBORN)) and not unit.has(Mark.UNBOWED):
        offers = [
            Option("stubborn", "Fall Back in Good Order", True),
            Option("test", "Test", False),
        ]
        prompt = f"{unit.name} lost by {margin}, and may be Stubborn once instead of testing"
        if await Decision(unit.side, "stubborn", prompt, offers, about=(value, margin)):
            text = f"{unit.does('are Stubborn')}."
            battle.record("break", text, unit.marked(Mark.UNBOWED), side=unit.side, rules=cited)
            return FALL_BACK
    roll = await nerve_roll(battle, unit, "Break", value, [*reasons, f"lost by {margin}"])
    fate = FLEE if roll > value or swamped else FALL_BACK
    if roll == 2 or roll + margin <= value:
        fate = GIVE
    deed = {FLEE: "break", FALL_BACK: "waver", GIVE: "stand firm"}[fate]
    unit = unit.marked(Mark.UNBOWED)  # Stubborn is only for the first test.
    battle.record("break", f"{unit.does(deed)}.", unit, side=unit.side)
    return fate


@saved("regiments.aftermath")
class Aftermath(Step):
    winners: tuple[str, ...]
    losers: tuple[str, ...]
    margin: int
    charged: tuple[str, ...]

    async def run(self, battle: Battle) -> None:
        won, lost = (
            sum(regiment(battle, id).strength for id in side)
            for side in (self.winners, self.losers)
        )
        fates = {}
        for id in self.losers:
            if engaged(battle, unit := regiment(battle, id)):
                fates[id] = await break_test(battle, unit, self.margin, won > 2 * lost)
        fights, chasers = battle.state(Fights), dict[str, list[str]]()
        for id in self.winners:
            foes, unit = fights.foes(id), regiment(battle, id)
            if not foes and unit.on_table:
                await self._overrun(battle, unit)
            elif foes and all(fates.get(foe) in (FALL_BACK, FLEE) for foe in foes):
                if await _gives_chase(battle, unit, "Pursue", regiment(battle, foes[0])):
                    chasers.setdefault(foes[0], []).append(id)
                else:
                    chasers.setdefault("", []).append(id)
        rolls: dict[str, int] = {}
        for id, fate in fates.items():
            unit = regiment(battle, id)
            if fate == GIVE:
                await _give_ground(battle, unit)
            elif fate != HOLD and engaged(battle, unit):
                rolls |= await _rout(battle, unit, fate == FALL_BACK, chasers.get(id, []))
        for id in fates:
            for chaser in chasers.get(id, ()):
                await _pursue(
                    battle, regiment(battle, chaser), regiment(battle, id), rolls.get(chaser)
                )
        for id in chasers.get("", ()):
            if (unit := regiment(battle, id)).on_table and not engaged(battle, unit):
                await free_reform(battle, unit)
        await close_gaps(battle)

    async def _overrun(self, battle: Battle, unit: Regiment) -> None:
        if unit.id in self.charged or not edition(battle).overrun_needs_charge:
            offers = [
                Option("chase", "Overrun", True),
                Option("stay", "Reform", False, passes=True),
            ]
            prompt = f"{unit.does('have')} no enemy left, and may overrun"
            if await Decision(unit.side, "overrun", prompt, offers, about=unit.id):
                far = await dash(battle, unit, unit.facing, "overrun")
                await rush(battle, unit, unit.facing, far, "overrun")
                return
        await free_reform(battle, unit)


async def _gives_chase(battle: Battle, unit: Regiment, verb: str, foe: Regiment) -> bool:
    offers = [
        Option("chase", verb, True, passes=True),
        Option("stay", "Restrain", False, hint=f"Leadership {leadership(battle, unit)[0]}"),
    ]
    prompt = f"{unit.name} may {verb.lower()}, or test to restrain"
    if await Decision(unit.side, "pursue", prompt, offers, about=(unit.id, foe.id)):
        battle.record("pursue", f"{unit.does('press')} on.", side=unit.side)
        return True
    held = await passes(battle, unit, "Restraint")
    text = f"{unit.does('are held')} back." if held else f"{unit.name} cannot be held back."
    battle.record("restrain", text, side=unit.side)
    return not held


def _strongest(battle: Battle, unit: Regiment) -> Regiment:
    by_ranks = not edition(battle).falling_back
    return max(
        opponents(battle, unit), key=lambda f: (by_ranks * full_ranks(battle, f), f.strength)
    )


async def _give_ground(battle: Battle, unit: Regiment) -> None:
    if not (foes := opponents(battle, unit)):
        return
    bearing = unit.facing + face_against(unit, _strongest(battle, unit)) + 180
    end, rest = unit.block.slid(bearing, GIVE_GROUND), field.others(battle, unit.id)
    blocked = field.run(battle, unit.block, bearing, GIVE_GROUND, rest)[1]
    if blocked or not end.on_table(battle.scenario.table):
        battle.record("break", f"{unit.does('have')} no room to give ground.", side=unit.side)
        return
    left = [foe for foe in foes if not foe.block.within(CONTACT, end)]
    gone = [{unit.id, foe.id} for foe in left]
    fights = Fights(tuple(pair for pair in battle.state(Fights).pairs if set(pair) not in gone))
    text = f"{unit.does('give ground')} {inches(GIVE_GROUND)}."
    await relocate(battle, unit, [unit.block, end], "give-ground", text, fights, pace="walk")
    for foe in left:
        unit, after = regiment(battle, unit.id), foe.block.slid(bearing, GIVE_GROUND)
        free = not engaged(battle, foe) and unit.on_table and after.within(CONTACT, unit.block)
        if not free or field.overlap(battle, after, field.others(battle, foe.id)):
            continue
        if await _gives_chase(battle, foe, "Follow up", unit):
            fights = battle.state(Fights).joined(foe.id, unit.id)
            text = f"{foe.does('follow up')}."
            await relocate(battle, foe, [foe.block, after], "follow-up", text, fights, pace="walk")


async def _last_stand(battle: Battle, unit: Regiment) -> Regiment:
    """Those who bear a standard die where they stand when their unit breaks."""
    bearers = [t.id for t in unit.troops if t.character and Special.BATTLE_STANDARD in t.specials]
    if unit.flies_colours:
        heroes = [hero.id for hero in unit.heroes]
        bearers.append(next(id for id in reversed(unit.members) if id not in heroes))
        unit = unit.marked(Mark.COLOURS_LOST)
    if bearers:
        text = f"{unit.does('lose')} a standard in the rout"
        await suffer(battle, unit, list(dict.fromkeys(bearers)), text, melee=True, slays=True)
    return regiment(battle, unit.id)


async def _rout(
    battle: Battle, unit: Regiment, orderly: bool, chasers: Sequence[str]
) -> dict[str, int]:
    """Flee or be caught. Gives the pursuers' rolls, where those decide it."""
    bearing = away_from(unit, _strongest(battle, unit))
    alarm(battle, unit)
    if edition(battle).last_stand and not (unit := await _last_stand(battle, unit)).members:
        return {}
    fled = await dash(battle, unit, bearing, "fall back" if orderly else "flee", 2 - orderly)
    deed, rolls = "fall back" if orderly else "flee", {}
    if edition(battle).catch_by_roll:
        for chaser in (regiment(battle, id) for id in chasers):
            rolls[chaser.id] = await dash(battle, chaser, bearing, "pursue")
    if catchers := [id for id, far in rolls.items() if far >= fled]:
        text = f"{regiment(battle, catchers[0]).does('run down')} {unit.name}."
        await destroy(battle, unit, text, caught=True)
    else:
        await flee(battle, unit, bearing, deed, orderly=orderly, far=fled)
    return rolls


async def _pursue(battle: Battle, unit: Regiment, quarry: Regiment, rolled: int | None) -> None:
    """A pursuer that has `rolled` already either has caught its quarry or never will."""
    if unit.on_table and not engaged(battle, unit):
        course = bearing_to(unit.block.centre, quarry.block.centre)
        far = rolled or await dash(battle, unit, course, "pursue")
        await rush(battle, unit, course, far, "pursue", quarry.id if rolled else "")


async def rush(
    battle: Battle, unit: Regiment, bearing: float, far: float, verb: str, escaped: str = ""
) -> None:
    """Pivot and run straight on: into an enemy, off the table, or as far as there is room."""
    block, table = unit.block, battle.scenario.table
    start = block.centred(block.centre, bearing)
    rest = [other for other in field.others(battle, unit.id) if not start.overlaps(other.block)]
    far, met = field.run(battle, start, bearing, far, rest)
    end = start.slid(bearing, far)
    if isinstance(met, Regiment) and met.side != unit.side and met.id != escaped:
        face = struck_face(unit.at(start), met)
        charger, target = closed_up(unit), met if met.fleeing else closed_up(met, face)
        last = end if met.fleeing else dock(battle, charger, end, target, face)
        if last and not field.overlap(
            battle, charger.at(last).block, field.others(battle, unit.id, met.id)
        ):
            route = [block, start, end, last]
            await strike_home(
                battle, Approach(charger, target, face, route, 0, far, Reach(0, 0, 0)), verb
            )
            return
    if not met and not all(0 <= x <= table[0] and 0 <= y <= table[1] for x, y in end.corners[:2]):
        away = unit.at(end.centred(end.centre, bearing + 180)).but(placed=False).marked(Mark.AWAY)
        gone = [model.but(where=RESERVE) for model in models_of(battle, unit)]
        text = f"{unit.does(verb)} off the table, and will be back next turn."
        cues = footsteps(unit, [block, start, end])
        battle.record("pursue", text, away, *gone, side=unit.side, cues=cues)
        return
    while far >= 0.25 and field.crowding(battle, unit, start.slid(bearing, far)):
        far -= 0.25
    if far < 0.25:
        battle.record("pursue", f"{unit.does('have')} no room to {verb}.", side=unit.side)
        return
    route = [block, start, start.slid(bearing, far)]
    await relocate(
        battle, unit, route, "pursue", f"{unit.does(verb)} {inches(far)}.", pace="pursue"
    )
