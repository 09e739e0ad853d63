"""From hits to casualties: the rolls to wound and to save, and taking models off the back."""

from collections.abc import Sequence
from typing import NamedTuple

from sim.engine.amounts import formula
from sim.engine.battle import Battle
from sim.engine.dice import Handful, Roll
from sim.engine.events import Blow, Cue, Headline
from sim.engine.hooks import Modifier
from sim.engine.parts import CASUALTY, Model, Part
from sim.engine.words import count
from sim.systems.regiments.charts import IMPOSSIBLE
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.fights import Fights
from sim.systems.regiments.hits import (
    Defence,
    Hit,
    Reroll,
    Wounds,
    armour_reasons,
    as_it_lands,
    saves,
    to_wound,
    with_poison,
)
from sim.systems.regiments.hooks import LostModels, Resistance
from sim.systems.regiments.options import edition
from sim.systems.regiments.row_effects import NO_SAVE
from sim.systems.regiments.troops import troop_of
from sim.systems.regiments.units import (
    BADGES,
    CHARM_SPENT,
    DAMAGED,
    SAPPED,
    Mark,
    Regiment,
    dressed,
    models_of,
    regiment,
)

SCREEN = 5
"""So many rank and file keep shots off the characters among them."""


def resistance(battle: Battle, unit: Regiment) -> Modifier:
    own = Modifier("Magic Resistance", max(troop.magic_resistance for troop in unit.active))
    return max([own, *battle.gather(Resistance(unit))], key=lambda modifier: modifier.value)


def toughness(rules: Edition, unit: Regiment, model: Model, melee: bool = True) -> int:
    troop = troop_of(model)
    printed = troop.machine.t if troop.machine and not melee else troop.stats.t
    changed = printed - model.count(SAPPED) + unit.effects(rules, troop).toughness
    return max(1, min(10, changed))


def defence(rules: Edition, unit: Regiment, victim: Model, melee: bool = False) -> Defence:
    troop = troop_of(victim)
    ward = min(troop.ward, unit.effects(rules, troop).ward)
    tough = toughness(rules, unit, victim, melee)
    return Defence(troop, tough, ward, unit.conditions(rules), unit.shared)


def warded(battle: Battle, unit: Regiment, victim: Model, hit: Hit) -> tuple[Defence, list[str]]:
    """A victim's defence against one kind of hit, and the rules that better it."""
    plain = defence(edition(battle), unit, victim, hit.melee)
    if not hit.spell or not edition(battle).resistance_is_ward:
        return plain, []
    shield = resistance(battle, unit)
    return plain._replace(ward=plain.ward - shield.value), [shield.rule]


def victims(battle: Battle, unit: Regiment) -> list[Model]:
    """In the order that they fall: the wounded, from the back, the champion, and characters.

    One who is in a challenge comes last of all.
    """
    from_the_back = models_of(battle, unit)[::-1]
    if not unit.notables and unit.troop.stats.w == 1:
        return from_the_back
    precedence = {troop.model: 2 if troop.character else 1 for troop in unit.notables}
    precedence[unit.duellist] = 3
    return sorted(from_the_back, key=lambda model: (precedence.get(model.id, 0), model.wounds))


def exposed(battle: Battle, unit: Regiment, melee: bool) -> list[Model]:
    """Those on whom hits at a unit fall. What is left over does not reach its characters."""
    order = victims(battle, unit)
    if melee and unit.duellist and unit.size > 1:
        order.pop()
    return [model for model in order if not troop_of(model).character] or order[:1]


def wounds_left(model: Model, melee: bool) -> int:
    machine = troop_of(model).machine
    return machine.w - model.count(DAMAGED) if machine and not melee else model.wounds


async def successes(label: str, dice: int, need: int, side: int | None, *reasons: str) -> int:
    rolled = await Handful(label, dice, side=side, need=need, reasons=reasons)
    return sum(die >= need for die in rolled)


