"""Exact chances of each injury, from the very rolls and hooks that play uses."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from sim.engine.battle import Battle
from sim.engine.dice import Roll
from sim.engine.parts import Model
from sim.systems.mordheim.abilities import Situation
from sim.systems.mordheim.blows import Parry, attacks_in, bout_of, parry_now
from sim.systems.mordheim.checks import stat
from sim.systems.mordheim.every_face import chances_of
from sim.systems.mordheim.harm import luck_of
from sim.systems.mordheim.hitting import Attack, roll_to_hit
from sim.systems.mordheim.specials import When
from sim.systems.mordheim.warriors import Mark, Warrior, warrior
from sim.systems.mordheim.wounding import (
    Defence,
    Hit,
    Luck,
    Outcome,
    Wound,
    Wounding,
    defence_of,
    injury,
)

D6 = range(1, 7)
Hits = tuple[Hit, ...]


class Injuries(NamedTuple):
    """The chance of each outcome that does any harm."""

    wounded: float = 0.0
    knocked_down: float = 0.0
    stunned: float = 0.0
    out: float = 0.0

    @property
    def felled(self) -> float:
        return self.knocked_down + self.stunned + self.out

    @property
    def hurt(self) -> float:
        return self.wounded + self.felled

    def times(self, chance: float) -> "Injuries":
        return Injuries(*(chance * each for each in self))


class Victim(NamedTuple):
    defence: Defence
    toughness: int
    wounds: int
    fallen: bool = False
    """Knocked down in close combat, so that any wound puts it out of action."""
    luck: Luck = Luck()


def victim_of(battle: Battle, model: Model, when: Situation, attacker: Model | None) -> Victim:
    return Victim(
        defence_of(warrior(model), when, warrior(attacker) if attacker else None),
        stat(battle, model, "t", when),
        model.wounds,
        When.MELEE in when and model.has(Mark.KNOCKED_DOWN),
        luck_of(battle, model, attacker),
    )


def printed_victim(
    profile: Warrior, wounds: int, when: Situation, attacker: Warrior | None, fallen: bool = False
) -> Victim:
    """On no table, and with no luck left."""
    return Victim(defence_of(profile, when, attacker), profile.stat("t", when), wounds, fallen)


def in_melee(battle: Battle, attacker: Model, target: Model, charging: bool = False) -> Injuries:
    """Of all of one model's attacks. With `charging`, of those that follow a charge."""
    if attacker.has(Mark.STUPID):
        return Injuries()
    if target.has(Mark.STUNNED):
        return Injuries(out=1.0)
    bout = bout_of(battle, attacker, target, charging)
    victim = victim_of(battle, target, bout.theirs, attacker)
    return of_attacks(attacks_in(bout), victim, parry_now(battle, bout, target))


@lru_cache(maxsize=1024)
def faces_of(attack: Attack) -> dict[int, float]:
    """The chance of each face that a die to hit ends on."""

    async def roll() -> int:
        return (await roll_to_hit(attack, 1))[0]

    return chances_of(roll)


@lru_cache(maxsize=8192)
def of_attacks(attacks: tuple[Attack, ...], victim: Victim, parry: Parry) -> Injuries:
    landed: dict[Hits, float] = defaultdict(float)
    for (hits, best_die, best_hit), chance in _rolls_to_hit(attacks, parry).items():
        # A parry must beat the best die, so each try fails as often as a D6 shows no more.
        stands = (best_die / 6) ** parry.tries_at(hits[best_hit]) if best_die else 1.0
        landed[hits] += chance * stands
        if stands < 1:
            landed[hits[:best_hit] + hits[best_hit + 1 :]] += chance * (1 - stands)
    return mixed(landed, victim)


def _rolls_to_hit(attacks: tuple[Attack, ...], parry: Parry) -> dict[tuple[Hits, int, int], float]:
    """The chance of each way that the dice can fall.

    A way is the hits, the highest die that could be parried or 0, and the place of that die's hit.
    """
    rolls: dict[tuple[Hits, int, int], float] = {((), 0, 0): 1.0}
    for attack in attacks:
        parriable = parry.tries and not attack.unparried
        after: dict[tuple[Hits, int, int], float] = defaultdict(float)
        for die, face in faces_of(attack).items():
            hit = attack.scoring(die)
            for (hits, best_die, best_hit), chance in rolls.items():
                if die < attack.need:
                    after[hits, best_die, best_hit] += chance * face
                    continue
                more = _with(hits, hit)
                if parriable and die > best_die:
                    after[more, die, more.index(hit)] += chance * face
                elif best_die:
                    after[more, best_die, more.index(hits[best_hit])] += chance * face
                else:
                    after[more, 0, 0] += chance * face
        rolls = after
    return rolls


