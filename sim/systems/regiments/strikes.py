"""Who strikes in a combat, in what order, and with what chances."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from sim.engine.hooks import Modifier, Tally
from sim.engine.words import signed
from sim.geometry.blocks import Face
from sim.systems.regiments.arms import Arms, arms_of, hit_of
from sim.systems.regiments.buildings import ASSAULT_PARTY
from sim.systems.regiments.combatants import Combatant, Contact, Formation
from sim.systems.regiments.fights import CONTACT, is_flank
from sim.systems.regiments.hits import Attack, Reroll, to_hit
from sim.systems.regiments.troops import Troop, TroopType
from sim.systems.regiments.units import Mark, Regiment

Role = Literal["touching", "reaching", "supporting"]
FightingModels = Mapping[str, tuple[Contact, Role]]
"""The members that may strike, each with its enemy."""


# Where in the order of Initiative the hits that need no roll come.
IMPACT = 99
STOMPS = -1
AFTER_STOMPS = -2
_FIXED = {"impact hits": IMPACT, "stomps": STOMPS, "last hits": AFTER_STOMPS}

# The Old World, "Combat": the most that a charge adds to Initiative.
MOST_FOR_A_FRONTAL_CHARGE = 3
MOST_FOR_A_FLANK_OR_REAR_CHARGE = 4

MONSTROUS_SUPPORTING_ATTACKS = 3


class Wave(NamedTuple):
    """One kind of attack in a unit: its rank and file's, a character's, or their mounts'."""

    arms: Arms
    initiative: int


def waves(fighter: Combatant) -> Iterator[Wave]:
    formation = fighter.formation
    when = formation.conditions
    if fighter.braced:
        when |= {"charged in front"}
    shared = formation.unit.shared
    for troop in formation.unit.active:
        for arms in arms_of(formation.rules, troop, when, shared):
            if arms.attacks:
                yield Wave(arms, initiative(fighter, arms))


def initiative(fighter: Combatant, arms: Arms) -> int:
    if arms.automatic:
        return _FIXED[arms.mode]
    effects = arms.effects
    value = arms.profile.i
    if effects.strikes_first != effects.strikes_last:  # The two cancel out.
        value = arms.rules.strikes_first_at if effects.strikes_first else arms.rules.strikes_last_at
        if not 1 <= value <= 10:
            return value
    value += effects.initiative + _charge_bonus(fighter) + fighter.initiative
    return max(1, min(10, value))


def _charge_bonus(fighter: Combatant) -> int:
    """What a charge adds to Initiative."""
    if not fighter.formation.rules.charge_initiative or not fighter.unit.has(Mark.CHARGED):
        return 0
    full_inches = fighter.unit.count(Mark.CHARGED) - 1
    if any(contact.theirs != Face.FRONT for contact in fighter.contacts):
        return min(full_inches, MOST_FOR_A_FLANK_OR_REAR_CHARGE)
    return min(full_inches, MOST_FOR_A_FRONTAL_CHARGE)


def order_words(fighter: Combatant, wave: Wave, changes: Tally) -> str:
    """When a wave strikes, and why then. `changes` are those that rules make to Initiative."""
    effects = wave.arms.effects
    if wave.arms.automatic:
        return "before any blows" if wave.initiative == IMPACT else "after all blows"
    causes = []
    if effects.strikes_first != effects.strikes_last:
        causes.append(effects.source("strikes_first") or effects.source("strikes_last"))
    if not 1 <= wave.initiative <= 10:
        return f"{'first' if wave.initiative else 'last'} ({causes[0]})"
    if effects.initiative:
        causes.append(f"{signed(effects.initiative)} for {effects.source('initiative')}")
    if bonus := _charge_bonus(fighter):
        causes.append(f"+{bonus} for the charge")
    causes += changes.reasons
    return f"at Initiative {wave.initiative}" + (f" ({', '.join(causes)})" if causes else "")