async def after_rerolls(dice: Sequence[int], need: int, reroll: Reroll, side: int) -> list[int]:
    dice = list(dice)
    places = [n for n, die in enumerate(dice) if reroll.takes(die, need)]
    if places:
        fresh = await Handful(
            reroll.label, len(places), side=side, need=need, reasons=[reroll.rule]
        )
        for n, die in zip(places, fresh, strict=True):
            dice[n] = die
    return dice


async def unsaved(
    battle: Battle, unit: Regiment, victim: Model, wounds: Wounds, hit: Hit
) -> tuple[int, int]:
    """Roll every save. Gives the wounds that get through, and those that score in a combat."""
    rules = edition(battle)
    guard, cited = warded(battle, unit, victim, hit)
    effects = guard.effects(rules, hit)
    needs = dict(saves(rules, guard, hit))

    async def failures(label: str, dice: int, need: int, *reasons: str) -> int:
        if not dice or need >= NO_SAVE:
            return dice
        rolled = await Handful(label, dice, side=unit.side, need=need, reasons=reasons, rules=cited)
        return sum(die < need for die in rolled)

    # Armour
    armour = needs.get("armour", NO_SAVE)
    reasons = armour_reasons(rules, guard, hit) if wounds.total else []
    pierced = armour == NO_SAVE and guard.troop.save < NO_SAVE and not hit.ignores_armour
    if wounds.total and pierced:
        battle.explain(f"No armour save is left: {', '.join(reasons)}.")
    with_bane = wounds.sixes if hit.armour_bane else 0
    left = await failures("armour save", wounds.total - with_bane, armour, *reasons)
    if with_bane:
        worse = dict(saves(rules, guard, hit.on_a_six(guard.troop))).get("armour", NO_SAVE)
        if armour < NO_SAVE and worse == NO_SAVE:
            wounded = count(with_bane, "wound")
            battle.explain(f"Armour Bane leaves no save against {wounded} on a 6.")
        bane = f"−{hit.armour_bane} for a 6 to wound"
        left += await failures("armour save, Armour Bane", with_bane, worse, *reasons, bane)

    # Wards
    ward = needs.get("ward", NO_SAVE)
    charmed = left and effects.one_ward < ward and _spends_charm(battle, victim)
    if charmed and not await failures("ward save", 1, effects.one_ward, effects.source("one_ward")):
        left -= 1
    is_parry = ward < min(guard.ward, effects.ward)
    ward_reasons = ["a parry, with a shield"] if is_parry else []
    left = await failures("ward save", left, ward, *ward_reasons)

    # Regeneration
    through = await failures("Regeneration save", left, needs.get("Regeneration", NO_SAVE))
    scoring = left if rules.regeneration_stacks else through
    if hit.melee and scoring > through:
        battle.explain("Wounds that Regeneration saves still count in the combat result.")
    return through, scoring


def _spends_charm(battle: Battle, victim: Model) -> bool:
    model = battle.models[victim.id]
    if model.has(CHARM_SPENT):
        return False
    battle.note(f"{model.name} calls on a charm.", model.marked(CHARM_SPENT))
    return True


async def roll_to_wound(
    battle: Battle, guard: Defence, hits: int, hit: Hit, poisoned: int, side: int
) -> Wounds:
    """`poisoned` of the hits were natural 6s with poison."""
    rules = edition(battle)
    need = to_wound(rules, hit.strength, guard.toughness)
    basis = f"Strength {hit.strength} against Toughness {guard.toughness}"
    batches = [("to wound", hits - poisoned, need, [basis])]
    wounds = 0
    if not rules.poison_wounds:
        batches.append(("to wound, poisoned", poisoned, with_poison(need), [basis, "+2 poison"]))
    elif poisoned and hit.strength:
        wounds = poisoned
        battle.explain(f"Poison: each 6 to hit wounds with no roll, which makes {wounds}.")
    if need == IMPOSSIBLE:
        if hits and not hit.strength and guard.effects(rules, hit).ethereal:
            battle.explain("Only magical hits wound the Ethereal.")
        elif hits:
            battle.explain(f"Strength {hit.strength} cannot wound Toughness {guard.toughness}.")
        return Wounds(wounds)
    sixes = 0
    for label, dice, least, reasons in batches:
        first = await Handful(label, dice, side=side, need=least, reasons=reasons)
        rolled = await after_rerolls(first, least, hit.reroll, side)
        wounds += sum(die >= least for die in rolled)
        sixes += rolled.count(6)
    return Wounds(wounds, sixes)


