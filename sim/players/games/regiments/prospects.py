"""From each place that a unit might stand in: the charges and shots that it gives and takes."""

from functools import cached_property, lru_cache

import numpy as np

from sim.geometry.plane import Floats
from sim.players.games.regiments.blocks import FACES, Blocks, Sighting, crossings
from sim.players.games.regiments.combats import charge_worth
from sim.players.games.regiments.ground import ground_map, toll
from sim.players.games.regiments.shots import fireball_worth, has_fireball
from sim.players.games.regiments.worths import Worths
from sim.systems.regiments import field, magic
from sim.systems.regiments.approach import Reach, reach
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.harm import Defence, Hit
from sim.systems.regiments.odds import chance_of_die
from sim.systems.regiments.shooting import shooters, shot_at, why_not_shoot
from sim.systems.regiments.sight import all_round, cover_of
from sim.systems.regiments.units import FOR_ONE_TURN, Mark, Regiment

_ALONG = np.linspace(0.0, 1.0, 9)[:, None, None]
"""Where the ground is read, on a line between two units."""
_LONGEST = 60
_HOPELESS = 10
"""A shot that needs this much cannot hit."""


@lru_cache(maxsize=512)
def _chances(ranged: Reach) -> Floats:
    """By whole inches."""
    return np.array([ranged.chance(far) * (far <= ranged.longest) for far in range(_LONGEST)])


@lru_cache(maxsize=2048)
def _by_need(rules: Edition, hit: Hit, defence: Defence, poisoned: bool) -> Floats:
    needs = range(_HOPELESS + 1)
    return np.array([chance_of_die(rules, need, hit, defence, poisoned).fells for need in needs])


