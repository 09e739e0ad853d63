"""Attack actions: who can be targeted, the odds, and the roll."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Handful
from sim.engine.offers import Offer, Option, Preview, barred
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.engine.table.heights import span
from sim.engine.words import count, inches, percent
from sim.geometry.plane import EPS
from sim.systems.warcry import boosts, reactions
from sim.systems.warcry.fighters import (
    MELEE_RANGE,
    Runemark,
    Weapon,
    fighter,
    side_of,
)
from sim.systems.warcry.harm import damage_words, falling_test, hurt, may_fall
from sim.systems.warcry.hooks import Action
from sim.systems.warcry.measuring import ENGAGED, cover, foes, hidden_by, near
from sim.systems.warcry.moves import Disengage, disengage_offer
from sim.systems.warcry.outcomes import Harms, LetsDisengage, Outcome, ReducesDamage
from sim.systems.warcry.state import Activation
from sim.systems.warcry.stats import AttackRoll, strike
from sim.systems.warcry.talents import Talent


@dataclass
class AttackChoice:
    attacker: Model
    number: int
    target: Model

    @property
    def weapon(self) -> Weapon:
        return fighter(self.attacker).weapons[self.number]

    @property
    def key(self) -> str:
        return f"attack {self.target.id} {self.number + 1}"

    def strike(self, battle: Battle, reaction: Talent | None = None) -> AttackRoll:
        shelter = cover(battle, self.attacker, self.target)
        return strike(battle, self.attacker, self.weapon, self.target, shelter, reaction)


def aims(battle: Battle, model: Model) -> Iterator[AttackChoice]:
    weapons = fighter(model).weapons
    longest = max(weapon.range for weapon in weapons)
    # A fighter with enemies within an inch must choose among them.
    for target in foes(battle, model) or near(model, longest, battle.enemies(model.side)):
        far = span(model, target)
        able = [n for n, w in enumerate(weapons) if _reaches(battle, model, w, target, far)]
        if able and not hidden_by(battle, model, target):
            yield from (AttackChoice(model, number, target) for number in able)


def _reaches(battle: Battle, model: Model, weapon: Weapon, target: Model, far: float) -> bool:
    if far > weapon.range + EPS or (weapon.min_range and far <= weapon.min_range + EPS):
        return False
    if weapon.melee or (not weapon.min_range and far <= MELEE_RANGE + EPS):
        return True
    # Any other missile may not be aimed at an enemy that is beside a friend.
    friends = (friend for friend in battle.side(model.side) if friend.id != model.id)
    return not near(target, ENGAGED, friends)


def attack_offers(battle: Battle, model: Model, melee_only: bool = False) -> list[Offer[Step]]:
    several = len(fighter(model).weapons) > 1
    offers: list[Offer[Step]] = [
        Option(
            aim.key,
            f"Attack {aim.target.name}" + (f" with {aim.weapon.name}" if several else ""),
            Attack(model.id, aim.number, aim.target.id),
            hint=inches(span(model, aim.target)),
            target=aim.target.id,
            explain=partial(_explain, battle, aim),
        )
        for aim in aims(battle, model)
        if aim.weapon.melee or not melee_only
    ]
    return offers or [barred("attack", "Attack", "no target in range", aimed=True)]


def _explain(battle: Battle, aim: AttackChoice) -> Preview:
    blow = aim.strike(battle)
    mean, kill = blow.mean_and_kill(aim.target.wounds)
    lines = [f"Strength {blow.strength} against Toughness {blow.toughness}", *blow.tally.reasons]
    if blow.critical_on < 6:
        lines.append(f"Criticals on {blow.critical_on}+")
    lines.append(f"Damage {blow.damage}/{blow.critical}: {mean:.1f} on average")
    lines.append(f"{percent(kill)} to take it down ({count(aim.target.wounds, 'wound')} left)")
    if may_fall(battle, aim.target):
        lines.append("It must then test not to fall")
    return Preview(f"{count(blow.dice, 'die', 'dice')}, hitting on {blow.need}+", lines)


@saved("warcry.attack")
class Attack(Action):
    """Warcry, "Attacking"."""

    kind: ClassVar[str] = "attack"

    model: str
    weapon: int
    target: str

    async def run(self, battle: Battle) -> None:
        attacker = battle.models[self.model]
        target = battle.models[self.target]
        aim = AttackChoice(attacker, self.weapon, target)
        blow = aim.strike(battle)
        reaction = await _offer_reactions(battle, aim, blow)
        for talent in fighter(target).reactions:
            if talent.name == reaction:
                blow = aim.strike(battle, talent)

        rolls = await Handful(
            f"{aim.weapon.name}: S{blow.strength} v T{blow.toughness}",
            blow.dice,
            side=attacker.side,
            need=blow.need,
            reasons=blow.tally.reasons,
            rules=blow.tally.rules,
        )
        misses = sum(roll < blow.need for roll in rolls)
        criticals = sum(roll >= blow.critical_on for roll in rolls)
        criticals = max(0, criticals - blow.plain_criticals)
        if reaction == reactions.TAKE_COVER and criticals:
            criticals -= await reactions.take_cover(battle, target, criticals)
        hits = blow.dice - misses - criticals
        damage = hits * blow.damage + criticals * blow.critical
        battle.explain(damage_words(hits, blow.damage, criticals, blow.critical))
        _allocate(battle, aim, damage)

        if reaction == reactions.COUNTER:
            reactions.counter(battle, target, attacker, rolls.count(1), misses)
        await falling_test(battle, target.id)
        if damage and not reaction and _slips(target, aim.weapon.melee):
            battle.then(SlipAway(target.id, attacker.id, aim.weapon.melee))


def _allocate(battle: Battle, aim: AttackChoice, damage: int) -> None:
    """Record the damage, and the end of any ability that was for this attack alone."""
    attacker = aim.attacker
    target = aim.target
    spent = boosts.ended(battle, attacker, partial(_used_up, battle, aim))
    state = battle.state(Activation)
    # A friend's bonus attack is no part of the activation in which it is made.
    if damage and state.model == attacker.id:
        felled = state.felled or damage >= target.wounds
        state = state.but(damaged=(*state.damaged, target.id), felled=felled)
    ranged = not aim.weapon.melee
    text = f"{attacker.name} {'shoots at' if ranged else 'attacks'} {target.name}"
    hurt(battle, target.id, damage, text, spent, state, source=attacker, ranged=ranged)


def _used_up(battle: Battle, aim: AttackChoice, talent: Talent) -> bool:
    return talent.lasts == "next action" and boosts.improves(battle, talent, aim.weapon, aim.target)


def _slips(model: Model, melee: bool) -> list[Talent]:
    """Its reactions that let it disengage once it is hurt."""
    return [talent for talent in fighter(model).reactions if talent.bonus and talent.suits(melee)]


async def _offer_reactions(battle: Battle, aim: AttackChoice, blow: AttackRoll) -> str:
    """The name of the one that the target makes before the dice are rolled, if any."""
    attacker = aim.attacker
    target = aim.target
    if not reactions.can_react(target):
        return ""
    outcomes: dict[str, Outcome] = {}
    if aim.weapon.melee:
        outcomes[reactions.COUNTER] = Harms(attacker, reactions.countered(blow.dice, blow.need))
    elif not fighter(target).has(Runemark.MOUNT) and cover(battle, attacker, target):
        outcomes[reactions.TAKE_COVER] = ReducesDamage(target, blow.harm, reactions.covered(blow))
    for talent in fighter(target).reactions:
        if not talent.bonus and talent.suits(aim.weapon.melee):
            outcomes[talent.name] = ReducesDamage(
                target, blow.harm, aim.strike(battle, talent).harm
            )
    when = "to a melee attack" if aim.weapon.melee else "to a missile attack"
    prompt = f"{attacker.name} attacks {target.name}"
    return await reactions.ask(battle, target, outcomes, when, prompt, (attacker, target, blow))


@saved("warcry.slip")
class SlipAway(Step):
    model: str
    attacker: str
    melee: bool = True

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        if boosts.barring(battle, model, "disengage"):
            return
        if not reactions.can_react(model) or disengage_offer(battle, model).barred:
            return
        about = battle.models[self.attacker], model, None
        prompt = f"{model.name} is hurt, and could slip away"
        ways = {talent.name: LetsDisengage(model) for talent in _slips(model, self.melee)}
        if not await reactions.ask(battle, model, ways, "after a wound", prompt, about):
            return
        offer = disengage_offer(battle, battle.models[self.model])
        step = await Decision[Step | None](
            side_of(model),
            "slip",
            f"Drag {model.name} clear",
            [Option("stay", "Stay after all", None, passes=True)],
            models=[model.id],
            menu=lambda id: [offer] if id == model.id else [],
        )
        if isinstance(step, Disengage):
            battle.then(replace(step, provokes=False))