def supporting_ranks(formation: Formation) -> int:
    """How many ranks behind the first may strike."""
    rules = formation.rules
    unit = formation.unit
    main_attack = arms_of(rules, unit.troop, formation.conditions, unit.shared)[0]
    ranks = 1 if main_attack.effects.extra_rank else 0
    if rules.whole_rank_fights:
        two_deep = unit.troop.on_foot and not unit.skirmishing and not unit.has(Mark.CHARGED)
        return ranks + 1 if two_deep else ranks
    horde = unit.abreast >= 2 * rules.ranks[unit.troop.arm].width
    return ranks + (2 if horde else 1)


_INWARDS = {Face.FRONT: (1, 0), Face.REAR: (-1, 0), Face.LEFT: (0, 1), Face.RIGHT: (0, -1)}
"""From each side of a unit, the step in ranks and files to the model that stands next within."""


def _line(unit: Regiment, contact: Contact) -> Iterator[tuple[float, int]]:
    """Those on the side that is fought: how far along it each is from the enemy, and its number."""
    base = unit.troop.base
    on_a_flank = is_flank(contact.face)
    half = (base.depth if on_a_flank else base.width) / 2
    for (rank, file), n in unit.slots.items():
        match contact.face:
            case Face.FRONT:
                outermost = rank == 0
            case Face.REAR:
                outermost = (rank + 1, file) not in unit.slots
            case Face.LEFT:
                outermost = file == 0
            case Face.RIGHT:
                outermost = file == unit.abreast - 1
        if outermost:
            right, ahead = unit.spots[n]
            along = ahead if on_a_flank else right
            yield max(contact.low - along - half, along - half - contact.high, 0), n


@lru_cache(maxsize=4096)
def fighting_models(formation: Formation, met: tuple[Contact, ...]) -> FightingModels:
    """A model that could fight two enemies takes the nearer role, and then the first contact."""
    unit = formation.unit
    found: dict[int, tuple[Contact, Role]] = {}
    lines = [(contact, list(_line(unit, contact))) for contact in met if not contact.assault]
    for contact, line in lines:
        nearest = min((gap for gap, _ in line), default=0)  # The ranks close up as they thin.
        for gap, n in line:
            if gap <= nearest + CONTACT:
                found.setdefault(n, (contact, "touching"))
    if formation.rules.whole_rank_fights:
        for contact, line in lines:
            for gap, n in line:
                if gap <= unit.troop.stats.m:
                    found.setdefault(n, (contact, "reaching"))
    for contact, line in lines:
        if contact.face == Face.FRONT or formation.effects.supports_all_round:
            fighting = [n for _, n in line if n in found and found[n][0] == contact]
            for n in _supporters(formation, contact.face, fighting):
                found.setdefault(n, (contact, "supporting"))
    for contact in met:
        if contact.assault:
            free = [n for n in range(unit.size) if n not in found]
            free.sort(key=lambda n: not unit.troop_of(unit.members[n]).notable)
            found |= dict.fromkeys(free[:ASSAULT_PARTY], (contact, "touching"))
    return {unit.members[n]: post for n, post in found.items()}


def _supporters(formation: Formation, face: Face, fighting: Sequence[int]) -> Iterator[int]:
    """The numbers of those who stand behind these members, and near enough to strike."""
    unit = formation.unit
    rank_step, file_step = _INWARDS[face]
    slots = [unit.slot(n) for n in fighting]
    for depth in range(1, supporting_ranks(formation) + 1):
        for rank, file in slots:
            behind = unit.slots.get((rank + depth * rank_step, file + depth * file_step))
            if behind is not None:
                yield behind


@lru_cache(maxsize=4096)
def _standing(began: Formation, now: Formation, met: tuple[Contact, ...]) -> FightingModels:
    """Who can still strike. Without stepping up, each casualty costs a place in the line."""
    if began.rules.step_up:
        return fighting_models(now, met)
    at_first = fighting_models(began, met)
    alive = {id: post for id, post in at_first.items() if id in now.unit.members}
    casualties = began.unit.size - now.unit.size
    taken_from_the_back = casualties - (len(at_first) - len(alive))
    ordinary = [id for id in alive if not began.unit.troop_of(id).notable]
    replaced = ordinary[:taken_from_the_back]
    return {id: post for id, post in alive.items() if id not in replaced}


