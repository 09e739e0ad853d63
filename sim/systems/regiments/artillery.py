"""The artillery die and misfires, and the weapons that use a template: stones and breath."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle
from sim.engine.dice import Roll, Scatter
from sim.engine.offers import Preview
from sim.engine.ranges import Range
from sim.engine.words import count, inches
from sim.geometry.bases import Footprint
from sim.geometry.plane import EPS, Floats, Point, along, bearing_to
from sim.systems.regiments.aiming import Aim
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.harm import destroy, suffer
from sim.systems.regiments.odds import harm_of_hit, mixed
from sim.systems.regiments.options import edition
from sim.systems.regiments.templates import Covered, caught, covered, strike_models, template_odds
from sim.systems.regiments.units import Mark, Regiment, regiment, regiments

# The Old World, "War machines and chariots": the artillery die
ARTILLERY_DIE = {1: 2, 2: 4, 3: 6, 4: 8, 5: 10, 6: 0}
"""The inches for each face of a D6. 0 is a misfire."""
INCHES = tuple(far for far in ARTILLERY_DIE.values() if far)
DIRECT_HIT = 5
"""A scatter die shows a hit as often as a D6 rolls this or more."""

DESTROYED = "destroyed"
JAMMED = "jammed"
"""The crew lose a Wound, and it cannot shoot in this round or the next."""
DUD = "dud"
"""No shot is made."""

# The Old World, "Misfire": D6
MISFIRES = {1: DESTROYED, 2: JAMMED, 3: JAMMED, 4: JAMMED, 5: DUD, 6: DUD}

_BEARINGS = np.exp(2j * np.pi * (np.arange(24) + 0.5) / 24)
"""The odds of a scatter are taken over these directions."""


async def artillery_die(label: str, side: int) -> int:
    reasons = ["twice the roll in inches, and a 6 is a misfire"]
    return ARTILLERY_DIE[await Roll(label, side=side, reasons=reasons)]


async def misfire(battle: Battle, id: str) -> None:
    unit = regiment(battle, id)
    result = MISFIRES[await Roll("misfire", side=unit.side)]
    if result == DESTROYED:
        await destroy(battle, unit, f"{unit.does('misfire')}, and {unit.verb('are')} destroyed.")
    elif result == JAMMED:
        text = f"{unit.does('misfire')}, and cannot shoot in this round or the next"
        unit = unit.marked(Mark.JAMMED, battle.clock.round + 1)
        await suffer(battle, unit, [unit.ensign], text, crew=True)
    else:
        battle.record("shot", f"{unit.does('misfire')}, and no shot is made.", side=unit.side)


def middle_member(unit: Regiment) -> Point:
    """The centre of the base that is nearest to a unit's own."""
    centre = 0, -unit.block.depth / 2
    nearest = min(unit.spots, key=lambda spot: round(math.dist(spot, centre) ** 2, 9))
    return unit.block.place(*nearest)


def units_outdoors(battle: Battle) -> list[Regiment]:
    """Those that a ball or a template can reach."""
    return [unit for unit in regiments(battle) if not unit.building]


def _under(unit: Regiment, centres: np.ndarray, radius: float) -> tuple[np.ndarray, ...]:
    """For each centre (rows) and member: if it is under the centre, wholly under, or partly."""
    base = unit.troop.base
    spots = np.array(unit.spots)
    across = np.abs(centres.real[:, None] - spots[:, 0])
    ahead = np.abs(centres.imag[:, None] - spots[:, 1])
    nearest = np.hypot((across - base.width / 2).clip(0), (ahead - base.depth / 2).clip(0))
    furthest = np.hypot(across + base.width / 2, ahead + base.depth / 2)
    on_it = nearest == 0
    centre = on_it & (on_it.cumsum(axis=1) == 1)  # Where two bases meet, only the first.
    wholly = (furthest <= radius) & ~centre
    partly = (nearest < radius - EPS) & ~centre & ~wholly
    return centre, wholly, partly


