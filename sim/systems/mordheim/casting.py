"""Who may cast what at whom, and the odds of it. `magic.py` works the spells."""

from collections import defaultdict
from functools import lru_cache
from math import prod

from sim.engine.amounts import formula
from sim.engine.battle import Battle
from sim.engine.dice import Handful, Roll
from sim.engine.hooks import Tally
from sim.engine.parts import Model
from sim.engine.queries.rulings import Bars
from sim.systems.mordheim import raising, spell_moves
from sim.systems.mordheim.abilities import UNDER_A_SPELL, Case, NamedRoll
from sim.systems.mordheim.charts import AUTOMATIC, NO_ROLL, to_hit_at_range
from sim.systems.mordheim.checks import chance_to_pass, stat
from sim.systems.mordheim.cover import shield_of
from sim.systems.mordheim.enchantments import is_under
from sim.systems.mordheim.every_face import binomial, chances_of
from sim.systems.mordheim.fights import engaged
from sim.systems.mordheim.harm import can_be_stunned
from sim.systems.mordheim.hitting import Attack
from sim.systems.mordheim.odds import Injuries, mixed, of_wounds, victim_of
from sim.systems.mordheim.psychology import ignores_psychology
from sim.systems.mordheim.sight import sight
from sim.systems.mordheim.situations import situation
from sim.systems.mordheim.specials import ReRoll
from sim.systems.mordheim.spells import Spell, Target
from sim.systems.mordheim.spent import is_spent
from sim.systems.mordheim.warriors import DOWN, Mark, warrior
from sim.systems.mordheim.wounding import Hit

TOUCHING = 0.01
"""The reach of a spell that has no range."""
BANE = 2
"""The Strength that a spell gains against those whose bane it is."""

_BARS = {
    Mark.SHOT: "has shot or cast",
    Mark.KNOCKED_DOWN: "knocked down",
    Mark.STUNNED: "stunned",
    Mark.FLEEING: "fleeing",
    Mark.TRAPPED: "out of reach",
}
AIMED_AT_ONE = Target.ENEMY, Target.NEAREST, Target.FIRST_IN_LINE, Target.FRIEND, Target.FALLEN


def why_not_cast(battle: Battle, model: Model, spell: Spell) -> str:
    for mark, words in _BARS.items():
        if mark in model.marks:
            return words
    profile = warrior(model)
    armoured = any(item.save or item.shield for item in profile.items)
    if armoured and not spell.prayer and not profile.flags.casts_in_armour:
        return "in armour"
    if spell.once and is_spent(battle, model, spell.name):
        return "once in a battle"
    if spell.aimed and engaged(battle, model):
        return "in close combat"
    return next(iter(battle.gather(Bars(model, "cast"))), "")


def affects(battle: Battle, spell: Spell, model: Model) -> bool:
    rules = warrior(model).abilities
    if rules.flags.immune_to_spells and not spell.prayer:
        return False
    only_scares = spell.scares and not spell.hits and not spell.inflicts
    if only_scares and not can_scare(battle, model):
        return False
    if rules.answers_to(spell.spares):
        return False
    return not spell.only or rules.answers_to(spell.only)


def can_scare(battle: Battle, model: Model) -> bool:
    if model.has(*DOWN, Mark.STUCK) or warrior(model).flags.immune_to_fear:
        return False
    return not ignores_psychology(battle, model)


def targets(battle: Battle, caster: Model, spell: Spell) -> list[Model]:
    """Those that it may be cast on, nearest first. One that picks nobody is cast on the caster."""
    if spell.target == Target.FALLEN:
        fallen = raising.lately_lost(battle, caster)
        able = [model for model in fallen if affects(battle, spell, model)]
        return [model for model in able if raising.spot_for(battle, caster, model, spell.range)]
    if spell.target in (Target.ENEMIES, Target.EVERYONE):
        return [caster] if struck(battle, caster, spell, caster) else []
    if spell.target == Target.CASTER:
        found = [caster]
    elif spell.target == Target.FRIEND:
        found = _seen(battle, caster, spell, battle.side(caster.side))
    else:
        enemies = [m for m in battle.enemies(caster.side) if not m.has(Mark.HIDDEN)]
        found = _seen(battle, caster, spell, enemies)
    if spell.target == Target.NEAREST:
        found = [enemy for enemy in found if caster.within(caster.gap(found[0]), enemy)]
    if spell.target == Target.FIRST_IN_LINE:
        found = [enemy for enemy in found if not shield_of(battle, caster, enemy)]
    affected = (model for model in found if affects(battle, spell, model))
    return [model for model in affected if _of_use(battle, spell, model)]


def _seen(battle: Battle, caster: Model, spell: Spell, models: list[Model]) -> list[Model]:
    near = [model for model in caster.near(spell.range, models) if not model.has(Mark.TRAPPED)]
    near.sort(key=lambda model: round(caster.gap(model), 9))
    return [model for model in near if model.id == caster.id or sight(battle, caster, model).seen]


def _of_use(battle: Battle, spell: Spell, model: Model) -> bool:
    if spell.moves:
        return spell_moves.can_go(battle, spell, model)
    return spell.harms or spell.heals or not is_under(model, spell.name)


