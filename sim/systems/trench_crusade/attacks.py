"""One attack, in melee or at range: its dice, its chances, and rolling it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from sim.engine.battle import Battle
from sim.engine.events import Blow
from sim.engine.hooks import Modifier, Tally
from sim.engine.offers import Preview
from sim.engine.parts import Model
from sim.engine.words import capital, inches, percent, signed
from sim.geometry.plane import EPS
from sim.systems.trench_crusade.armoury import Weapon
from sim.systems.trench_crusade.field import sight
from sim.systems.trench_crusade.injuries import Hit, injure, is_tough
from sim.systems.trench_crusade.odds import (
    CRITICAL,
    SUCCESS,
    InjuryOdds,
    chance_of,
    injuries,
    passes,
)
from sim.systems.trench_crusade.rolls import SuccessRoll, dice_for, pool, shaken, success_roll
from sim.systems.trench_crusade.troops import Mark, side_of, soldier, with_markers

AIM_DICE = 2
"""Added to the shots of a model that has taken the Aim action."""

# Trench Crusade, "Attacks": the dice added to a ranged attack
COVER = Modifier("cover", -1)
LONG_RANGE = Modifier("long range", -1)
ELEVATED_POSITION = Modifier("elevated position", +1)

# And to a melee attack
DEFENDED_OBSTACLE = Modifier("defended obstacle", -1)
OFF_HAND = Modifier("off-hand", -1)
FEAR = Modifier("Fear", -1)
DIVING_CHARGE = Modifier("diving charge", +1)

ELEVATED = 3.0
"""A shot from so many inches above its target is from an elevated position."""


@dataclass
class Attack:
    attacker: Model
    target: Model
    weapon: Weapon
    melee: bool = False
    off_hand: bool = False

    @property
    def long(self) -> bool:
        return not self.melee and self.attacker.gap(self.target) > self.weapon.range / 2 + EPS

    @property
    def finishing(self) -> bool:
        """A blow at a target that is Down."""
        return self.melee and self.target.has(Mark.DOWN)

    @property
    def unrolled(self) -> bool:
        return self.weapon.rules.always_hits

    def dice(self, battle: Battle) -> Tally:
        def work() -> Tally:
            own = self._in_melee(battle) if self.melee else self._at_range(battle)
            return dice_for(battle, self.attacker, own)

        if battle.models.get(self.target.id) is not self.target:  # It is only imagined.
            return work()
        topic = self.target.id, self.weapon, self.melee, self.off_hand
        return battle.about(self.attacker, topic, work)

    def _at_range(self, battle: Battle) -> Iterator[Modifier]:
        weapon = self.weapon
        attacker = self.attacker
        target = self.target
        yield from marksmanship(attacker, weapon)
        if self.long and not weapon.rules.ignores_long_range:
            yield LONG_RANGE
        if not weapon.rules.ignores_cover and self._in_cover(battle):
            yield COVER
        if weapon.rules.dice_from_cover and sight(battle, target, attacker).cover:
            yield Modifier("shooting from cover", weapon.rules.dice_from_cover)
        if attacker.z - target.z >= ELEVATED - EPS:
            yield ELEVATED_POSITION
        for trait in soldier(target).traits:
            yield Modifier(trait.name, trait.shots_at_it)

    def _in_cover(self, battle: Battle) -> bool:
        always = soldier(self.target).flags.cover
        return always or sight(battle, self.attacker, self.target).cover

    def _in_melee(self, battle: Battle) -> Iterator[Modifier]:
        attacker = self.attacker
        profile = soldier(self.attacker)
        defender = soldier(self.target)
        if self.weapon.rules.pistol and profile.ranged > profile.melee:
            yield Modifier("Ranged", profile.ranged)
        else:
            yield Modifier("Melee", profile.melee)
        yield from handling(self.weapon, self.off_hand)
        if attacker.has(Mark.DIVED) and not self.off_hand:
            yield DIVING_CHARGE
        if not self.weapon.rules.ignores_cover and self._in_cover(battle):
            yield DEFENDED_OBSTACLE
        for trait in defender.traits:
            yield Modifier(trait.name, trait.blows_at_it)
        if defender.flags.fear and not _unafraid(battle, attacker):
            yield FEAR
        if attacker.has(Mark.CHARGED) and defender.hands:  # Two weapons block no better than one.
            yield Modifier("Block", min(weapon.rules.chargers_dice for weapon in defender.hands))

    def hit(self, critical: bool = False) -> Hit:
        hit = hit_of(self.weapon, critical, self.long, self.finishing)
        own = self._own_injury_dice()
        return replace(hit, dice=(*hit.dice, *own)) if own else hit

    def _own_injury_dice(self) -> list[Modifier]:
        traits = soldier(self.attacker).traits if self.melee else ()
        return [Modifier(it.name, it.melee_injury_dice) for it in traits if it.melee_injury_dice]

    def injury_odds(self, net: int, blood: int = 0) -> InjuryOdds:
        """The chance of each injury from the whole attack, with this much Blood spent on a hit."""
        return injury_odds_of(
            self.weapon,
            net,
            soldier(self.target).armour,
            tough=is_tough(self.target),
            long=self.long,
            finishing=self.finishing,
            more_dice=blood + Tally(self._own_injury_dice()).total,
            impervious=soldier(self.target).impervious,
        )

    def hint(self, battle: Battle) -> str:
        return "hits" if self.unrolled else f"{percent(passes(self.dice(battle).total))} to hit"

    def preview(self, battle: Battle, *more: str) -> Preview:
        dice = self.dice(battle)
        hit = self.hit()
        lines = [f"7+ on {pool(dice.total)}", *dice.reasons]
        if self.unrolled:
            lines = ["It needs no roll to hit"]
        injury = f"Injury: {pool(Tally(hit.dice).total, hit.keep)}"
        if modifier := hit.modifier(self.target):
            injury += f" {signed(modifier)}"
        lines.append(injury)
        odds = self.injury_odds(dice.total)
        lines.append(f"In all {percent(odds.out)} Out of Action, {percent(odds.down)} Down")
        risky = self.weapon.rules.risky or shaken(battle, side_of(self.attacker))
        if risky and not self.unrolled:
            lines.append("Risky: a miss ends the activation")
        far = "" if self.melee else f" at {inches(self.attacker.gap(self.target))}"
        label = f"{capital(self.weapon.name)}{far}: {self.hint(battle)}"
        return Preview(label, [*lines, *more])


def marksmanship(model: Model, weapon: Weapon) -> list[Modifier]:
    """The dice of a shot that do not depend on its target."""
    dice = [Modifier("Ranged", soldier(model).ranged), Modifier(weapon.name, weapon.dice)]
    if model.has(Mark.AIMED):
        dice.append(Modifier("aimed", AIM_DICE))
    return dice


def handling(weapon: Weapon, off_hand: bool) -> list[Modifier]:
    """The dice of a blow that depend only on its weapon, and on the hand that holds that."""
    dice = []
    if not (off_hand and weapon.rules.no_dice_off_hand):
        dice.append(Modifier(weapon.name, weapon.dice))
    if off_hand and not weapon.rules.ignores_off_hand:
        dice.append(OFF_HAND)
    return dice


@cache
def hit_of(weapon: Weapon, critical: bool, long: bool = False, finishing: bool = False) -> Hit:
    """Trench Crusade, "Injury". `long` and `finishing` are as for an `Attack`."""
    rules = weapon.rules
    dice = [Modifier(weapon.name, weapon.injury_dice)]
    if critical:
        dice.append(Modifier("critical", 1 + rules.critical_injury_dice))
    if long:
        dice.append(Modifier("long range", rules.long_injury_dice))
    else:
        dice.append(Modifier("short range", weapon.short_injury_dice))
    if finishing:
        dice.append(Modifier("target is Down", 1))
    ignores_armour = (
        rules.ignores_armour
        or (critical and rules.criticals_ignore_armour)
        or (finishing and rules.ignores_armour_if_down)
    )
    return Hit(
        dice=tuple(modifier for modifier in dice if modifier.value),
        ignores_armour=ignores_armour,
        draws_blood=tuple(keyword.name for keyword in weapon.keyword_rows if keyword.draws_blood),
        piercing=weapon.piercing,
        bonus=weapon.injury_modifier,
        keep=2 + rules.injury_dice_kept,
    )


@cache
def injury_odds_of(
    weapon: Weapon,
    net: int,
    armour: int,
    *,
    tough: bool = False,
    long: bool = False,
    finishing: bool = False,
    more_dice: int = 0,
    impervious: int = 0,
) -> InjuryOdds:
    """The chance of each injury from one attack with `net` dice, and `more_dice` to injure."""

    def after(critical: bool) -> InjuryOdds:
        hit = hit_of(weapon, critical, long, finishing)
        dice = Tally(hit.dice).total + more_dice
        return injuries(dice, hit.against(armour, impervious), hit.keep, tough)

    if weapon.rules.always_hits:
        return after(False)
    critical = chance_of(CRITICAL, net)
    ordinary = passes(net) - critical
    pairs = zip(after(False), after(True), strict=True)
    return InjuryOdds(*(ordinary * plain + critical * great for plain, great in pairs))


def _unafraid(battle: Battle, model: Model) -> bool:
    if soldier(model).ignores_fear:
        return True
    return any(
        trait.steadies and model.within(trait.within, friend)
        for friend in battle.side(model.side)
        for trait in soldier(friend).traits
    )


async def roll_attack(
    battle: Battle, model: Model, weapon: Weapon, dice: Tally, attack: Attack | None = None
) -> SuccessRoll:
    """With no `attack`, it is aimed at a spot."""
    melee = attack is not None and attack.melee
    return await success_roll(
        battle,
        model,
        weapon.name,
        dice,
        risky=weapon.rules.risky,
        kind="attack",
        bloodless=not melee and soldier(model).flags.faith,
        deed=attack,
    )


async def roll_to_hit(battle: Battle, attack: Attack) -> SuccessRoll:
    """Roll and record the attack itself, with whatever marks its `attacker` now bears."""
    attacker = attack.attacker
    target = attack.target
    weapon = attack.weapon
    if attack.unrolled:
        battle.explain(f"A {weapon.name} needs no roll to hit.")
        roll = SuccessRoll(attacker, SUCCESS, False)
    else:
        roll = await roll_attack(battle, attacker, weapon, attack.dice(battle), attack)
    label, verb = _in_words(roll)
    how = "in melee" if attack.melee else f"at {inches(attacker.gap(target))}"
    battle.record(
        "fight" if attack.melee else "shoot",
        f"{attacker.name} {verb} {target.name} with its {weapon.name} {how}{roll.stop}",
        roll.model,
        side=attacker.side,
        cues=[Blow(attacker.id, target.id, label, ranged=not attack.melee)],
    )
    if roll.passed and (blood := weapon.rules.wielders_blood):
        text = f"The {weapon.name} costs {attacker.name} {blood} Blood."
        hurt = with_markers(roll.model, Mark.BLOOD, blood)
        battle.record("injury", text, hurt, side=attacker.side)
    return roll


def _in_words(roll: SuccessRoll) -> tuple[str, str]:
    """A label and a verb."""
    if roll.critical:
        return "Critical", "lands a critical hit on"
    if roll.passed:
        return "Hit", "hits"
    return "Miss", "misses"


async def resolve(battle: Battle, attack: Attack) -> None:
    roll = await roll_to_hit(battle, attack)
    if roll.passed:
        await injure(battle, attack.target.id, attack.hit(roll.critical))