@dataclass
class Stone(Aim):
    """It is aimed at the middle of its target, and may be lobbed at one that it cannot see."""

    @cached_property
    def spot(self) -> Point:
        return middle_member(self.target)

    def _scatter_on_a_hit(self, far: int) -> int:
        return 0 if self.view.seen else max(0, far - self.unit.troop.stats.bs)

    def lines(self) -> list[str]:
        sight = "One in three lands there" if self.view.seen else "Unseen, so even a hit scatters"
        return [f'A {self.weapon.blast}" blast', sight]

    def preview(self, battle: Battle) -> Preview:
        blast = Range("Blast", Footprint(self.spot, 0), self.weapon.blast / 2)
        return replace(super().preview(battle), blast=blast)

    def odds(self, battle: Battle) -> Floats:
        rules = edition(battle)
        guard = self.defence(battle)
        plain = harm_of_hit(rules, self.hit(battle), guard).felled
        direct = harm_of_hit(rules, self.hit(battle, "under the centre"), guard).felled
        on_target = (7 - DIRECT_HIT) / 6
        drifts = np.array([*INCHES, *map(self._scatter_on_a_hit, INCHES)])
        chances = np.repeat([1 - on_target, on_target], len(INCHES) * len(_BEARINGS))
        # Each place where it could land, and how many would be under it there, in each way.
        centres = complex(*self.target.block.local(self.spot)) + np.outer(drifts, _BEARINGS).ravel()
        numbers = np.stack(_under(self.target, centres, self.weapon.blast / 2)).sum(axis=2)
        cases: Counter[tuple[int, ...]] = Counter()
        for case, chance in zip(numbers.T.tolist(), chances / 6 / len(_BEARINGS), strict=True):
            cases[tuple(case)] += chance
        spreads = [(np.ones(1), 1 / 6)]  # A misfire.
        for (centre, wholly, partly), chance in cases.items():
            spread = template_odds(rules, wholly, partly, plain)
            spreads.append((np.convolve(spread, direct) if centre else spread, chance))
        return mixed(spreads)

    async def fire(self, battle: Battle, deed: str) -> None:
        unit = self.unit
        side = unit.side
        far = await artillery_die("scatter", side)
        if not far:
            await misfire(battle, unit.id)
            return
        if await Roll("scatter die: a hit", side=side, need=DIRECT_HIT) >= DIRECT_HIT:
            far = self._scatter_on_a_hit(far)
        spot = self.spot
        lands = "lands true"
        if far:
            spot = along(spot, await Scatter("direction", side=side), far)
            lands = f"scatters {inches(far)}"
        text = f"{unit.does(deed)} {self.target.name}, and the stone {lands}."
        battle.record("shot", text, side=side)
        for each in units_outdoors(battle):
            if each.block.distance(spot) < self.weapon.blast / 2:
                await self._fall_on(battle, each, spot)

    async def _fall_on(self, battle: Battle, unit: Regiment, spot: Point) -> None:
        rows = _under(unit, np.array([complex(*unit.block.local(spot))]), self.weapon.blast / 2)
        centre, wholly, partly = ([unit.members[n] for n in row[0].nonzero()[0]] for row in rows)
        source = self.unit.ensign
        direct = self.hit(battle, "under the centre")
        others = await caught(battle, Covered(wholly, partly), self.unit.side)
        await strike_models(battle, unit.id, others, self.hit(battle), "The blast catches", source)
        now = regiment(battle, unit.id)
        if centre and now.members:
            # If the blast has thinned the ranks, another stands where that model stood.
            if centre[0] not in now.members:
                centre = [id for id in now.members if not now.troop_of(id).notable][:1]
            await strike_models(battle, unit.id, centre, direct, "The stone falls on", source)


TEARDROP = 1.5
"""The radius of the broad end of a breath template."""


@dataclass
class Breath(Aim):
    @cached_property
    def template(self) -> BaseGeometry:
        mouth = self.unit.front
        length = self.weapon.range
        bearing = bearing_to(mouth, middle_member(self.target))
        head = shapely.Point(along(mouth, bearing, length - TEARDROP)).buffer(TEARDROP, 8)
        return shapely.union(head, shapely.Point(mouth)).convex_hull

    @cached_property
    def under(self) -> Covered:
        return covered(self.target, self.template)

    def _reached(self, battle: Battle) -> list[tuple[Regiment, Covered]]:
        others = (unit for unit in units_outdoors(battle) if unit.id != self.unit.id)
        near = (unit for unit in others if unit.block.near(self.unit.block, self.weapon.range))
        found = [(unit, covered(unit, self.template)) for unit in near]
        return [(unit, under) for unit, under in found if any(under)]

    def is_safe(self, battle: Battle) -> bool:
        """It must reach its target, and no friend or combat."""
        reached = [unit for unit, _ in self._reached(battle)]
        spared = any(unit.side == self.unit.side or engaged(battle, unit) for unit in reached)
        return any(self.under) and not spared

    def lines(self) -> list[str]:
        wholly, partly = map(len, self.under)
        return [f"{count(wholly + partly, 'model')} under the template, {wholly} wholly"]

    def preview(self, battle: Battle) -> Preview:
        far = self.weapon.range
        blast = Range(self.weapon.stem, Footprint(self.unit.front, 0), far, self.template)
        return replace(super().preview(battle), blast=blast)

    def odds(self, battle: Battle) -> Floats:
        rules = edition(battle)
        each = harm_of_hit(rules, self.hit(battle), self.defence(battle)).felled
        return template_odds(rules, len(self.under.wholly), len(self.under.partly), each)

    async def fire(self, battle: Battle, deed: str) -> None:
        unit = self.unit
        battle.record("shot", f"{unit.does('breathe')} on {self.target.name}.", side=unit.side)
        for each, under in self._reached(battle):
            struck = await caught(battle, under, unit.side)
            text = f"The {self.weapon.stem} catches"
            await strike_models(battle, each.id, struck, self.hit(battle), text, unit.ensign)
