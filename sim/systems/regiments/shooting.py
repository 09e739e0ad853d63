"""Who may shoot at whom, at what odds, and the volley itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.hooks import Modifier
from sim.engine.offers import Offer, Option, Preview
from sim.engine.saved import saved
from sim.engine.words import count, inches, inches_over
from sim.geometry.plane import EPS, Floats
from sim.systems.regiments import magic
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.harm import Attack, attack, defence, victims
from sim.systems.regiments.hills import RANKS_ON_A_HILL, mostly_on_a_hill
from sim.systems.regiments.hooks import ToHit, Venom
from sim.systems.regiments.movement import unit_menu
from sim.systems.regiments.nerve import why_barred, why_idle
from sim.systems.regiments.odds import binomials, chance_of_attack, shot
from sim.systems.regiments.options import edition
from sim.systems.regiments.sight import View, in_arc, look
from sim.systems.regiments.troops import Special
from sim.systems.regiments.units import Mark, Regiment, regiment, regiments


@dataclass
class Aim:
    """A volley: who shoots at short range and who at long, where any do, and with what dice."""

    unit: Regiment
    target: Regiment
    view: View
    shots: Sequence[tuple[Sequence[str], Attack]]

    def odds(self, battle: Battle) -> Floats:
        """The chance of each number of wounds getting through."""
        rules, target = edition(battle), self.target
        victim = defence(target, victims(battle, target)[0])
        venom = {id for id, _ in battle.gather(Venom(self.unit))}
        odds = np.ones(1)
        for models, each in self.shots:
            chance = chance_of_attack(rules, each, victim, models, venom).fells
            odds = np.convolve(odds, binomials([len(models)], chance)[0])
        return odds

    def wounds(self, battle: Battle) -> float:
        """The mean number that get through."""
        odds = self.odds(battle)
        return float(odds @ np.arange(len(odds)))

    def preview(self, battle: Battle) -> Preview:
        lines = []
        for models, each in self.shots:
            lines.append(f"{count(len(models), 'shot')}, hitting on {max(2, each.need)}+")
            lines += each.tally.reasons
        return Preview(f"About {self.wounds(battle):.1f} wounds", lines, self.view.line)


def why_not_shoot(battle: Battle, unit: Regiment) -> str:
    rules, missile = edition(battle), unit.troop.missile
    if not missile:
        return "no missile weapons"
    if reason := why_idle(unit) or ("in combat" if engaged(battle, unit) else ""):
        return reason
    if unit.has(Mark.SHOT, Mark.DECLARED):
        return "has shot" if unit.has(Mark.SHOT) else "has charged"
    if unit.has(Mark.RALLIED) and not rules.rallied_act:
        return "just rallied"
    if unit.has(Mark.MARCHED) and not (unit.skirmishing and rules.skirmishers_march_and_shoot):
        return "marched"
    if unit.has(Mark.REFORMED) and rules.reform_bars_shooting:
        return "reformed"
    ponderous = missile.moving < -1 and rules.ponderous_bars_shooting
    if ponderous and unit.has(Mark.MOVED):
        return "cannot move and fire"
    return why_barred(battle, unit, "shoot")


def shooters(battle: Battle, unit: Regiment, reacting: bool = False) -> Iterator[int]:
    """The members that shoot, if they have range and sight."""
    rules = edition(battle)
    ranks = RANKS_ON_A_HILL if mostly_on_a_hill(battle, unit) else rules.shooting_ranks
    missile = unit.troop.missile
    volley = missile and missile.volley and not unit.has(Mark.MOVED) and not reacting
    heroes = [hero.id for hero in unit.heroes]
    loose = unit.skirmishing and rules.skirmishers_see_all_round
    for n, id in enumerate(unit.members):
        rank = n // unit.abreast
        fires = loose or rank < ranks or (volley and n % unit.abreast % 2 == 0)
        if fires and id not in heroes:
            yield n


def shot_at(
    battle: Battle, unit: Regiment, target: Regiment, cover: Modifier | None, reacting: bool = False
) -> Attack:
    """What each of a unit's shots needs at short range."""
    rules, troop, missile = edition(battle), unit.troop, unit.troop.missile
    assert missile
    tally = battle.tally(ToHit(unit, melee=False)) + ([cover] if cover else [])
    if reacting:
        tally += [Modifier("Stand & Shoot", -1)]
    elif unit.has(Mark.MOVED) and missile.moving:
        tally += [Modifier("moved", missile.moving)]
    if target.skirmishing and (target.troop.strength == 1 or rules.big_skirmishers_evade):
        tally += [Modifier("skirmishers", -1)]
    poisoned = missile.poisoned or Special.POISON in troop.specials
    plain = 7 - troop.stats.bs
    basis = f"BS {troop.stats.bs} hits on {plain}+"
    return Attack(plain - tally.total, shot(rules, troop, missile), tally, poisoned, basis=basis)


