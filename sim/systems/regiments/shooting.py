"""Who may shoot at whom, and the Shooting phase."""

from collections.abc import Iterator
from functools import partial

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.offers import Offer, Option
from sim.engine.saved import saved
from sim.engine.words import inches, inches_over
from sim.geometry.plane import EPS
from sim.systems.regiments import cannon, magic
from sim.systems.regiments.aiming import Aim
from sim.systems.regiments.artillery import Breath, Stone
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.hooks import ShootingEnded, Targeted
from sim.systems.regiments.movement import moves_as_fast_cavalry, unit_menu
from sim.systems.regiments.nerve import why_barred, why_occupied
from sim.systems.regiments.options import edition
from sim.systems.regiments.rows import Kit
from sim.systems.regiments.sight import hides_among_friends, in_arc, look
from sim.systems.regiments.units import Mark, Regiment, regiment, regiments
from sim.systems.regiments.volleys import volley_at

_NEVER_AT_WALLS = "cannon", "stone thrower", "breath"


def why_not_shoot(battle: Battle, unit: Regiment, weapon: Kit | None = None) -> str:
    """With its missile weapon, unless its breath is given."""
    rules = edition(battle)
    weapon = weapon or unit.troop.missile
    if not weapon:
        return "no missile weapons"
    if reason := why_occupied(battle, unit):
        return reason
    if weapon.fires == "breath":
        if unit.count(Mark.BREATHED) > (0 if rules.one_breath else battle.clock.turn):
            return "has breathed"
    elif unit.has(Mark.SHOT):
        return "has shot"
    if unit.has(Mark.DECLARED):
        return "has charged"
    if unit.has(Mark.JAMMED) and battle.clock.round <= unit.count(Mark.JAMMED):
        return "its crew are not ready"
    if unit.has(Mark.RALLIED) and not rules.rallied_act:
        return "just rallied"
    light_troops = (
        unit.skirmishing and rules.skirmishers_march_and_shoot
    ) or moves_as_fast_cavalry(rules, unit)
    if unit.has(Mark.MARCHED) and not (light_troops or weapon.march_and_shoot):
        return "marched"
    if unit.has(Mark.REFORMED) and rules.reform_bars_shooting:
        return "reformed"
    static = weapon.move_or_shoot or (weapon.ponderous and rules.ponderous_bars_shooting)
    if static and unit.has(Mark.MOVED):
        return "cannot move and fire"
    return why_barred(battle, unit, "shoot")


def _why_no_target(battle: Battle, unit: Regiment, enemy: Regiment, weapon: Kit) -> str:
    """All but sight, which takes longer to work out."""
    if not in_arc(battle, unit, enemy, shooting=weapon.is_missile):
        return "outside its front arc"
    if not unit.block.within(weapon.range, enemy.block):
        gap = inches_over(unit.block.gap(enemy.block), weapon.range)
        return f"{gap} is beyond its range of {inches(weapon.range)}"
    if weapon.min_range and unit.block.gap(enemy.block) < weapon.min_range - EPS:
        return f"it is nearer than its least range of {inches(weapon.min_range)}"
    if enemy.building and weapon.fires in _NEVER_AT_WALLS:
        return "only shots and bolts reach a garrison"
    if hides_among_friends(battle, unit, enemy):
        return "a lone character beside his troops is a target only when he is the nearest"
    return ""


def aim(
    battle: Battle,
    unit: Regiment,
    target: Regiment,
    reacting: bool = False,
    weapon: Kit | None = None,
) -> Aim | None:
    """The shot that a unit has at a target, if it has one. `reacting` is to Stand & Shoot."""
    weapon = weapon or unit.troop.missile
    if not weapon:
        return None
    if reacting:
        if weapon.fires != "shots" or not in_arc(battle, unit, target, shooting=True):
            return None
    elif _why_no_target(battle, unit, target, weapon):
        return None
    view = look(battle, unit, target, shooting=True)
    if weapon.fires == "stone thrower":
        return Stone(unit, target, view, weapon)
    if not view.seen:
        return None
    if weapon.fires == "cannon":
        lay = partial(cannon.lay, battle, unit, target, view, weapon)
        return battle.for_now(("cannon", unit.id, target.id, unit.front, target.front), lay)
    if weapon.fires == "breath":
        breath = Breath(unit, target, view, weapon)
        return breath if breath.is_safe(battle) else None
    return volley_at(battle, unit, target, view, reacting)


