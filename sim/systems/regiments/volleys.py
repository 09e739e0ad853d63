"""Shots that roll to hit: who fires them, what they need, and bolts that pierce ranks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sim.engine.battle import Battle
from sim.engine.hooks import Modifier
from sim.engine.words import count
from sim.geometry.plane import EPS, Floats
from sim.systems.regiments.aiming import Aim
from sim.systems.regiments.arms import hit_of, missile_arms
from sim.systems.regiments.attacks import attack, roll_to_hit
from sim.systems.regiments.buildings import SHOTS_A_FLOOR
from sim.systems.regiments.charts import IMPOSSIBLE_SHOT
from sim.systems.regiments.fights import is_flank
from sim.systems.regiments.harm import batter
from sim.systems.regiments.hills import RANKS_ON_A_HILL, mostly_on_a_hill
from sim.systems.regiments.hits import Attack, Hit, Reroll
from sim.systems.regiments.hooks import ToHit, Venom
from sim.systems.regiments.odds import (
    chance_of_attack,
    chance_to_hit,
    harm_of_hit,
    mixed,
    totals,
)
from sim.systems.regiments.options import edition
from sim.systems.regiments.sight import View, is_large_target
from sim.systems.regiments.troops import Troop
from sim.systems.regiments.units import Mark, Regiment, regiment

Shots = tuple[Sequence[str], Attack]
"""A model's id for each die, and what those dice need."""


@dataclass
class Volley(Aim):
    """It has shots for each kind of shooter, at short range and at long."""

    shots: Sequence[Shots]

    def odds(self, battle: Battle) -> Floats:
        rules = edition(battle)
        victim = self.defence(battle)
        venom = {id for id, _ in battle.gather(Venom(self.unit))}
        odds = np.ones(1)
        for models, each in self.shots:
            spread = chance_of_attack(rules, each, victim, models, venom).felled
            odds = np.convolve(odds, totals([len(models)], spread)[0])
        return odds

    def lines(self) -> list[str]:
        lines = []
        for models, each in self.shots:
            lines.append(f"{count(len(models), 'shot')}, hitting on {max(2, each.need)}+")
            lines += each.tally.reasons
        return lines

    async def fire(self, battle: Battle, deed: str) -> None:
        unit = self.unit
        for models, shots in self.shots:
            target = regiment(battle, self.target.id)
            troop = unit.troop_of(models[0])
            who = unit.does(deed) if troop is unit.troop else f"{troop.name} shoots at"
            if target.on_table:
                await attack(battle, unit, models, shots, target, f"{who} {target.name}")


@dataclass
class Bolt(Volley):
    """It hits one model a rank, or from a flank one a file, each with 1 less Strength."""

    @property
    def shot(self) -> Attack:
        return self.shots[0][1]

    @property
    def depth(self) -> int:
        """The most models that it can hit."""
        target = self.target
        if target.loose or target.building:
            return 1
        from_a_flank = is_flank(target.block.face_to(self.unit.block.centre))
        in_its_path = target.abreast if from_a_flank else target.ranks
        ordinary = max(1, target.size - len(target.heroes))
        return min(in_its_path, self.shot.hit.strength, ordinary)

    def _hit_in(self, rank: int) -> Hit:
        return self.shot.hit._replace(strength=self.shot.hit.strength - rank)

    def odds(self, battle: Battle) -> Floats:
        rules = edition(battle)
        victim = self.defence(battle)
        hits = chance_to_hit(self.shot.need) * self.shot.reroll.gain(max(2, min(6, self.shot.need)))
        stopped = [(np.ones(1), 1 - hits)]
        flying = np.ones(1)  # The odds of each number of Wounds so far, for a bolt that flies on.
        for rank in range(self.depth):
            each = np.array(harm_of_hit(rules, self._hit_in(rank), victim).felled)
            if rules.bolts_stop:
                kills = np.arange(len(each)) >= victim.troop.stats.w
                stopped.append((np.convolve(flying, each * ~kills), hits))
                each = each * kills
            flying = np.convolve(flying, each)
        return mixed([*stopped, (flying, hits)])

    async def fire(self, battle: Battle, deed: str) -> None:
        unit = self.unit
        hits = await roll_to_hit(battle, unit, *self.shots[0])
        text = f"{unit.does(deed)} {self.target.name}, and {'hits' if hits.total else 'misses'}."
        battle.record("shot", text, side=unit.side)
        if not hits.total:
            return
        for rank in range(self.depth):
            target = regiment(battle, self.target.id)
            if not target.on_table:
                return
            hit = self._hit_in(rank)
            text = f"The bolt strikes {target.name} at Strength {hit.strength}"
            await batter(battle, target, 1, hit, text, source=unit.ensign)
            if edition(battle).bolts_stop and regiment(battle, target.id).size == target.size:
                return


