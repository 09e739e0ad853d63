"""The shooting phase."""

from collections.abc import Iterator, Sequence
from functools import partial

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Able, Decision
from sim.engine.offers import Offer, Option, Preview, barred
from sim.engine.parts import Model
from sim.engine.queries.rulings import Bars
from sim.engine.saved import saved
from sim.engine.table.heights import building_at
from sim.engine.words import inches, listed, percent
from sim.geometry.plane import EPS
from sim.systems.mordheim import magic
from sim.systems.mordheim.aiming import (
    Aim,
    aim,
    missile_of,
    must_reload,
    range_of,
    ready_missiles,
    used_mark,
    why_not_ready,
)
from sim.systems.mordheim.charts import to_hit_at_range
from sim.systems.mordheim.checks import passes, stat
from sim.systems.mordheim.equipment import Missile
from sim.systems.mordheim.fights import engaged
from sim.systems.mordheim.harm import Harm, resolve, suffer
from sim.systems.mordheim.hitting import roll_to_hit
from sim.systems.mordheim.sight import sight
from sim.systems.mordheim.specials import Trait
from sim.systems.mordheim.warriors import OUT_OF_IT, Mark, warrior
from sim.systems.mordheim.wounding import Hit, Outcome

HIGH = 2.0
"""From more than so many inches up, a shooter may pick any target."""
NETTED_FOR = 3
"""Turns, unless its own ends sooner."""

RELOADS_FOR = 2
"""Recovery phases: the second comes before it fires again."""

_BARS = {
    Mark.SHOT: "has shot",
    Mark.KNOCKED_DOWN: "knocked down",
    Mark.STUNNED: "stunned",
    Mark.FLEEING: "fleeing",
    Mark.TRAPPED: "out of reach",
    Mark.RAN: "ran this turn",
    Mark.CHARGED: "charged this turn",
    Mark.FAILED_CHARGE: "failed a charge",
    Mark.RALLIED: "just rallied",
}


def why_not_shoot(battle: Battle, model: Model) -> str:
    if not warrior(model).missiles:
        return "no missile weapon"
    for mark, words in _BARS.items():
        if mark in model.marks:
            return words
    if engaged(battle, model):
        return "in close combat"
    if not ready_missiles(model):
        return why_not_ready(model, warrior(model).missiles[0])
    return next(iter(battle.gather(Bars(model, "shoot"))), "")


def _is_exposed(battle: Battle, shooter: Model, enemy: Model) -> bool:
    if enemy.has(Mark.HIDDEN, Mark.TRAPPED) or engaged(battle, enemy):
        return False
    return sight(battle, shooter, enemy).seen


def _indoors_with(battle: Battle, shooter: Model, enemies: list[Model]) -> list[Model]:
    """The threats in the shooter's own building, which one up high must deal with first."""
    home = building_at(battle, shooter.at)
    inside = [enemy for enemy in enemies if home and home.shape.holds(enemy.at)]
    return [e for e in inside if not e.has(*OUT_OF_IT) and _is_exposed(battle, shooter, e)]


def aims(battle: Battle, shooter: Model) -> Iterator[Aim]:
    """The shots that a model may take, nearest first, each with its best weapon.

    Those of a weapon that it can use only once come apart, after the rest.
    """
    missiles = ready_missiles(shooter)
    yield from _aims(battle, shooter, [missile for missile in missiles if not missile.once])
    for missile in missiles:
        if missile.once:
            yield from _aims(battle, shooter, [missile])


def _aims(battle: Battle, shooter: Model, missiles: Sequence[Missile]) -> Iterator[Aim]:
    if not missiles:
        return
    reach = max(range_of(battle, shooter, missile) for missile in missiles)
    enemies = shooter.near(reach, battle.enemies(shooter.side))
    enemies.sort(key=lambda enemy: round(shooter.gap(enemy), 9))
    if _is_up_high(shooter):
        enemies = _indoors_with(battle, shooter, enemies) or enemies
    nearest: Aim | None = None
    for enemy in enemies:
        shot = _best_shot(battle, shooter, enemy, missiles)
        if not shot:
            continue
        allowed = nearest is None or _may_pass_over(nearest, shot)
        if nearest is None and not enemy.has(*OUT_OF_IT):  # The fallen and fleeing may be skipped.
            nearest = shot
        if allowed and shot.need <= 6:
            yield shot