class Damage(NamedTuple):
    """What some hits have come to."""

    lost: list[str]
    """A model's id for each Wound that it loses."""
    regenerated: int
    """Wounds that Regeneration saved, which score all the same."""
    surplus: int
    """Wounds beyond those that their victims had."""

    @property
    def scoring(self) -> int:
        return len(self.lost) + self.regenerated


async def roll_damage(
    battle: Battle, unit: Regiment, models: Sequence[Model], hits: int, hit: Hit, poisoned: int = 0
) -> Damage:
    """Roll hits through to Wounds, which fall on these models in turn."""
    victim = models[0]
    attackers = 1 - unit.side
    guard, _ = warded(battle, unit, victim, hit)
    hit = as_it_lands(edition(battle), hit, guard)
    wounds = await roll_to_wound(battle, guard, hits, hit, poisoned, attackers)
    costs: list[int] = []
    if wounds.sixes and hit.slays(guard.troop):
        battle.explain("A 6 to wound slays outright, unless a ward saves it.")
        killing_blows = Wounds(wounds.sixes)
        slain, _ = await unsaved(battle, unit, victim, killing_blows, hit.on_a_six(guard.troop))
        costs += [guard.troop.stats.w] * slain
        wounds = Wounds(wounds.total - wounds.sixes)
    through, scoring = await unsaved(battle, unit, victim, wounds, hit)
    for _ in range(through):
        cost = await roll_amount(hit.multiple_wounds or "1", "Multiple Wounds", attackers)
        costs.append(2 * cost if hit.doubled else cost)
    if through and hit.doubled:
        battle.explain("Flames cost the Flammable twice the Wounds.")
    lost = _allocated(costs, models, hit.melee)
    return Damage(lost, scoring - through, sum(costs) - len(lost))


def _allocated(costs: Sequence[int], models: Sequence[Model], melee: bool) -> list[str]:
    """A model's id for each Wound lost. One wound never spills from a model onto the next."""
    left = {model.id: wounds_left(model, melee) for model in models}
    lost: list[str] = []
    for cost in costs:
        if id := next((id for id in left if left[id]), None):
            taken = min(cost, left[id])
            lost += [id] * taken
            left[id] -= taken
    return lost


async def roll_amount(amount: str, label: str, side: int | None, reason: str = "") -> int:
    dice = formula(amount)
    if not dice.count:
        return int(dice.plus)
    reasons = [reason or amount]
    return await Roll(label, dice.count, dice.sides, side=side, reasons=reasons) + int(dice.plus)


async def batter(
    battle: Battle,
    unit: Regiment,
    hits: int,
    hit: Hit,
    text: str,
    *,
    model: str | None = None,
    source: str | None = None,
    rules: Sequence[str] = (),
    cues: Sequence[Cue] = (),
    headline: Headline | None = None,
) -> int:
    """Hits that need no roll, on a unit or on one model in it. Gives the wounds that score."""
    struck = [battle.models[model]] if model else exposed(battle, unit, hit.melee)
    damage = await roll_damage(battle, unit, struck, hits, hit)
    await suffer(
        battle,
        unit,
        damage.lost,
        f"{text}: {count(hits, 'hit')}",
        source=source,
        melee=hit.melee,
        rules=rules,
        cues=cues,
        headline=headline,
    )
    return damage.scoring