def shooters(
    battle: Battle,
    unit: Regiment,
    reacting: bool = False,
    on_a_hill: bool | None = None,
    more_ranks: int = 0,
) -> Iterator[int]:
    """The members that shoot, if they have range and sight. The hill may be only supposed."""
    rules = edition(battle)
    missile = unit.troop.missile
    unarmed = [hero.id for hero in unit.heroes if not hero.missile]
    armed = [n for n, id in enumerate(unit.members) if id not in unarmed]
    if unit.building:
        yield from armed[: SHOTS_A_FLOOR * unit.count(Mark.GARRISON)]
        return
    if on_a_hill is None:
        on_a_hill = mostly_on_a_hill(battle, unit)
    ranks = more_ranks + (RANKS_ON_A_HILL if on_a_hill else rules.shooting_ranks)
    volley = missile and missile.volley and not unit.has(Mark.MOVED) and not reacting
    all_shoot = unit.skirmishing and rules.skirmishers_see_all_round
    for n in armed:
        rank, file = divmod(n, unit.abreast)
        if all_shoot or rank < ranks or (volley and file % 2 == 0):
            yield n


def shot_at(
    battle: Battle,
    unit: Regiment,
    target: Regiment,
    cover: Modifier | None,
    reacting: bool = False,
    troop: Troop | None = None,
) -> Attack:
    """What a single shot needs at short range: one of the rank and file's, or this troop's."""
    rules = edition(battle)
    troop = troop or unit.troop
    assert troop.missile
    arms = missile_arms(rules, troop, troop.missile, unit.conditions(rules), unit.shared)
    effects = arms.against(target.troop)
    tally = battle.tally(ToHit(unit, melee=False))
    if cover and not effects.ignores_cover:
        tally += [cover]
    if effects.to_hit:
        tally += [Modifier(effects.source("to_hit"), effects.to_hit)]
    if reacting:
        tally += [Modifier("Stand & Shoot", -1)]
    elif unit.has(Mark.MOVED) and troop.missile.moving:
        tally += [Modifier("moved", troop.missile.moving)]
    if target.skirmishing and (target.troop.strength == 1 or rules.big_skirmishers_evade):
        tally += [Modifier("skirmishers", -1)]
    reroll = Reroll(effects.reroll_hits, effects.source("reroll_hits"))
    if reroll.which == "none" and target.effects(rules).draws_fire:
        reroll = Reroll("ones", target.effects(rules).source("draws_fire"))
    plain = 7 - troop.stats.bs
    basis = f"BS {troop.stats.bs} hits on {plain}+"
    hit = hit_of(arms, target.troop)
    return Attack(plain - tally.total, hit, tally, arms.poisoned, reroll, basis=basis)


def _harder(shot: Attack, cause: str) -> Attack:
    tally = shot.tally
    tally += [Modifier(cause, -1)]
    return shot._replace(need=shot.need + 1, tally=tally)


def _mean_hits(shots: Sequence[Shots]) -> float:
    return sum(len(models) * chance_to_hit(each.need) for models, each in shots)


def _able_to_shoot(
    battle: Battle, unit: Regiment, target: Regiment, view: View, reacting: bool
) -> dict[tuple[bool, Troop], list[str]]:
    """The members with range and sight, by whether they are at long range and by their profile."""
    rules = edition(battle)
    groups: dict[tuple[bool, Troop], list[str]] = {}
    more_ranks = 1 if is_large_target(rules, target) else 0
    for n in shooters(battle, unit, reacting, more_ranks=more_ranks):
        troop = unit.troop_of(unit.members[n])
        _, file = unit.slot(n)
        if not troop.stats.bs or not view.eyes[file]:
            continue
        if unit.building:
            far = unit.block.gap(target.block)
        else:
            far = target.block.distance(unit.block.place(*unit.spots[n])) - troop.base.depth / 2
        assert troop.missile
        if reacting or far <= troop.missile.range + EPS:
            beyond_half = far > troop.missile.range / 2 + EPS
            long = beyond_half and (rules.long_range_reactions or not reacting)
            groups.setdefault((long, troop), []).append(unit.members[n])
    return groups


def volley_at(
    battle: Battle, unit: Regiment, target: Regiment, view: View, reacting: bool
) -> Volley | None:
    """Weapons of Multiple Shots fire them all whenever that would hit more often."""
    groups = _able_to_shoot(battle, unit, target, view, reacting)
    single: list[Shots] = []
    multiple: list[Shots] = []
    for long, troop in sorted(groups, key=lambda group: group[0]):  # Short range first.
        models = groups[long, troop]
        shot = shot_at(battle, unit, target, view.cover, reacting, troop)
        if long:
            shot = _harder(shot, "long range")
        single.append((models, shot))
        assert troop.missile
        if troop.missile.shots > 1:
            multiple.append((models * troop.missile.shots, _harder(shot, "Multiple Shots")))
        else:
            multiple.append((models, shot))
    best = multiple if _mean_hits(multiple) > _mean_hits(single) + EPS else single
    shots = [(models, each) for models, each in best if each.need < IMPOSSIBLE_SHOT]
    if not shots:
        return None
    weapon = unit.troop.missile
    assert weapon
    kind = Bolt if weapon.fires == "bolt thrower" else Volley
    return kind(unit, target, view, weapon, shots)