def struck(battle: Battle, caster: Model, spell: Spell, target: Model) -> list[Model]:
    """Those on whom it works in full."""
    if spell.target in AIMED_AT_ONE or spell.target == Target.CASTER:
        return [target]
    others = battle.enemies(caster.side) if spell.target == Target.ENEMIES else battle.on_table()
    return _round(battle, spell, caster, spell.range, others)


def splashed(battle: Battle, spell: Spell, target: Model) -> list[Model]:
    return _round(battle, spell, target, spell.splash, battle.on_table()) if spell.splash else []


def _round(
    battle: Battle, spell: Spell, centre: Model, reach: float, models: list[Model]
) -> list[Model]:
    near = [model for model in centre.near(reach or TOUCHING, models) if model.id != centre.id]
    return [m for m in near if not m.has(Mark.TRAPPED) and affects(battle, spell, m)]


def healed(battle: Battle, caster: Model, spell: Spell) -> list[Model]:
    """The fallen friends whom a healing spell stands up."""
    return [m for m in caster.near(spell.range, battle.side(caster.side)) if m.has(*DOWN)]


def bonus_to_cast(battle: Battle, caster: Model, spell: Spell) -> tuple[Tally, str]:
    """What is added to the roll, and what lets one of its dice be rolled again."""
    rules = warrior(caster).abilities
    case = Case(situation(battle, caster))
    bonus = Tally(() if spell.prayer else rules.modifiers("casting", case))
    return bonus, rules.re_roll(ReRoll.CASTING, case)


async def roll_to_cast(need: int, again: str, side: int | None = None, *reasons: str) -> int:
    """2D6. With a second try, the lower die is rolled again."""
    label = f"to cast: {need} or more"
    if not again:
        return await Roll(label, 2, side=side, reasons=reasons)
    dice = await Handful(label, 2, side=side, reasons=reasons)
    if sum(dice) >= need:
        return sum(dice)
    return max(dice) + await Roll("re-roll", side=side, reasons=[again])


def chance_to_cast(battle: Battle, caster: Model, spell: Spell) -> float:
    bonus, again = bonus_to_cast(battle, caster, spell)
    return _chance_of(spell.difficulty - bonus.total, again)


@lru_cache(maxsize=64)
def _chance_of(need: int, again: str) -> float:
    totals = chances_of(lambda: roll_to_cast(need, again))
    return sum(chance for total, chance in totals.items() if total >= need)


def attack_on(battle: Battle, caster: Model, spell: Spell, victim: Model) -> Attack:
    """One of its hits. Nothing but Ballistic Skill counts for one that is aimed."""
    strength = spell.strength
    if warrior(victim).abilities.answers_to(spell.bane):
        strength += BANE
    need = AUTOMATIC
    if spell.aimed:
        need = max(2, to_hit_at_range(stat(battle, caster, "bs")))
    return Attack(need, Hit(strength, saveable=not spell.ignores_armour))


def splash_of(spell: Spell) -> Hit:
    return Hit(spell.splash_strength, saveable=not spell.ignores_armour)


def chance_to_work(battle: Battle, spell: Spell, victim: Model) -> float:
    """That a victim fails any test that the spell allows, and any roll of its own against it."""
    fails = 1 - chance_to_pass(battle, victim, spell.test) if spell.test else 1.0
    return fails * _unguarded(spell, victim)


def guard_of(spell: Spell, model: Model, key: str) -> NamedRoll:
    """Its `dispel` or `spell_save`. Neither stops a prayer, or a friend's spell."""
    friendly = spell.target in (Target.CASTER, Target.FRIEND, Target.FALLEN)
    if friendly or spell.prayer:
        return NamedRoll()
    return warrior(model).abilities.roll(key)


def _unguarded(spell: Spell, model: Model) -> float:
    """The chance that both of those rolls fail."""
    return prod((guard_of(spell, model, key).need - 1) / 6 for key in ("dispel", "spell_save"))


def injuries(battle: Battle, caster: Model, spell: Spell, victim: Model) -> Injuries:
    """To one that it works on in full, once it is cast."""
    struck = victim_of(battle, victim, UNDER_A_SPELL, None)
    if spell.hits:
        attack = attack_on(battle, caster, spell, victim)
        odds = mixed(_landed(spell.hits, attack), struck)
    elif spell.inflicts == "stunning":
        odds = Injuries(stunned=1.0) if can_be_stunned(victim) else Injuries(knocked_down=1.0)
    elif spell.inflicts == "a wound":
        odds = of_wounds(1, struck)
    elif spell.inflicts == "an injury":  # As if it had no Wound to spare.
        odds = of_wounds(1, struck._replace(wounds=0))
    else:
        odds = Injuries()
    return odds.times(chance_to_work(battle, spell, victim))


def splash_injuries(battle: Battle, spell: Spell, victim: Model) -> Injuries:
    struck = victim_of(battle, victim, UNDER_A_SPELL, None)
    return mixed({(splash_of(spell),): _unguarded(spell, victim)}, struck)


def _landed(hits: str, attack: Attack) -> dict[tuple[Hit, ...], float]:
    """The chance that each number of hits lands, out of a number such as D6+2."""
    each = max(0, NO_ROLL - attack.need) / 6
    numbers: dict[int, float] = defaultdict(float)
    for rolled, chance in formula(hits).odds().items():
        dice = int(rolled)
        for n in range(dice + 1):
            numbers[n] += chance * binomial(n, dice, each)
    return {(attack.hit,) * n: chance for n, chance in numbers.items() if chance}