def _with(hits: Hits, hit: Hit) -> Hits:
    """Hits that are alike are rolled together, so they keep together here."""
    at = hits.index(hit) if hit in hits else len(hits)
    return (*hits[:at], hit, *hits[at:])


@lru_cache(maxsize=4096)
def of_shots(attack: Attack, shots: int, victim: Victim) -> Injuries:
    return of_attacks((attack,) * shots, victim, Parry())


def mixed(landed: Mapping[Hits, float], victim: Victim) -> Injuries:
    """Given the chance of each set of hits."""
    rows = [of_hits(hits, victim).times(chance) for hits, chance in landed.items()]
    return Injuries(*map(sum, zip(*rows, strict=True)))


@lru_cache(maxsize=8192)
def of_hits(hits: Hits, victim: Victim) -> Injuries:
    chances: dict[Outcome, float] = defaultdict(float)
    for (_, _, worst), chance in _after(hits, victim).items():
        finished = victim.fallen and worst != Outcome.UNHURT
        chances[Outcome.OUT if finished else worst] += chance
    return _after_stun_saves(chances, victim.defence)


def of_wounds(wounds: int, victim: Victim) -> Injuries:
    """Of wounds that need no hit, and allow no save."""
    spare = max(0, victim.wounds - 1)
    chances = _outcomes(Hit(0), Wound(wounds), spare, victim.defence)
    return _after_stun_saves(chances, victim.defence)


def _after_stun_saves(chances: Mapping[Outcome, float], defence: Defence) -> Injuries:
    stunned = chances.get(Outcome.STUNNED, 0.0)
    saved = stunned * _stays_awake(defence)
    return Injuries(
        wounded=chances.get(Outcome.WOUNDED, 0.0),
        knocked_down=chances.get(Outcome.KNOCKED_DOWN, 0.0) + saved,
        stunned=stunned - saved,
        out=chances.get(Outcome.OUT, 0.0),
    )


@lru_cache(maxsize=256)
def _stays_awake(defence: Defence) -> float:
    return chances_of(Wounding(defence, 0, Luck()).stays_awake).get(True, 0.0)


@lru_cache(maxsize=8192)
def _after(hits: Hits, victim: Victim) -> dict[tuple[Luck, int, Outcome], float]:
    """The chance of each state: the luck left, the Wounds to spare, and the worst outcome."""
    if not hits:
        return {(victim.luck, max(0, victim.wounds - 1), Outcome.UNHURT): 1.0}
    hit = hits[-1]
    defence = victim.defence
    states: dict[tuple[Luck, int, Outcome], float] = defaultdict(float)
    for (luck, spare, worst), chance in _after(hits[:-1], victim).items():
        for (wound, luck_left), share in _woundings(hit, defence, victim.toughness, luck).items():
            still_spare = max(0, spare - wound.unsaved)
            for outcome, odds in _outcomes(hit, wound, spare, defence).items():
                states[luck_left, still_spare, max(worst, outcome)] += chance * share * odds
    return states


@lru_cache(maxsize=4096)
def _woundings(
    hit: Hit, defence: Defence, toughness: int, luck: Luck
) -> dict[tuple[Wound, Luck], float]:
    """The ways that one hit can go."""

    async def avoid() -> tuple[bool, Luck]:
        wounding = Wounding(defence, toughness, luck)
        return await wounding.avoids(), wounding.luck

    ways: dict[tuple[Wound, Luck], float] = defaultdict(float)
    for (avoided, left), chance in chances_of(avoid).items():
        rolled = {(Wound(), left): 1.0} if avoided else _wounds(hit, defence, toughness, left)
        for way, share in rolled.items():
            ways[way] += chance * share
    return ways


def _wounds(
    hit: Hit, defence: Defence, toughness: int, luck: Luck
) -> dict[tuple[Wound, Luck], float]:
    async def roll() -> tuple[Wound, Luck]:
        wounding = Wounding(defence, toughness, luck)
        wound = await wounding.wound(hit, await Roll("to wound"))
        return wound._replace(saved=False), wounding.luck

    return chances_of(roll)


@lru_cache(maxsize=4096)
def _outcomes(hit: Hit, wound: Wound, spare: int, defence: Defence) -> dict[Outcome, float]:
    """The worst injury from some unsaved wounds."""
    worst = {Outcome.WOUNDED if wound.unsaved else Outcome.UNHURT: 1.0}
    bonus = wound.injury_bonus + hit.injury
    for _ in range(wound.unsaved - spare):
        after: dict[Outcome, float] = defaultdict(float)
        for so_far, chance in worst.items():
            for die in D6:
                after[max(so_far, injury(die + bonus, hit, defence))] += chance / 6
        worst = after
    return worst