def aims(battle: Battle, unit: Regiment) -> Iterator[Aim]:
    for weapon in filter(None, (unit.troop.missile, unit.troop.breath)):
        if why_not_shoot(battle, unit, weapon):
            continue
        for enemy in regiments(battle, 1 - unit.side):
            if engaged(battle, enemy):
                continue
            if found := aim(battle, unit, enemy, weapon=weapon):
                yield found


def why_not_shoot_at(battle: Battle, unit: Regiment, enemy: Regiment) -> str:
    if reason := why_not_shoot(battle, unit):
        return reason
    if engaged(battle, enemy):
        return "nobody may shoot into a combat"
    assert unit.troop.missile
    if reason := _why_no_target(battle, unit, enemy, unit.troop.missile):
        return reason
    if aim(battle, unit, enemy):
        return ""
    view = look(battle, unit, enemy, shooting=True)
    return "no model in range and sight could hit" if view.seen else f"out of sight, {view.why}"


@saved("regiments.choose-shots")
class ChooseShots(Step):
    """Where there is no Magic phase, missile spells are cast here too."""

    side: int

    async def run(self, battle: Battle) -> None:
        shapes = () if edition(battle).power_dice else magic.WITH_THE_SHOOTING

        def armed(unit: Regiment) -> bool:
            return any(magic.offers(battle, unit, shapes)) or any(aims(battle, unit))

        able = [unit for unit in regiments(battle, self.side) if armed(unit)]
        step = await Decision(
            self.side,
            "volley",
            "Pick a unit, then click its target",
            [Option("done", "End shooting", None, passes=True)],
            models=[unit.ensign for unit in able],
            menu=unit_menu(battle, partial(_offers, battle, shapes)),
            about=tuple(unit.id for unit in able),
        )
        if step:
            battle.then(step, self)
        else:
            await battle.fire(ShootingEnded(self.side))


def key_of(aim: Aim) -> str:
    return f"{'shoot' if aim.weapon.is_missile else 'breathe'} {aim.target.id}"


def _offers(battle: Battle, shapes: tuple[str, ...], unit: Regiment) -> list[Offer[Step | None]]:
    offers: list[Offer[Step | None]] = [
        Option(
            key_of(each),
            f"{'Shoot' if each.weapon.is_missile else 'Breathe on'} {each.target.name}",
            Shoot(unit.id, each.target.id, breath=not each.weapon.is_missile),
            hint=inches(unit.block.gap(each.target.block)),
            target=each.target.ensign,
            explain=partial(each.preview, battle),
        )
        for each in aims(battle, unit)
    ]
    offers += magic.offers(battle, unit, shapes)
    reason = why_not_shoot(battle, unit) or "no target"
    return offers or [Offer("shoot", "Shoot", barred=reason, aimed=True)]


@saved("regiments.shoot")
class Shoot(Step):
    unit: str
    target: str
    breath: bool = False

    async def run(self, battle: Battle) -> None:
        await battle.fire(Targeted(self.target, self.unit))
        unit, target = regiment(battle, self.unit), regiment(battle, self.target)
        weapon = unit.troop.breath if self.breath else unit.troop.missile
        volley = aim(battle, unit, target, weapon=weapon) if target.on_table else None
        if self.breath:
            unit = unit.marked(Mark.BREATHED, battle.clock.turn + 1)
        else:
            unit = unit.marked(Mark.SHOT)
        if not volley:
            text = f"{unit.does('have')} no shot left to take."
            battle.record("shot", text, unit, side=unit.side)
            return
        battle.note(f"{unit.does('take aim')}.", unit)
        await volley.fire(battle, "shoot at")
