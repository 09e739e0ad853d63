"""From each place that a unit might stand in: the charges and shots that it gives and takes."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np

from sim.engine.battle import Battle
from sim.geometry.plane import Floats
from sim.players.games.regiments.blocks import FACES, Blocks, Sighting, crossings
from sim.players.games.regiments.combats import charge_worth
from sim.players.games.regiments.ground import ground_map, terrain_losses
from sim.players.games.regiments.shots import rate_of_fire
from sim.players.games.regiments.spells import missile_spell, missile_worth
from sim.players.games.regiments.worths import Worths, main_missile
from sim.systems.regiments import field
from sim.systems.regiments.charts import IMPOSSIBLE_SHOT
from sim.systems.regiments.distances import DistanceRoll, charge_range
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.hills import HILL
from sim.systems.regiments.hits import Defence, Hit
from sim.systems.regiments.nerve import fearless
from sim.systems.regiments.odds import chance_of_die
from sim.systems.regiments.shooting import why_not_shoot
from sim.systems.regiments.sight import FULL_COVER, all_round, cover_of, sees_all_round
from sim.systems.regiments.units import FOR_ONE_TURN, Mark, Regiment
from sim.systems.regiments.volleys import shooters, shot_at

_ALONG = np.linspace(0.0, 1.0, 9)[:, None, None]
"""Where the ground is read, on a line between two units."""
_LONGEST = 60
"""More inches than any charge."""
MOST_FOES = 4
"""A unit weighs charges to and from only so many of the nearest enemies."""


@lru_cache(maxsize=512)
def _chances(roll: DistanceRoll) -> Floats:
    """By whole inches."""
    return np.array([roll.chance(far) * (far <= roll.longest) for far in range(_LONGEST)])


@lru_cache(maxsize=2048)
def _by_need(rules: Edition, hit: Hit, defence: Defence, poisoned: bool) -> Floats:
    """The mean Wounds of one shot, by what it needs to hit."""
    needs = range(IMPOSSIBLE_SHOT + 1)
    return np.array([chance_of_die(rules, need, hit, defence, poisoned).fells for need in needs])


def _may_charge(battle: Battle, unit: Regiment) -> bool:
    return not (unit.fleeing or unit.building or unit.troop.war_machine or engaged(battle, unit))


class ThreatMap:
    """Rows are the places. Columns are the `others`: the enemies, and then the friends."""

    def __init__(self, worths: Worths, unit: Regiment, places: Blocks) -> None:
        self.worths = worths
        self.battle = worths.battle
        self.weights = worths.weights
        self.unit = unit
        self.places = places
        self.others = [*worths.enemies, *(each for each in worths.ours if each.id != unit.id)]
        self.blocks = Blocks.of([other.block for other in self.others])
        self.seen = Sighting(places, self.blocks, viewers_in_rows=True)
        self.seen_by = Sighting(self.blocks, places, viewers_in_rows=False)
        self.clearances = np.maximum(self.seen.clearance, self.seen_by.clearance)
        """Never more than the gap, and negative where the two overlap."""
        self.gaps = np.minimum(self.seen.gap(), self.seen_by.gap())
        self.least_gaps: list[float] = self.gaps.min(axis=0).tolist()

    @cached_property
    def _ground(self) -> np.ndarray:
        """The ground at points along the line to each enemy."""
        starts = self.places.centres[:, None]
        ends = self.blocks.centres[: len(self.worths.enemies)]
        ground = ground_map(self.battle)
        cells = ground.at(starts + _ALONG * (ends - starts))
        for n, enemy in enumerate(self.worths.enemies):
            if enemy.building:  # Its own walls neither hide it nor bar the way to it.
                number = 1 + [piece.id for piece in ground.pieces].index(enemy.building)
                cells[:, :, n] *= cells[:, :, n] != number
        return cells

    @cached_property
    def _on_a_hill(self) -> np.ndarray:
        if not self.battle.pieces(HILL):
            return np.zeros(len(self.places), bool)
        ground = ground_map(self.battle)
        hills = np.array([False, *(piece.kind == HILL for piece in ground.pieces)])
        return np.asarray(hills[ground.at(self.places.centres)])

    @cached_property
    def hill_gain(self) -> float:
        """The share that a hill adds to its shooting: more ranks, and sight over others."""
        level = self._shots(self.unit, hill=False)
        raised = self._shots(self.unit, hill=True)
        return raised / max(1, level) - 1 + self.weights.vantage

    def _shots(self, shooter: Regiment, hill: bool) -> int:
        return len(list(shooters(self.battle, shooter.without(Mark.MOVED), on_a_hill=hill)))

    @cached_property
    def _worst_ground(self) -> np.ndarray:
        return np.asarray(self._ground.max(axis=0))

    @cached_property
    def _screened(self) -> np.ndarray:
        """Whether a third unit stands on that line."""
        blocks = self.blocks
        count = len(self.worths.enemies)
        along, off = crossings(self.places.centres[:, None], blocks.centres[:count], blocks.centres)
        radii = (blocks.half_widths + blocks.half_depths) / 2
        return np.asarray(((along > 0.02) & (along < 0.98) & (off < radii)).any(axis=2))

    @cached_property
    def _masked(self) -> np.ndarray:
        """The same for sight, which passes over units to and from a hill."""
        return np.asarray(self._screened & ~self._on_a_hill[:, None])

    # Charges

    def _nearest(self, foes: Iterable[tuple[int, Regiment]]) -> list[tuple[int, Regiment]]:
        """Those who could reach furthest past the gap."""

        def left_to_roll(foe: tuple[int, Regiment]) -> float:
            column, enemy = foe
            return round(self.least_gaps[column] - self.worths.charge_range(enemy).base, 6)

        return sorted(foes, key=left_to_roll)[:MOST_FOES]

    def charges_taken(self, held_up: tuple[int, str] = (0, "")) -> Floats:
        """The cost of the charges that the enemy could make in its next turn.

        `held_up` gives a row, and an enemy that the unit would be fighting there.
        """
        worths, unit = self.worths, self.unit
        row, fought = held_up
        costs = []
        free = [it for it in enumerate(worths.enemies) if _may_charge(self.battle, it[1])]
        for n, enemy in self._nearest(free):
            cost = self._charge(n, enemy, unit, self.seen_by, self.seen)
            if cost is None:
                continue
            if enemy.id == fought:
                cost[row] = 0
            if main_missile(enemy.troop):
                cost *= self.weights.rather_shoot
            costs.append(cost)
        if not costs:
            return np.zeros(len(self.places))
        worst = np.max(costs, axis=0)
        return np.asarray(worst + self.weights.ganged_up * (np.sum(costs, axis=0) - worst))

    def charges_given(self, at_once: bool) -> Floats:
        """The worth of its best charge. Unless that comes `at_once`, the enemy moves first."""
        best = np.zeros(len(self.places))
        for n, enemy in self._nearest(enumerate(self.worths.enemies)):
            gain = self._charge(n, self.unit, enemy, self.seen, self.seen_by)
            if gain is not None:
                best = np.maximum(best, gain if at_once else gain * self._chance_it_stays(enemy))
        return best

    def _chance_it_stays(self, enemy: Regiment) -> float:
        """About how likely an enemy is to be there to charge, after its own turn."""
        if engaged(self.battle, enemy):
            return self.weights.poised_on_the_engaged
        return self.weights.poised_on_the_nimble if enemy.nimble else self.weights.poised

    def _charge(
        self, n: int, charger: Regiment, target: Regiment, its: Sighting, targets: Sighting
    ) -> Floats | None:
        """What a charge is worth to the charger's side, times its chance. None if it has none.

        `its` is how the charger sees the target, and `targets` how the target sees the charger.
        """
        battle, worths = self.battle, self.worths
        in_the_open = worths.charge_range(charger)
        if self.least_gaps[n] > in_the_open.longest:
            return None
        far = self.gaps[:, n]
        if worths.rules.charge_wheel_costs and not charger.nimble:
            far = far + its.wheel[:, n]
        able = far <= in_the_open.longest
        if not all_round(worths.rules, charger):
            able &= its.in_arc[:, n]
        if not able.any():
            return None
        faces = targets.face_shown[:, n]
        gains = np.zeros(len(FACES))
        for face in set(faces[able].tolist()):
            gains[face] = self._gain(charger, target, face)
        if gains.max() <= 0:
            return None
        inches = np.minimum(np.ceil(far), _LONGEST - 1).astype(np.intp)
        chances = _chances(in_the_open)[inches] * able
        gain = gains[faces]
        ground = self._worst_ground[:, n] * able
        if charger.troop.fly:
            ground = np.maximum(self._ground[0, :, n], self._ground[-1, :, n]) * able
        else:
            chances *= np.where(self._screened[:, n], self.weights.screened, 1.0)
        for number, piece in ground_map(battle).found(ground):
            there = ground == number
            if piece.traits.impassable:
                chances[there] *= self.weights.screened
            else:
                hampered = _chances(charge_range(battle, charger, [piece]))[inches]
                chances = np.where(there, np.minimum(chances, hampered), chances)
                if lost := terrain_losses(battle, charger, [piece], "charge"):
                    gain = gain - there * (lost * gain + worths.loss(charger, lost))
        return np.asarray(chances * np.maximum(gain, 0))

    def _gain(self, charger: Regiment, target: Regiment, face: int) -> float:
        worths = self.worths
        if target.fleeing:
            return self.weights.running_down * worths.worth(target)
        ours = charger.side == worths.view.side
        turns_until = 2 if charger.side == self.battle.clock.side else 1
        turns_after = worths.turns_after - turns_until
        gain = charge_worth(worths, charger, target, FACES[face], turns_after)
        if ours:
            return gain
        if gain >= 0 or fearless(self.battle, target):
            return -gain
        # It could flee instead, at a cost.
        fled = self.weights.evading + worths.flight(target)
        return min(-gain, fled * worths.loss(target, 1.0))

    # Shots

    def shots_given(self, moved: np.ndarray, marched: np.ndarray) -> tuple[Floats, Floats]:
        """The worth of its best volley or spell: in this turn, and standing still in the next."""
        battle, unit = self.battle, self.unit
        now = np.zeros(len(self.places))
        later = np.zeros(len(self.places))
        spell = missile_spell(self.worths, unit)
        missile = unit.troop.missile
        if not missile and not spell:
            return now, later
        rested = unit.without(*FOR_ONE_TURN)
        may_shoot = self._may_shoot(moved, marched)
        for n, enemy in enumerate(self.worths.enemies):
            if engaged(battle, enemy):
                continue
            if missile and self.least_gaps[n] < missile.range:
                worth, needs = self._volley(n, rested, enemy, self.seen, self.gaps[:, n], -1)
                later = np.maximum(later, worth.take(needs, mode="clip"))
                needs -= moved * missile.moving
                now = np.maximum(now, worth.take(needs, mode="clip") * may_shoot)
            elif spell and self.least_gaps[n] < spell.range:
                able = self._in_sight(n, unit, self.seen) & (self.gaps[:, n] < spell.range - 1)
                if not self.worths.rules.power_dice:
                    able &= ~marched
                now = np.maximum(now, able * missile_worth(self.worths, spell, enemy))
        if missile and battle.pieces(HILL):
            shots = np.where(self._on_a_hill, self._shots(unit, True), self._shots(unit, False))
            share = shots / max(1, len(list(shooters(battle, rested))))
            return now * share, later * share
        return now, later

    def _may_shoot(self, moved: np.ndarray, marched: np.ndarray) -> np.ndarray:
        walker = self.unit.marked(Mark.MOVED)
        allowed = np.ones(len(self.places), bool)
        if why_not_shoot(self.battle, walker):
            allowed &= ~moved
        if why_not_shoot(self.battle, walker.marked(Mark.MARCHED)):
            allowed &= ~marched
        return allowed

    def shots_taken(self) -> Floats:
        """The cost of the enemy's volleys, if they all came at this unit."""
        cost = np.zeros(len(self.places))
        for n, enemy in enumerate(self.worths.enemies):
            missile = enemy.troop.missile
            if missile and not enemy.fleeing and not engaged(self.battle, enemy):
                stride = 0 if missile.moving else self.worths.charge_range(enemy).base
                if self.least_gaps[n] - stride < missile.range:
                    gaps = self.gaps[:, n] - stride
                    worth, needs = self._volley(n, enemy, self.unit, self.seen_by, gaps, 0)
                    cost += worth.take(needs, mode="clip")
        return cost

    def _volley(
        self, n: int, shooter: Regiment, target: Regiment, its: Sighting, gaps: Floats, end: int
    ) -> tuple[Floats, np.ndarray]:
        """A volley's worth by what it needs to hit, and what it needs for each place.

        The target stands at this `end` of the line.
        """
        battle, worths = self.battle, self.worths
        rules = worths.rules
        missile = shooter.troop.missile
        assert missile
        attack = shot_at(battle, shooter, target, None)
        dice = len(list(shooters(battle, shooter))) * rate_of_fire(missile)
        chances = _by_need(rules, attack.hit, worths.defence(target), attack.poisoned)
        ground = self._ground[end, :, n]
        cover = np.where(self._masked[:, n] | bool(target.building), -FULL_COVER, 0)
        if not rules.bodies_block_sight:  # Woods between the two are cover as well.
            ground = np.maximum(ground, self._ground[3:6, :, n].max(axis=0))
        for number, piece in ground_map(battle).found(ground):
            if piece.kind in field.WOODS:
                cover = np.maximum(cover, (ground == number) * -cover_of(battle, piece).value)
        gaps = gaps + shooter.block.depth / 2
        long_range = np.where(gaps > missile.range / 2, 1, 0)
        needs = attack.need + cover + long_range
        needs[(gaps > missile.range) | ~self._in_sight(n, shooter, its)] = IMPOSSIBLE_SHOT
        return dice * chances * worths.wounds(target, 1), needs

    def _in_sight(self, n: int, viewer: Regiment, its: Sighting) -> np.ndarray:
        rules = self.worths.rules
        ground = ground_map(self.battle)
        seen = self._worst_ground[:, n] < ground.first_wall
        if not sees_all_round(rules, viewer, shooting=True):
            seen &= its.in_arc[:, n]
        if rules.bodies_block_sight:
            line = self._ground[:, :, n]
            between = ground.blocks_sight[line] & (line != line[0]) & (line != line[-1])
            seen &= ~between.any(axis=0) & ~self._masked[:, n]
        return np.asarray(seen)