def _is_up_high(shooter: Model) -> bool:
    return shooter.z > HIGH + EPS


def _best_shot(
    battle: Battle, shooter: Model, enemy: Model, missiles: Sequence[Missile]
) -> Aim | None:
    if not _is_exposed(battle, shooter, enemy):
        return None
    shots = [shot for missile in missiles if (shot := aim(battle, shooter, enemy, missile))]
    if len(shots) == 1:  # The odds are slow to work out.
        return shots[0]
    return max(shots, key=lambda shot: shot.chance(battle), default=None)


def _may_pass_over(nearest: Aim, shot: Aim) -> bool:
    """Mordheim, "Shooting": whether a shot may be taken in place of one at the nearest enemy."""
    as_near = shot.gap <= nearest.gap + EPS
    easier = shot.need - shot.shots < nearest.need - nearest.shots
    if as_near or easier or warrior(shot.target).has(Trait.LARGE):
        return True
    return _is_up_high(shot.shooter) or shot.missile.any_target or shot.missile.line


def key_of(shot: Aim) -> str:
    weapon = f" {shot.missile.name}" if shot.missile.once else ""
    return f"shoot {shot.target.id}{weapon}"


def _explain(battle: Battle, shot: Aim) -> Preview:
    shooter = shot.shooter
    missile = shot.missile
    lines = [
        f"{inches(shot.gap)} of {inches(range_of(battle, shooter, missile))}, {missile.name}",
        *shot.tally.reasons,
        f"{percent(shot.chance(battle))} to {'catch' if missile.entangles else 'wound'} it",
    ]
    others, remark = _others_at_risk(battle, shot)
    warning = ""
    if any(other.side == shooter.side for other in others):
        warning = remark
    elif others:
        lines.append(remark)
    label = "Shoot: hits all on the line" if missile.line else f"Shoot: hits on {shot.need}+"
    return Preview(label, lines, sight(battle, shooter, shot.target).line, warning=warning)


def _others_at_risk(battle: Battle, shot: Aim) -> tuple[list[Model], str]:
    """Whom else a shot may hit, and a line that says so."""
    if others := shot.others_on_line(battle):
        return others, f"It also hits {listed([other.name for other in others])}"
    if shot.shield and not shot.missile.entangles:
        return [shot.shield], f"A {shot.need - 1} hits {shot.shield.name} instead"
    return [], ""


def _menu(battle: Battle, id: str) -> Iterator[Offer[Step | None]]:
    model = battle.models[id]
    if warrior(model).missiles or not warrior(model).magic:
        yield from _shots(battle, model)
    yield from magic.offers(battle, model)


def _shots(battle: Battle, model: Model) -> Iterator[Offer[Step]]:
    if reason := why_not_shoot(battle, model):
        yield barred("shoot", "Shoot", reason)
        return
    found = False
    for shot in aims(battle, model):
        found = True
        which = f" ({shot.missile.name})" if shot.missile.once else ""
        yield Option(
            key_of(shot),
            f"Shoot {shot.target.name}{which}",
            Shoot(model.id, shot.target.id, shot.missile.name),
            hint="hits" if shot.missile.line else f"{shot.need}+",
            target=shot.target.id,
            explain=partial(_explain, battle, shot),
        )
    if not found:
        yield barred("shoot", "Shoot", "no target it can hit")


