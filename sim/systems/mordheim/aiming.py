"""A shot, worked out but not rolled: its range, what it needs, and how many shots."""

from dataclasses import dataclass
from functools import lru_cache

from sim.engine.battle import Battle
from sim.engine.hooks import Modifier, Tally
from sim.engine.parts import Model
from sim.geometry.plane import EPS, along, bearing_to
from sim.systems.mordheim.abilities import SHOOTING, Case, Situation
from sim.systems.mordheim.charts import (
    AUTOMATIC,
    COVER,
    LARGE_TARGET,
    LONG_RANGE,
    MOVED,
    to_hit_at_range,
)
from sim.systems.mordheim.checks import chance_to_pass, stat
from sim.systems.mordheim.cover import on_line, shield_of
from sim.systems.mordheim.equipment import Missile
from sim.systems.mordheim.every_face import binomial
from sim.systems.mordheim.hands import each_of
from sim.systems.mordheim.hitting import Attack, attack_of, modifiers_to_hit
from sim.systems.mordheim.hooks import ExtraRange, ToHit
from sim.systems.mordheim.odds import Injuries, faces_of, mixed, of_shots, victim_of
from sim.systems.mordheim.sight import sight
from sim.systems.mordheim.situations import in_shooting
from sim.systems.mordheim.specials import Flags, Trait
from sim.systems.mordheim.warriors import Mark, Warrior, warrior
from sim.systems.mordheim.wounding import Hit, hit_of

# Mordheim, "Equipment"
LINE_WIDTH = 1.0
"""Of a blunderbuss's shot, in inches."""
TWO_SHOTS = Modifier("two shots", -1)
OPENING_SHOT = Modifier("in close combat", -2)


@dataclass
class Aim:
    shooter: Model
    target: Model
    missile: Missile
    gap: float
    attack: Attack
    shots: int
    tally: Tally
    shield: Model | None = None
    """The model that gives the target its cover, and is hit by a shot that misses by 1."""

    @property
    def need(self) -> int:
        return self.attack.need

    @property
    def hit(self) -> Hit:
        return self.attack.hit

    def injuries(self, battle: Battle, victim: Model | None = None) -> Injuries:
        """To its target, or to another on its line."""
        if self.missile.entangles:
            return Injuries()
        victim = victim or self.target
        struck = victim_of(battle, victim, in_shooting(battle, victim), self.shooter)
        return of_shots(self.attack, self.shots, struck)

    def stray_injuries(self, battle: Battle) -> Injuries:
        """To its shield."""
        if not self.shield or self.missile.entangles:
            return Injuries()
        stray = faces_of(self.attack).get(self.need - 1, 0.0)
        landed = {(self.hit,) * n: binomial(n, self.shots, stray) for n in range(self.shots + 1)}
        when = in_shooting(battle, self.shield)
        return mixed(landed, victim_of(battle, self.shield, when, self.shooter))

    def chance(self, battle: Battle) -> float:
        """Of at least one unsaved wound, or for a net of catching its target."""
        if not self.missile.entangles:
            return self.injuries(battle).hurt
        hits = sum(chance for die, chance in faces_of(self.attack).items() if die >= self.need)
        hits_at_all = 1 - (1 - hits) ** self.shots
        return hits_at_all * (1 - chance_to_pass(battle, self.target, "s"))

    def others_on_line(self, battle: Battle) -> list[Model]:
        """Whoever else a weapon that fires along a line would hit."""
        if not self.missile.line:
            return []
        shooter = self.shooter
        far = shooter.footprint.radius + range_of(battle, shooter, self.missile)
        end = along(shooter.at, bearing_to(shooter.at, self.target.at), far)
        found = on_line(battle, shooter, end, LINE_WIDTH)
        return [m for m in found if m.id != self.target.id and sight(battle, shooter, m).seen]


def used_mark(missile: Missile) -> str:
    return f"used {missile.name}"


def ready_missiles(model: Model) -> list[Missile]:
    missiles = warrior(model).missiles
    if not model.marks:
        return list(missiles)
    return [missile for missile in missiles if not why_not_ready(model, missile)]


def why_not_ready(model: Model, missile: Missile) -> str:
    if missile.reloads and model.has(Mark.RELOADING):
        return "reloading"
    if missile.once and model.has(used_mark(missile)):
        return f"has used its {missile.name}"
    if missile.move_or_fire and model.has(Mark.MOVED):
        nimble = _flags_with(warrior(model), missile).moves_and_fires
        return "" if nimble else f"moved with a {missile.name}"
    return ""


def _flags_with(profile: Warrior, missile: Missile) -> Flags:
    return profile.abilities.flags_for(Case(weapon=missile))