async def suffer(
    battle: Battle,
    unit: Regiment,
    wounds: int | Sequence[str],
    text: str,
    *,
    source: str | None = None,
    melee: bool = False,
    slays: bool = False,
    saps: bool = False,
    crew: bool = False,
    rules: Sequence[str] = (),
    cues: Sequence[Cue] = (),
    headline: Headline | None = None,
) -> None:
    """Take unsaved wounds: so many off the back, or one from each model named.

    With `slays` each kills outright, and with `saps` each costs a point of Toughness too.
    Out of combat they fall on a war machine itself, unless they are for its `crew`.
    """
    if isinstance(wounds, int):
        every_wound = [model.id for model in victims(battle, unit) for _ in range(model.wounds)]
        wounds = every_wound[:wounds]
    hurt: dict[str, Model] = {}
    for id in wounds:
        hurt[id] = _wounded(hurt.get(id) or battle.models[id], slays, saps, melee or crew)
    slain = [model for model in hurt.values() if not model.wounds]
    if slain and unit.opening_strength[0] != phase_of(battle):
        unit = unit.but(opening_strength=(phase_of(battle), unit.strength))
    after = _after_casualties(battle, unit, slain, melee)

    outcome = _outcome_words(len(wounds), len(slain), slays)
    text += f", {outcome}."
    parts: list[Part] = [_as_casualty(model) for model in slain]
    if not after.members:
        parts += after, battle.state(Fights).left_by(unit.id)
        text += f" {unit.does('are destroyed')}."
    elif hurt:
        parts += dressed(battle, after, list(hurt.values()))
        text += "".join(f" {troop.name} falls." for troop in map(troop_of, slain) if troop.notable)

    attacker = battle.models[source] if source else None
    kind = "shot" if attacker else "harm"
    if melee:
        kind = "strike"
    struck = wounds[0] if wounds and not melee else unit.ensign
    battle.record(
        kind,
        text,
        *parts,
        side=attacker.side if attacker else unit.side,
        rules=rules,
        cues=[*cues, Blow(source, struck, outcome, kind == "shot", bool(hurt))],
        headline=headline,
        key=not after.members,
    )
    if slain:
        await battle.fire(LostModels(unit, (attacker.unit or attacker.id) if attacker else None))


def _wounded(model: Model, slays: bool, saps: bool, on_the_crew: bool) -> Model:
    """A model after one unsaved wound."""
    troop = troop_of(model)
    if saps:
        model = model.marked(SAPPED, model.count(SAPPED) + 1)
    if slays or model.count(SAPPED) >= troop.stats.t:
        return model.but(wounds=0)
    if troop.machine and not on_the_crew:
        model = model.marked(DAMAGED, model.count(DAMAGED) + 1)
        return model if wounds_left(model, melee=False) > 0 else model.but(wounds=0)
    return model.but(wounds=max(0, model.wounds - 1))


def _after_casualties(
    battle: Battle, unit: Regiment, slain: Sequence[Model], melee: bool
) -> Regiment:
    after = unit.less(model.id for model in slain)
    if melee:
        after = after.but(losses=("", 0))  # Losses in combat bring a Break test, never Panic.
        only_characters_left = after.troop is not unit.troop
        if not after.members or only_characters_left:
            after = after.marked(Mark.STANDARD_LOST)
    elif slain and unit.losses[0] != phase_of(battle):
        after = after.but(losses=(phase_of(battle), unit.size))
    return after


def _outcome_words(wounds: int, slain: int, outright: bool) -> str:
    if not wounds:
        return "no harm"
    if not slain:
        return count(wounds, "wound")
    if wounds > slain and not outright:
        return f"{count(wounds, 'wound')}, {slain} slain"
    return f"{slain} slain"


def _as_casualty(model: Model) -> Model:
    return model.without(*BADGES).but(where=CASUALTY)


async def destroy(
    battle: Battle, unit: Regiment, text: str, caught: bool = False, cues: Sequence[Cue] = ()
) -> None:
    """Remove a whole unit, run down or driven from the field. Panic is measured from `unit`."""
    gone = [_as_casualty(model) for model in models_of(battle, unit)]
    after = regiment(battle, unit.id).but(members=(), heroes=())
    if caught:
        after = after.marked(Mark.STANDARD_LOST)
    fights = battle.state(Fights).left_by(unit.id)
    battle.record("destroyed", text, after, *gone, fights, side=unit.side, cues=cues, key=True)
    await battle.fire(LostModels(unit))


def phase_of(battle: Battle) -> str:
    """A name for this phase of this turn, for the rules that apply once a phase."""
    return f"{battle.clock.turn} {battle.clock.phase}"