@saved("mordheim.choose-shots")
class ChooseShots(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        def able(model: Model) -> bool:
            if not why_not_shoot(battle, model) and any(aims(battle, model)):
                return True
            return bool(warrior(model).spells) and magic.can_cast(battle, model)

        models = battle.side(self.side)
        who = "shooter or a caster" if any(warrior(m).spells for m in models) else "shooter"
        if step := await Decision(
            self.side,
            "shoot",
            f"Pick a {who}, then click its target",
            [Option("done", "End shooting", None, passes=True)],
            models=Able(models, able),
            menu=partial(_menu, battle),
        ):
            battle.then(step, self)


@saved("mordheim.shoot")
class Shoot(Step):
    model: str
    target: str
    missile: str

    async def run(self, battle: Battle) -> None:
        shooter = battle.models[self.model]
        target = battle.models[self.target]
        shot = aim(battle, shooter, target, missile_of(warrior(shooter), self.missile))
        if shot and shooter.on_table and target.on_table:
            await roll_shot(battle, shot)


async def roll_shot(battle: Battle, shot: Aim) -> None:
    """Roll and record a shot."""
    shooter = shot.shooter
    target = shot.target
    missile = shot.missile
    bs = stat(battle, shooter, "bs")
    reasons = [
        f"{missile.name} at {inches(shot.gap)}",
        f"BS {bs} hits on {to_hit_at_range(bs)}+",
        *shot.tally.reasons,
    ]
    others = shot.others_on_line(battle)
    dice = await roll_to_hit(shot.attack, shot.shots, shooter.side, reasons, shot.tally.rules)
    shooter = await _having_shot(battle, shot)
    hits = [shot.attack.scoring(die) for die in dice if die >= shot.need]
    if hits and missile.entangles:
        await _entangle(battle, shooter, target)
    elif hits:
        harm = await resolve(battle, target, hits, shooter)
        text = f"{shooter.name} shoots {target.name}{harm.words}."
        await suffer(battle, "shot", text, harm, shooter)
    else:
        text = f"{shooter.name} shoots at {target.name} and misses ({shot.need}+)."
        await suffer(battle, "shot", text, Harm(target, Outcome.UNHURT), shooter, label="Miss")
    for other in others:
        await _also_hit(battle, shot, other, [shot.hit], "The blast also hits")
    strays = [shot.hit for die in dice if die == shot.need - 1]
    if shot.shield and strays and not missile.entangles and not battle.result:
        battle.explain("A shot that misses by exactly 1 strikes the cover.")
        await _also_hit(battle, shot, shot.shield, strays, "The shot strays, and hits")


async def _having_shot(battle: Battle, shot: Aim) -> Model:
    shooter = shot.shooter.marked(Mark.SHOT)
    missile = shot.missile
    if must_reload(warrior(shooter), missile):
        shooter = shooter.marked(Mark.RELOADING, RELOADS_FOR)
    if missile.once:
        shooter = shooter.marked(used_mark(missile))
    unseen = missile.stealthy and shooter.has(Mark.HIDDEN)
    if unseen and not await passes(battle, shot.target, "i", "to spot the shooter"):
        return shooter
    return shooter.without(Mark.HIDDEN)


async def _entangle(battle: Battle, shooter: Model, target: Model) -> None:
    if await passes(battle, target, "s"):
        text = f"{target.name} tears free of {shooter.name}'s net."
        label = "Free"
    else:
        text = f"{shooter.name} nets {target.name}."
        label = "Netted"
        target = target.marked(Mark.NETTED, NETTED_FOR)
    await suffer(battle, "shot", text, Harm(target, Outcome.UNHURT), shooter, label=label)


async def _also_hit(battle: Battle, shot: Aim, other: Model, hits: list[Hit], words: str) -> None:
    shooter = battle.models[shot.shooter.id]
    other = battle.models[other.id]
    if other.on_table and not battle.result:
        harm = await resolve(battle, other, hits, shooter)
        text = f"{words} {other.name}{harm.words}."
        await suffer(battle, "shot", text, harm, None if other.side == shooter.side else shooter)