def _has_brace(profile: Warrior, missile: Missile) -> bool:
    family = missile.family or missile.name
    return sum((item.family or item.name) == family for item in each_of(profile.items)) > 1


def _fires_both(profile: Warrior, missile: Missile) -> bool:
    return _flags_with(profile, missile).fires_both and _has_brace(profile, missile)


def must_reload(profile: Warrior, missile: Missile) -> bool:
    """Whether a shot with it costs him the next turn's. The two of a brace take turns."""
    if not missile.reloads:
        return False
    if _has_brace(profile, missile) and missile.pistol:
        return _fires_both(profile, missile)
    return not _flags_with(profile, missile).fast_reload


def printed_range(profile: Warrior, missile: Missile, when: Situation = SHOOTING) -> float:
    if "range" not in profile.abilities.keys:
        return missile.range
    return missile.range + profile.abilities.total("range", Case(when, missile))


def range_of(battle: Battle, shooter: Model, missile: Missile) -> float:
    own = printed_range(warrior(shooter), missile, in_shooting(battle, shooter))
    return own + battle.tally(ExtraRange(shooter, missile)).total


@lru_cache(maxsize=8192)
def shot_of(
    shooter: Warrior,
    missile: str,
    target: Warrior,
    strength: int,
    ours: Situation = SHOOTING,
    theirs: Situation = SHOOTING,
) -> tuple[Attack, list[Modifier], int]:
    """What two profiles make of a shot: its attack but for the need, its modifiers, its dice."""
    weapon = missile_of(shooter, missile)
    case = Case(ours, weapon, target.abilities)
    attack = attack_of(shooter, AUTOMATIC, hit_of(shooter, strength, case), case)
    shots = 1 + shooter.abilities.total("shots", case)
    if _fires_both(shooter, weapon):
        shots += 1
    return attack, modifiers_to_hit(shooter, case, target, theirs), shots


def missile_of(profile: Warrior, name: str) -> Missile:
    return next(missile for missile in profile.missiles if missile.name == name)


def aim(battle: Battle, shooter: Model, target: Model, missile: Missile) -> Aim | None:
    """The shot, if the target is in range and in sight."""
    gap = shooter.gap(target)
    reach = range_of(battle, shooter, missile)
    if gap > reach + EPS:
        return None
    seen = sight(battle, shooter, target)
    if not seen.seen:
        return None
    attack, from_rules, shots = _between(battle, shooter, target, missile)
    if missile.line:
        return Aim(shooter, target, missile, gap, attack, 1, Tally())

    moved = shooter.has(Mark.MOVED)
    long_range = gap > reach / 2 + EPS
    screen = None
    modifiers = battle.gather(ToHit(shooter, target, missile))
    if not _flags_with(warrior(shooter), missile).ignores_cover:
        if seen.cover:
            modifiers.append(Modifier("cover", COVER, seen.rule))
        elif screen := shield_of(battle, shooter, target):
            modifiers.append(Modifier(f"behind {screen.name}", COVER))
    if long_range and not missile.thrown:
        modifiers.append(Modifier("long range", LONG_RANGE))
    if moved and not missile.thrown:
        modifiers.append(Modifier("moved", MOVED))
    if warrior(target).has(Trait.LARGE):
        modifiers.append(Modifier("large target", LARGE_TARGET))
    tally = Tally(modifiers + from_rules)
    need = to_hit_at_range(stat(battle, shooter, "bs", in_shooting(battle, shooter))) - tally.total

    if moved and missile.move_or_fire:  # One that is nimble has time for one shot.
        shots = 1
    may_shoot_twice = missile.repeater or (missile.rapid and not moved and not long_range)
    # Two shots at −1 hit more often than one, unless one already needs a 6.
    if may_shoot_twice and shots == 1 and need < 6:
        shots = 2
        need -= TWO_SHOTS.value
        tally += [TWO_SHOTS]
    attack = attack._replace(need=max(2, need))
    return Aim(shooter, target, missile, gap, attack, shots, tally, screen)


def point_blank(battle: Battle, shooter: Model, target: Model, missile: Missile) -> Aim:
    """The one shot that some weapons have as a fight begins."""
    attack, from_rules, _ = _between(battle, shooter, target, missile)
    tally = Tally([*from_rules, OPENING_SHOT])
    need = max(2, to_hit_at_range(stat(battle, shooter, "bs")) - tally.total)
    return Aim(shooter, target, missile, 0.0, attack._replace(need=need), 1, tally)


def _between(
    battle: Battle, shooter: Model, target: Model, missile: Missile
) -> tuple[Attack, list[Modifier], int]:
    ours = in_shooting(battle, shooter)
    theirs = in_shooting(battle, target)
    strength = missile.strength or stat(battle, shooter, "s", ours)
    return shot_of(warrior(shooter), missile.name, warrior(target), strength, ours, theirs)