def _most_attacks(arms: Arms, role: Role) -> int:
    """How many of these attacks a model makes from its place."""
    if role == "touching":
        return arms.attacks
    if arms.automatic or (arms.weapon and arms.weapon.one_attack):
        return 0
    if role == "reaching":
        return 1
    if arms.part != "rider":
        return 0
    monstrous = arms.troop.arm in (TroopType.MONSTROUS_INFANTRY, TroopType.MONSTROUS_CAVALRY)
    return MONSTROUS_SUPPORTING_ATTACKS if monstrous else 1


@lru_cache(maxsize=16384)
def strikers(
    began: Formation, now: Formation, met: tuple[Contact, ...], arms: Arms
) -> tuple[tuple[str, ...], ...]:
    """For each contact, the models that make these attacks there: one entry for each attack.

    One who is in a challenge makes only his Impact Hits here.
    """
    unit = began.unit
    troop = arms.troop
    attacks = arms.attacks
    if troop.war_machine and now.casualties:  # Each Wound that its crew has lost costs an attack.
        attacks -= troop.stats.w - now.wounds
    found: dict[Contact, list[str]] = {contact: [] for contact in met}
    for id, (contact, role) in _standing(began, now, met).items():
        if not unit.troop_of(id).same_entry(troop) or id in unit.retired:
            continue
        barred = contact.assault if arms.mode == "impact hits" else id == unit.duellist
        if not barred:
            found[contact] += [id] * min(attacks, _most_attacks(arms, role))
    return tuple(map(tuple, found.values()))


def can_strike(arms: Arms, foe: Regiment, victim: Troop) -> bool:
    """Whether these attacks can be made on a member of an enemy unit."""
    if arms.mode != "stomps":
        return True
    small = victim.on_foot or victim.arm == TroopType.WAR_BEAST
    if arms.rules.stomps_only_the_small and not small:
        return False
    return not foe.effects(arms.rules).unstompable


def blows(fighter: Combatant, arms: Arms, frontal: bool, foe: Troop, afraid: bool) -> Attack:
    """What each of these attacks needs against one kind of foe, and what it does."""
    formation = fighter.formation
    ranks = 0
    if arms.effects.piercing_by_ranks and not fighter.disrupted_by:
        ranks = formation.rank_bonus
    hatred = fighter.hatred if "first round" in formation.conditions else ()
    return _blows(arms, foe, frontal, afraid, fighter.to_hit, hatred, ranks)


@lru_cache(maxsize=8192)
def _blows(
    arms: Arms,
    foe: Troop,
    frontal: bool,
    afraid: bool,
    modifiers: tuple[Modifier, ...],
    hatred: tuple[str, ...],
    ranks: int,
) -> Attack:
    hit = hit_of(arms, foe, frontal, ranks)
    if arms.automatic:
        return Attack(0, hit, Tally(), automatic=arms.automatic)
    rules = arms.rules
    effects = arms.against(foe)
    weapon_skill = arms.profile.ws
    tally = Tally(modifiers)
    if effects.to_hit:
        tally += [Modifier(effects.source("to_hit"), effects.to_hit)]
    if afraid and rules.fear_by_strength:
        tally += [Modifier("Fear", -1)]
    elif afraid:
        weapon_skill = 1
    need = to_hit(rules, weapon_skill, foe.stats.ws) - tally.total
    need = max(2, min(6, need))  # A natural 1 always misses, and a 6 always hits.
    reroll = Reroll(effects.reroll_hits, effects.source("reroll_hits"))
    quicker = effects.strikes_first and not effects.strikes_last and arms.profile.i >= foe.stats.i
    if hatred:
        reroll = Reroll("failures", "Hatred")
    elif quicker and rules.striking_first_rerolls:
        reroll = Reroll("failures", "striking first")
    fear = " for Fear" if afraid and not rules.fear_by_strength else ""
    basis = f"WS {weapon_skill}{fear} against WS {foe.stats.ws}"
    return Attack(need, hit, tally, arms.poisoned, reroll, hatred, basis)
