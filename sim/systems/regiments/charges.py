"""Declaring charges, and moving the chargers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Handful
from sim.engine.offers import Offer, Option, Preview, barred
from sim.engine.parts import Part
from sim.engine.saved import saved
from sim.engine.words import added, inches, inches_over, listed, percent
from sim.geometry.blocks import Face, swerve
from sim.geometry.plane import EPS, bearing_to
from sim.systems.regiments import field
from sim.systems.regiments.approach import Approach, plot_charge
from sim.systems.regiments.distances import DistanceRoll, charge_range, roll_distance
from sim.systems.regiments.fights import Declared, Fights, engaged
from sim.systems.regiments.harm import destroy
from sim.systems.regiments.hooks import ChargeDeclared, ChargesDeclared
from sim.systems.regiments.movement import unit_menu
from sim.systems.regiments.nerve import fears, in_column, passes, why_barred, why_occupied
from sim.systems.regiments.options import edition
from sim.systems.regiments.reacting import React
from sim.systems.regiments.sight import in_arc, look
from sim.systems.regiments.travel import dangerous, peril, relocate
from sim.systems.regiments.units import Mark, Regiment, bases, dressed, regiment, regiments

MOST_WHEEL_WHEN_FAILING = 45
"""Degrees towards its target."""


# Which charges may be declared


def why_not_charge(battle: Battle, unit: Regiment) -> str:
    if reason := why_occupied(battle, unit):
        return reason
    if unit.building:
        return "in a building"
    if unit.troop.war_machine:
        return "a war machine"
    if unit.has(Mark.BEGAN_AHEAD) and battle.clock.round <= 1:
        return "it began ahead of its army"
    if unit.has(Mark.DECLARED):
        return "has declared a charge"
    if unit.has(Mark.RALLIED):
        return "just rallied"
    if unit.has(Mark.MOVED):
        return "has moved"
    if in_column(edition(battle), unit):
        return "in marching column"
    return why_barred(battle, unit, "move") or why_barred(battle, unit, "charge")


def approaches(battle: Battle, unit: Regiment) -> Iterator[Approach]:
    """Every charge that a unit could declare from where it stands."""
    for enemy in _in_reach(battle, unit):
        if isinstance(way := _declarable(battle, unit, enemy), Approach):
            yield way


def _in_reach(battle: Battle, unit: Regiment) -> list[Regiment]:
    longest = charge_range(battle, unit, []).longest
    return [
        enemy
        for enemy in regiments(battle, 1 - unit.side)
        if unit.block.within(longest, enemy.block) and in_arc(battle, unit, enemy)
    ]


def why_not_charge_at(battle: Battle, unit: Regiment, enemy: Regiment) -> str:
    if reason := why_not_charge(battle, unit):
        return reason
    if not in_arc(battle, unit, enemy):
        return "outside its front arc"
    longest = charge_range(battle, unit, []).longest
    if not unit.block.within(longest, enemy.block):
        gap = inches_over(unit.block.gap(enemy.block), longest)
        return f'{gap} is beyond its longest charge of {longest}"'
    way = _declarable(battle, unit, enemy)
    return way if isinstance(way, str) else ""


def _declarable(battle: Battle, unit: Regiment, enemy: Regiment) -> Approach | str:
    """The charge at an enemy in arc and reach, or why there is none.

    Any rule may change a unit's Movement for any cause, so this is cached only until a change.
    """
    return battle.for_now(("charge", unit.id, enemy.id), partial(_judge, battle, unit.id, enemy.id))


def _judge(battle: Battle, charger: str, target: str) -> Approach | str:
    unit = regiment(battle, charger)
    enemy = regiment(battle, target)
    rivals = [id for id, aim, _ in battle.state(Declared).charges if aim == target]
    if enemy.building and (engaged(battle, enemy) or set(rivals) - {charger}):
        return "only one unit a turn may assault a building"
    view = look(battle, unit, enemy)
    if not view.seen:
        return f"out of sight, {view.why}"
    way = plot_charge(battle, unit, enemy)
    if isinstance(way, str) or way.distance <= way.reach.longest + EPS:
        return way
    needed = inches_over(way.distance, way.reach.longest)
    if way.distance > unit.block.gap(enemy.block) + 0.05:
        needed += " by the shortest way in"
    reason = f'{needed} is beyond its longest charge of {way.reach.longest}"'
    if way.reach.longest < charge_range(battle, unit, []).longest:
        reason += f" ({'; '.join(way.reach.reasons)})"
    return reason


def explain(battle: Battle, way: Approach) -> Preview:
    unit = way.unit
    lines = [f'{inches(way.distance)} to the {way.side_struck}; Movement {way.reach.base}"']
    lines += way.reach.reasons
    flying = bool(unit.troop.fly)
    for piece in field.terrain_crossed(battle, unit, way.route, flying):
        if dangerous(battle, unit, piece, "charge", flying):
            lines.append(f"{piece.name}: {peril(battle, unit, piece).label}")
    path = tuple(block.front for block in way.route)
    ghosts = bases(battle, unit.at(way.route[-1]))
    label = f"{percent(way.chance)} to reach {way.target.name}"
    preview = Preview(label, lines, path, ghosts, "fine" if way.chance >= 0.5 else "risky")
    if cause := why_crowded_out(battle, way):
        return replace(preview, warning=f"If the earlier charges strike home it fails, {cause}")
    return preview


def why_crowded_out(battle: Battle, *ways: Approach) -> str:
    """Why the last of these charges would fail, once all that come before it had struck home."""
    new = [(way.unit.id, way.target.id, int(way.face)) for way in ways]
    *earlier, last = charges = (*battle.state(Declared).charges, *new)
    if not earlier:
        return ""
    imagined = battle.copy()
    imagined.note("Imagined.", Declared(charges))
    for charge in earlier:
        unit = regiment(imagined, charge[0])
        if unit.on_table and not unit.has(Mark.MOVED):
            way = Charge(*charge).plot(imagined)
            if isinstance(way, Approach) and not way.target.fleeing:
                imagined = as_if_charged(imagined, way)
    way = Charge(*last).plot(imagined)
    return way if isinstance(way, str) else ""


def charge_options(battle: Battle, ways: Sequence[Approach]) -> list[Offer[Step | None]]:
    return [
        Option(
            f"charge {way.target.id}",
            f"Charge {way.target.name}",
            Declare(way.unit.id, way.target.id, int(way.face)),
            hint=percent(way.chance),
            target=way.target.ensign,
            explain=partial(explain, battle, way),
        )
        for way in ways
    ]


def _offers(battle: Battle, unit: Regiment) -> list[Offer[Step | None]]:
    if reason := why_not_charge(battle, unit):
        return [barred("charge", "Charge", reason, aimed=True)]
    offers = charge_options(battle, list(approaches(battle, unit)))
    for enemy in _in_reach(battle, unit):
        if reason := why_not_charge_at(battle, unit, enemy):
            offers.append(barred(f"charge {enemy.id}", f"Charge {enemy.name}", reason))
    return offers or [barred("charge", "Charge", "no enemy in arc and reach", aimed=True)]


# Declaring


@saved("regiments.declare-charges")
class DeclareCharges(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        free = [unit for unit in regiments(battle, self.side) if not why_not_charge(battle, unit)]
        able = [unit for unit in free if any(approaches(battle, unit))]
        chargers = listed([unit.name for unit in able]) if len(able) < 4 else f"{len(able)} units"
        step = await Decision(
            self.side,
            "declare",
            "Declare charges: pick a unit, then click its target. Other moves follow",
            [Option("done", "No more charges", None, passes=True)],
            models=[unit.ensign for unit in able],
            menu=unit_menu(battle, partial(_offers, battle)),
            about=tuple(unit.id for unit in able),
            or_move=f"{chargers} may charge first: drop on an enemy. Or drag to move",
        )
        if step:
            battle.then(step, self)
            return
        await battle.fire(ChargesDeclared(tuple(unit.id for unit in able)))
        battle.then(ResolveCharges())


@saved("regiments.declare")
class Declare(Step):
    unit: str
    target: str
    face: int

    async def run(self, battle: Battle) -> None:
        unit, target = regiment(battle, self.unit), regiment(battle, self.target)
        unit = unit.marked(Mark.DECLARED)
        scared = edition(battle).fear_by_strength and fears(battle, unit, target)
        if scared:
            battle.explain(f"{target.does('cause')} Fear, so a weaker unit must test to charge.")
        if scared and not await passes(battle, unit, "Fear"):
            text = f"{unit.does('are too afraid')} to charge {target.name}."
            battle.record("fear", text, unit, side=unit.side)
            return
        declared = Declared((*battle.state(Declared).charges, (unit.id, target.id, self.face)))
        text = f"{unit.does('declare')} a charge on {target.name}."
        battle.record("declare", text, unit, declared, side=unit.side)
        await battle.fire(ChargeDeclared(unit.id, target.id))
        if edition(battle).react_at_once:
            battle.then(React(unit.id, target.id))


@saved("regiments.resolve-charges")
class ResolveCharges(Step):
    async def run(self, battle: Battle) -> None:
        charges = battle.state(Declared).charges
        if not edition(battle).react_at_once:
            for target in dict.fromkeys(target for _, target, _ in charges):
                chargers = [id for id, aimed_at, _ in charges if aimed_at == target]
                chargers.sort(key=lambda id: -regiment(battle, id).strength)
                # A unit reacts once, to the strongest, unless it has a choice of whom to shoot.
                if not regiment(battle, target).troop.missile:
                    chargers = chargers[:1]
                battle.then(*(React(id, target) for id in chargers))
        battle.then(*(Charge(*charge) for charge in charges))


# Moving the chargers


class ChargeRoll(NamedTuple):
    total: int
    """With its Movement."""
    if_it_fails: int
    """The inches that a failed charge moves."""


async def _roll_charge(
    battle: Battle, unit: Regiment, roll: DistanceRoll, distance: float
) -> ChargeRoll:
    async def throw(label: str) -> tuple[tuple[int, ...], int]:
        handful = Handful(
            label, roll.dice, roll.keep, side=unit.side, reasons=roll.reasons, rules=roll.rules
        )
        kept = await roll_distance(battle, unit, handful)
        swiftstride = Handful("Swiftstride", roll.extra, side=unit.side)
        return kept, sum(await roll_distance(battle, unit, swiftstride))

    dice, extra = await throw("charge")
    if roll.reroll and roll.base + sum(dice) + extra < distance - EPS:
        dice, extra = await throw("charge again")
        rule = unit.effects(edition(battle)).source("reroll_charges")
        battle.explain(f"A charge that falls short is rolled again, for {rule}.")
    total = roll.base + sum(dice) + extra

    sums = f"Movement {roll.base} + {added(dice)}"
    if abs(roll.keep) < roll.dice:
        which = {1: "the higher die", 2: "the best two dice"}.get(roll.keep, "the lower die")
        sums += f" ({which})"
    if extra:
        sums += f" + {extra} for Swiftstride"
    needed = f", and it needs {inches_over(distance, total)}" if distance else ""
    battle.explain(f'{sums} makes {total}"{needed}.')
    return ChargeRoll(total, max(dice) + extra)


@saved("regiments.charge")
class Charge(Step):
    unit: str
    target: str
    face: int
    redirected: bool = False

    async def run(self, battle: Battle) -> None:
        unit, target = regiment(battle, self.unit), regiment(battle, self.target)
        if not unit.on_table or unit.has(Mark.MOVED) or engaged(battle, unit):
            return
        escaped = not target.on_table or (target.fleeing and target.has(Mark.REACTED))
        if escaped and not self.redirected and await self._redirect(battle, unit):
            return
        way = self.plot(battle)
        if isinstance(way, str):
            cause = way
            dice = charge_range(battle, unit, field.within(battle, unit))
            rolled = await _roll_charge(battle, unit, dice, 0)
        else:
            dice = way.reach
            rolled = await _roll_charge(battle, unit, dice, way.distance)
            if rolled.total >= way.distance - EPS:
                await strike_home(battle, way, "charge")
                return
            cause = f'reaching {rolled.total}" of {inches_over(way.distance, rolled.total)}'
        if escaped and edition(battle).chase_full_range:
            far = rolled.total
            battle.explain("A charge at a unit that fled goes its whole range.")
        else:
            far = rolled.if_it_fails
            which = "one die and Swiftstride" if dice.extra else "one die"
            battle.explain(f'A failed charge moves by {which} alone: {far}".')
        await _fall_short(battle, _spend_first_charge(battle, unit), target, far, cause)

    def plot(self, battle: Battle) -> Approach | str:
        """Its way in as things now stand, or why it has none."""
        unit = regiment(battle, self.unit)
        target = regiment(battle, self.target)
        if not target.on_table:
            return "finding them gone"
        on_the_same_side = (
            regiment(battle, id)
            for id, aimed_at, face in battle.state(Declared).charges
            if id != unit.id and (aimed_at, face) == (self.target, self.face)
        )
        partner = next((other for other in on_the_same_side if not other.has(Mark.MOVED)), None)
        way = plot_charge(battle, unit, target, Face(self.face), partner)
        return f"as {way}" if isinstance(way, str) else way

    async def _redirect(self, battle: Battle, unit: Regiment) -> bool:
        ways = [way for way in approaches(battle, unit) if way.target.id != self.target]
        offers = [*charge_options(battle, ways), Option("on", "Charge on", None, passes=True)]
        prompt = f"The target has fled. {unit.name} may test to redirect"
        step = await Decision(unit.side, "redirect", prompt, offers, about=unit.id)
        if not isinstance(step, Declare):
            return False
        battle.explain("Its target has fled, so it may test to charge another.")
        if not await passes(battle, unit, "Redirect"):
            battle.record("redirect", f"{unit.does('fail')} to redirect.", side=unit.side)
            return False
        text = f"{unit.does('redirect')} at {regiment(battle, step.target).name}."
        battle.record("redirect", text, side=unit.side)
        await battle.fire(ChargeDeclared(unit.id, step.target))
        charge = Charge(unit.id, step.target, step.face, redirected=True)
        battle.then(React(unit.id, step.target), charge)
        return True


def has_first_charge(battle: Battle, unit: Regiment) -> bool:
    return unit.effects(edition(battle)).first_charge and not unit.has(Mark.FIRST_CHARGE_SPENT)


def _spend_first_charge(battle: Battle, unit: Regiment) -> Regiment:
    return unit.marked(Mark.FIRST_CHARGE_SPENT) if has_first_charge(battle, unit) else unit


def _in_contact(battle: Battle, way: Approach) -> tuple[Regiment, list[Part]]:
    """The charger as it arrives, and what else changes."""
    unit = way.unit.marked(Mark.MOVED).marked(Mark.CHARGED, int(way.distance + EPS) + 1)
    fights = battle.state(Fights).joined(unit.id, way.target.id)
    target = way.target
    if has_first_charge(battle, unit):
        target = target.marked(Mark.DISRUPTED)
    return _spend_first_charge(battle, unit).without(Mark.LOCKED), [
        *dressed(battle, target),
        fights,
    ]


def as_if_charged(battle: Battle, way: Approach) -> Battle:
    """A copy of a battle in which a charge has struck home, with no loss on the way."""
    unit, parts = _in_contact(battle, way)
    imagined = battle.copy()
    imagined.note("Imagined.", *dressed(battle, unit.at(way.route[-1])), *parts)
    return imagined


async def strike_home(battle: Battle, way: Approach, verb: str) -> None:
    """Bring a charger, or a pursuer, into contact."""
    unit = _spend_first_charge(battle, way.unit).marked(Mark.MOVED)
    target = way.target
    parts: list[Part] = []
    text = f"{unit.does(verb)} {inches(way.distance)}"

    async def run_down() -> None:
        battle.explain("A fleeing unit that is caught is destroyed.")
        await destroy(battle, target, f"{unit.does('run down')} {target.name}.", caught=True)

    if target.fleeing:
        text += f" and {unit.verb('catch')} {target.name}"
    else:
        unit, parts = _in_contact(battle, way)
        if target.building:
            text += f" to assault {target.name} in {battle.terrain[target.building].name}"
        else:
            text += f" into the {way.face.word} of {target.name}"
    charging = verb == "charge"
    await relocate(
        battle,
        unit,
        way.route,
        "charge",
        f"{text}.",
        *parts,
        pace="charge" if charging else "pursue",
        flying=charging and bool(unit.troop.fly),
        on_arrival=run_down if target.fleeing else None,
    )


async def _fall_short(
    battle: Battle, unit: Regiment, target: Regiment, far: float, cause: str
) -> None:
    block = unit.block
    others = field.others(battle, unit.id)
    degrees = swerve(block.facing, bearing_to(block.front, target.block.centre))
    route = [block]
    if not unit.nimble:
        dead_ahead = math.isfinite(block.run_to(target.block, block.facing))
        most = 0 if dead_ahead else MOST_WHEEL_WHEN_FAILING
        degrees = max(-most, min(most, degrees))
        if edition(battle).charge_wheel_costs and degrees:
            degrees *= min(1.0, far / block.arc(degrees))
            cost = block.arc(degrees)
            battle.explain(f"Wheeling towards the target takes {inches(cost)} of that.")
            far = max(0.0, far - cost)
        if field.wheel_blocker(battle, block, degrees, others):
            degrees = 0.0
        route = field.wheel(block, degrees)
    bearing = block.facing + degrees
    far, obstacle = field.advance_until_blocked(battle, unit, route[-1], bearing, far)
    if obstacle:
        stop = f"stops after {inches(far)}" if far > field.NO_MOVE else "cannot go forward"
        battle.explain(f"It {stop}: {obstacle}.")
    route = [*route, route[-1].slid(bearing, far)] if far >= 0 else [block]
    text = f"{unit.does('fail')} to charge {target.name}, {cause}."
    flying = bool(unit.troop.fly)
    unit = unit.marked(Mark.MOVED)
    await relocate(battle, unit, route, "charge", text, pace="charge", flying=flying)