class Prospects:
    """Rows are the places, and columns the enemies. `lanes` are for friends."""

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
        return ground_map(self.battle).at(starts + _ALONG * (ends - starts))

    @cached_property
    def _worst_ground(self) -> np.ndarray:
        return np.asarray(self._ground.max(axis=0))

    @cached_property
    def _screened(self) -> np.ndarray:
        """Whether a third unit stands on that line."""
        blocks, count = self.blocks, len(self.worths.enemies)
        along, off = crossings(self.places.centres[:, None], blocks.centres[:count], blocks.centres)
        radii = (blocks.half_widths + blocks.half_depths) / 2
        return np.asarray(((along > 0.02) & (along < 0.98) & (off < radii)).any(axis=2))

    # Charges

    def charges_taken(self, held_up: tuple[int, str] = (0, "")) -> Floats:
        """The cost of the charges that the enemy could make in its next turn.

        `held_up` gives a row, and an enemy that the unit would be fighting there.
        """
        worths, unit = self.worths, self.unit
        costs = []
        for n, enemy in enumerate(worths.enemies):
            if not enemy.fleeing and not engaged(self.battle, enemy):
                cost = self._charge(n, enemy, unit, self.seen_by, self.seen)
                if cost is not None:
                    cost[held_up[0]] *= enemy.id != held_up[1]
                    costs.append(cost * self.weights.rather_shoot if enemy.troop.missile else cost)
        if not costs:
            return np.zeros(len(self.places))
        worst = np.max(costs, axis=0)
        return np.asarray(worst + self.weights.ganged_up * (np.sum(costs, axis=0) - worst))

    def charges_given(self, at_once: bool) -> Floats:
        """The worth of its best charge. Unless that comes `at_once`, the enemy moves first."""
        best = np.zeros(len(self.places))
        for n, enemy in enumerate(self.worths.enemies):
            gain = self._charge(n, self.unit, enemy, self.seen, self.seen_by)
            if gain is not None:
                if not at_once and engaged(self.battle, enemy):
                    gain *= self.weights.poised_on_the_engaged
                elif not at_once:
                    gain *= (
                        self.weights.poised_on_the_nimble if enemy.nimble else self.weights.poised
                    )
                best = np.maximum(best, gain)
        return best

    def _charge(
        self, n: int, charger: Regiment, target: Regiment, its: Sighting, targets: Sighting
    ) -> Floats | None:
        """What a charge is worth to the charger's side, times its chance. None if it has none."""
        battle, worths = self.battle, self.worths
        in_the_open = worths.reach(charger)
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
        chances, gain = _chances(in_the_open)[inches] * able, gains[faces]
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
                hampered = _chances(reach(battle, charger, [piece]))[inches]
                chances = np.where(there, np.minimum(chances, hampered), chances)
                if lost := toll(battle, charger, [piece], "charge"):
                    gain = gain - there * (lost * gain + worths.loss(charger, lost))
        return np.asarray(chances * np.maximum(gain, 0))

    def _gain(self, charger: Regiment, target: Regiment, face: int) -> float:
        worths = self.worths
        if target.fleeing:
            return self.weights.running_down * worths.worth(target)
        ours = charger.side == worths.view.side
        turns_after = worths.turns_after - 1 - (charger.side == self.battle.clock.side)
        gain = charge_worth(worths, charger, target, FACES[face], turns_after)
        if ours:
            return gain
        if gain >= 0 or worths.fighter(target).fearless:
            return -gain
        # It could flee instead, at a cost.
        fled = self.weights.evading + worths.flight(target)
        return min(-gain, fled * worths.loss(target, 1.0))

    # Shots

    def shots_given(self, moved: np.ndarray, marched: np.ndarray) -> tuple[Floats, Floats]:
        """The worth of its best volley or spell: in this turn, and standing still in the next."""
        battle, unit, count = self.battle, self.unit, len(self.places)
        now, later = np.zeros(count), np.zeros(count)
        if missile := unit.troop.missile:
            walker = unit.marked(Mark.MOVED)
            allowed = np.where(moved, not why_not_shoot(battle, walker), True)
            allowed &= ~marched | (not why_not_shoot(battle, walker.marked(Mark.MARCHED)))
            rested = unit.without(*FOR_ONE_TURN)
        for n, enemy in enumerate(self.worths.enemies):
            if engaged(battle, enemy):
                continue
            if missile and self.least_gaps[n] < missile.range:
                worth, needs = self._volley(n, rested, enemy, self.seen, self.gaps[:, n], -1)
                later = np.maximum(later, worth.take(needs, mode="clip"))
                needs -= moved * missile.moving
                now = np.maximum(now, worth.take(needs, mode="clip") * allowed)
            elif has_fireball(unit) and self.least_gaps[n] < magic.RANGE:
                able = self._in_sight(n, unit, self.seen) & (self.gaps[:, n] < magic.RANGE - 1)
                worth = able * fireball_worth(self.worths, enemy)
                now = np.maximum(now, worth * (~marched | self.worths.rules.power_dice))
        return now, later

    def shots_taken(self) -> Floats:
        """The cost of the enemy's volleys, if they all came at this unit."""
        cost = np.zeros(len(self.places))
        for n, enemy in enumerate(self.worths.enemies):
            missile = enemy.troop.missile
            if missile and not enemy.fleeing and not engaged(self.battle, enemy):
                stride = 0 if missile.moving else self.worths.reach(enemy).base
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
        battle, worths, rules = self.battle, self.worths, self.worths.rules
        missile = shooter.troop.missile
        assert missile
        attack = shot_at(battle, shooter, target, None)
        dice = len(list(shooters(battle, shooter)))
        chances = _by_need(rules, attack.hit, worths.fighter(target).defence, attack.poisoned)
        ground = self._ground[end, :, n]
        cover = 2 * self._screened[:, n]
        if not rules.bodies_block_sight:  # Woods between the two are cover as well.
            ground = np.maximum(ground, self._ground[3:6, :, n].max(axis=0))
        for number, piece in ground_map(battle).found(ground):
            if piece.kind in field.WOODS:
                cover = np.maximum(cover, (ground == number) * -cover_of(battle, piece).value)
        gaps = gaps + shooter.block.depth / 2
        needs = attack.need + cover + (gaps > missile.range / 2)
        needs[(gaps > missile.range) | ~self._in_sight(n, shooter, its)] = _HOPELESS
        return dice * chances * worths.wounds(target, 1), needs

    def _in_sight(self, n: int, viewer: Regiment, its: Sighting) -> np.ndarray:
        rules, ground = self.worths.rules, ground_map(self.battle)
        seen = self._worst_ground[:, n] < ground.first_wall
        if not all_round(rules, viewer):
            seen &= its.in_arc[:, n]
        if rules.bodies_block_sight:
            line = self._ground[:, :, n]
            between = ground.blocks_sight[line] & (line != line[0]) & (line != line[-1])
            seen &= ~between.any(axis=0) & ~self._screened[:, n]
        return np.asarray(seen)