def at_long_range(short: Attack) -> Attack:
    tally = short.tally + [Modifier("long range", -1)]  # noqa: RUF005
    return Attack(short.need + 1, short.hit, tally, short.poisoned, basis=short.basis)


def aim(battle: Battle, unit: Regiment, target: Regiment, reacting: bool = False) -> Aim | None:
    rules, troop, missile = edition(battle), unit.troop, unit.troop.missile
    if not missile or not troop.stats.bs or not in_arc(battle, unit, target):
        return None
    if not reacting and not unit.block.within(missile.range, target.block):
        return None
    view = look(battle, unit, target)
    bands: tuple[list[str], list[str]] = [], []
    for n in shooters(battle, unit, reacting):
        far = target.block.distance(unit.block.place(*unit.spots[n])) - troop.base.depth / 2
        if view.eyes[unit.slot(n)[1]] and (reacting or far <= missile.range + EPS):
            long = far > missile.range / 2 + EPS and (rules.long_range_reactions or not reacting)
            bands[long].append(unit.members[n])
    short = shot_at(battle, unit, target, view.cover, reacting)
    both = zip(bands, (short, at_long_range(short)), strict=True)
    shots = [(models, each) for models, each in both if models and each.need < 10]
    return Aim(unit, target, view, shots) if shots else None


def aims(battle: Battle, unit: Regiment) -> Iterator[Aim]:
    for enemy in () if why_not_shoot(battle, unit) else regiments(battle, 1 - unit.side):
        if not engaged(battle, enemy) and (found := aim(battle, unit, enemy)):
            yield found


def why_not_shoot_at(battle: Battle, unit: Regiment, enemy: Regiment) -> str:
    missile = unit.troop.missile
    if (reason := why_not_shoot(battle, unit)) or not missile:
        return reason
    if engaged(battle, enemy):
        return "nobody may shoot into a combat"
    if not in_arc(battle, unit, enemy):
        return "outside its front arc"
    if not unit.block.within(missile.range, enemy.block):
        gap = inches_over(unit.block.gap(enemy.block), missile.range)
        return f"{gap} is beyond its range of {inches(missile.range)}"
    view = look(battle, unit, enemy)
    if not view.seen:
        return f"out of sight, {view.why}"
    return "" if aim(battle, unit, enemy) else "no model in range and sight could hit"


async def loose(battle: Battle, unit: Regiment, volley: Aim, deed: str) -> None:
    for models, shots in volley.shots:
        target = regiment(battle, volley.target.id)
        if target.on_table:
            await attack(battle, unit, models, shots, target, f"{unit.does(deed)} {target.name}")


@saved("regiments.choose-shots")
class ChooseShots(Step):
    """Where there is no Magic phase, missile spells are cast here too."""

    side: int

    async def run(self, battle: Battle) -> None:
        spells = not edition(battle).power_dice

        def armed(unit: Regiment) -> bool:
            casts = spells and any(magic.offers(battle, unit, missiles=True))
            return casts or any(aims(battle, unit))

        able = [unit for unit in regiments(battle, self.side) if armed(unit)]
        step = await Decision(
            self.side,
            "volley",
            "Pick a unit, then click its target",
            [Option("done", "End shooting", None, passes=True)],
            models=[unit.ensign for unit in able],
            menu=unit_menu(battle, partial(_offers, battle, spells)),
            about=tuple(unit.id for unit in able),
        )
        if step:
            battle.then(step, self)


def _offers(battle: Battle, spells: bool, unit: Regiment) -> list[Offer[Step | None]]:
    offers: list[Offer[Step | None]] = [
        Option(
            f"shoot {each.target.id}",
            f"Shoot {each.target.name}",
            Shoot(unit.id, each.target.id),
            hint=inches(unit.block.gap(each.target.block)),
            target=each.target.ensign,
            explain=partial(each.preview, battle),
        )
        for each in aims(battle, unit)
    ]
    offers += magic.offers(battle, unit, missiles=True) if spells else ()
    reason = why_not_shoot(battle, unit) or "no target"
    return offers or [Offer("shoot", "Shoot", barred=reason, aimed=True)]


@saved("regiments.shoot")
class Shoot(Step):
    unit: str
    target: str

    async def run(self, battle: Battle) -> None:
        unit = regiment(battle, self.unit)
        volley = aim(battle, unit, regiment(battle, self.target))
        battle.note(f"{unit.does('take aim')}.", unit.marked(Mark.SHOT))
        if volley:
            await loose(battle, unit, volley, "shoot at")
