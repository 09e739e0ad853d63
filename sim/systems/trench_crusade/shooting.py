"""The Shoot action: single shots, bursts and blasts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import shapely

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.dice import Roll
from sim.engine.hooks import Tally
from sim.engine.offers import Offer, Option, Place, Preview, barred
from sim.engine.parts import Marker, Model
from sim.engine.ranges import Range
from sim.engine.saved import saved
from sim.engine.table.heights import spot_of
from sim.engine.words import capital, inches, inches_over, listed, percent
from sim.geometry.bases import Base, Footprint
from sim.geometry.plane import Point
from sim.systems.trench_crusade.armoury import Weapon
from sim.systems.trench_crusade.attacks import (
    Attack,
    hit_of,
    marksmanship,
    resolve,
    roll_attack,
    roll_to_hit,
)
from sim.systems.trench_crusade.blasts import caught, scatter
from sim.systems.trench_crusade.field import foes_of, look, sight
from sim.systems.trench_crusade.hooks import Action, forbidden
from sim.systems.trench_crusade.injuries import injure
from sim.systems.trench_crusade.odds import passes
from sim.systems.trench_crusade.rolls import dice_for
from sim.systems.trench_crusade.troops import Mark, acting, side_of, soldier

BURST_SPREAD = 6.0
"""The targets of one burst are within so many inches of each other."""
STRAYS_ON = 3
"""The highest D6 on which a shot into melee goes at a friend."""
_NEARBY = f"within {inches(BURST_SPREAD)} of its earlier targets"


def why_not_fire(model: Model, weapon: Weapon) -> str:
    shots = model.count(Mark.SHOTS)
    if shots >= weapon.actions or (shots and not model.has(weapon.fired)):
        return "has shot"
    if weapon.rules.one_use and model.has(weapon.used_up):
        return f"has used its {weapon.name}"
    busy = model.has(Mark.CHARGED) or (model.has(Mark.FOUGHT) and not weapon.rules.pistol)
    if busy and not weapon.rules.assault:
        return "not after a charge or a fight"
    if model.has(Mark.MOVED, Mark.DASHED) and soldier(model).weighed_down_by(weapon):
        return "too heavy to move and fire"
    return ""


def why_not_shoot(battle: Battle, model: Model) -> str:
    reasons = [why_not_fire(model, weapon) for weapon in soldier(model).guns]
    if all(reasons):
        return reasons[0] if reasons else "no ranged weapon"
    if reason := forbidden(battle, model, "shoot"):
        return reason
    return "in melee" if foes_of(battle, model) else ""


def loaded(model: Model) -> list[Weapon]:
    return [weapon for weapon in soldier(model).guns if not why_not_fire(model, weapon)]


def shots(battle: Battle, model: Model, weapon: Weapon, only: str = "") -> Iterator[Attack]:
    for enemy in model.near(weapon.range, battle.enemies(model.side)):
        if only in ("", enemy.id) and sight(battle, model, enemy).seen:
            yield Attack(model, enemy, weapon)


def offers(battle: Battle, model: Model, only: str = "") -> Iterator[Offer[Action]]:
    """Those that are aimed at a model, or `only` at the one with this id."""
    if reason := why_not_shoot(battle, model):
        yield barred("shoot", "Shoot", reason)
        return
    found = False
    for weapon in loaded(model):
        for shot in shots(battle, model, weapon, only):
            found = True
            yield _offer(battle, shot)
    if not found and not lobs(battle, model):
        yield barred("shoot", "Shoot", "no enemy in range and sight")


def lobs(battle: Battle, model: Model) -> list[Place[Action]]:
    blasts = [weapon for weapon in soldier(model).guns if weapon.blast]
    if not blasts or why_not_shoot(battle, model):
        return []
    enemies = battle.enemies(model.side)
    return [
        _lob(battle, model, weapon)
        for weapon in blasts
        if not why_not_fire(model, weapon) and model.near(weapon.range + weapon.blast, enemies)
    ]


def shot_key(shot: Attack) -> str:
    return f"shoot {shot.target.id} {shot.weapon.name}"


def _offer(battle: Battle, shot: Attack, earlier: tuple[str, ...] = ()) -> Option[Action]:
    model = shot.attacker
    target = shot.target
    weapon = shot.weapon
    which = f" ({weapon.name})" if len(soldier(model).guns) > 1 else ""
    return Option(
        shot_key(shot),
        f"Shoot {target.name}{which}",
        Shoot(model.id, target.id, weapon.name, earlier),
        hint=shot.hint(battle),
        target=target.id,
        explain=partial(_explain, battle, shot),
    )


def _explain(battle: Battle, shot: Attack) -> Preview:
    model = shot.attacker
    weapon = shot.weapon
    notes = []
    if weapon.automatic > 1:
        notes.append(f"Each of {weapon.automatic} shots. Shift+click fires only one")
    preview = shot.preview(battle, *notes)
    if weapon.blast:
        preview = _with_blast(preview, battle, model, weapon, shot.target.at, shot.target.z)
    if friends := foes_of(battle, shot.target):
        stray = f"On 1–{STRAYS_ON} it goes at {listed([m.name for m in friends], 'or')} instead"
        preview = replace(preview, warning=f"{stray}. {preview.warning}".removesuffix(". "))
    return preview


def _with_blast(
    preview: Preview, battle: Battle, model: Model, weapon: Weapon, at: Point, z: float = 0.0
) -> Preview:
    struck = caught(battle, model, (*at, z), weapon)
    enemies = listed([victim.name for victim in struck if victim.side != model.side])
    friends = listed([victim.name for victim in struck if victim.side == model.side])
    return replace(
        preview,
        lines=[*preview.lines, f"The blast catches {enemies or 'no enemy'}"],
        warning=friends and f"The blast also catches your own {friends}",
        blast=Range("Blast", Footprint(at, 0), weapon.blast),
    )


def _fired(model: Model, weapon: Weapon) -> Model:
    model = model.marked(Mark.SHOTS, model.count(Mark.SHOTS) + 1).marked(weapon.fired)
    if weapon.rules.one_use:
        model = model.marked(weapon.used_up)
    if soldier(model).weighed_down_by(weapon):
        model = model.marked(Mark.FIRED_HEAVY)
    return model if weapon.rules.assault else model.marked(Mark.FIRED_NO_ASSAULT)


@saved("trench-crusade.shoot")
class Shoot(Action):
    """One shot. `earlier` holds the targets so far of the burst that it belongs to."""

    target: str
    weapon: str
    earlier: tuple[str, ...] = ()

    async def perform(self, battle: Battle, model: Model) -> None:
        weapon = soldier(model).weapon(self.weapon)
        target = battle.models[self.target]
        if not target.on_table:
            return
        target = await _stray(battle, model, target)
        shot = Attack(model if self.earlier else _fired(model, weapon), target, weapon)
        if weapon.blast:
            await _resolve_blast(battle, shot)
        else:
            await resolve(battle, shot)
        battle.then(KeepFiring(self.model, self.weapon, (*self.earlier, self.target)))


async def _resolve_blast(battle: Battle, shot: Attack) -> None:
    """A critical counts only against the model that it was aimed at."""
    centre = spot_of(shot.target)
    roll = await roll_to_hit(battle, shot)
    if not roll.passed:
        await scatter(battle, shot.attacker, centre, shot.weapon, roll.total)
        return
    for victim in caught(battle, shot.attacker, centre, shot.weapon):
        critical = roll.critical and victim.id == shot.target.id
        await injure(battle, victim.id, hit_of(shot.weapon, critical))


async def _stray(battle: Battle, model: Model, target: Model) -> Model:
    """Whom a shot into melee really goes at."""
    friends = foes_of(battle, target)
    if not friends:
        return target
    battle.explain(f"A shot into melee goes at a friend on 1 to {STRAYS_ON}.")
    if await Roll("into melee (50%)", side=model.side, need=STRAYS_ON + 1) > STRAYS_ON:
        text = f"{model.name} picks {target.name} out of the melee."
        battle.record("stray", text, side=model.side)
        return target
    battle.record("stray", f"{model.name}'s aim strays onto a friend.", side=model.side)
    return await Decision(
        side_of(model),
        "stray",
        "The shot strays: choose the friend that it goes at",
        [Option(friend.id, friend.name, friend, target=friend.id) for friend in friends],
    )


@saved("trench-crusade.keep-firing")
class KeepFiring(Action):
    """The rest of a burst, and then reloading."""

    weapon: str
    earlier: tuple[str, ...]

    async def perform(self, battle: Battle, model: Model) -> None:
        weapon = soldier(model).weapon(self.weapon)
        left = weapon.automatic - len(self.earlier)
        near = self._near(battle, model, weapon) if left else ()
        choices: list[Offer[Action | None]] = [_offer(battle, s, self.earlier) for s in near]
        choices.append(Option("cease", "Cease fire", None, passes=True))
        where = "at the same target" if weapon.rules.one_target else _NEARBY
        prompt = f"{model.name} has {left} more to fire, {where}"
        step = await Decision(side_of(model), "burst", prompt, choices, about=near, repeats=True)
        if step:
            battle.then(step)
        elif weapon.rules.reload and acting(model):
            text = f"{model.name} reloads, which ends its activation."
            battle.record("reload", text, model.without(Mark.ACTIVE), side=model.side)

    def _near(self, battle: Battle, model: Model, weapon: Weapon) -> Sequence[Attack]:
        earlier = [battle.models[id] for id in self.earlier]
        only = self.earlier[0] if weapon.rules.one_target else ""
        return [
            shot
            for shot in shots(battle, model, weapon, only)
            if all(shot.target.within(BURST_SPREAD, other) for other in earlier)
        ]


def _lob_dice(battle: Battle, model: Model, weapon: Weapon) -> Tally:
    return dice_for(battle, model, marksmanship(model, weapon))


def _lob(battle: Battle, model: Model, weapon: Weapon) -> Place[Action]:
    def why_not(at: Point, _: float | None) -> str | None:
        point = Footprint(at, 0)
        if not point.on_table(battle.scenario.table):
            return "That spot is off the table"
        if not point.within(weapon.range, model.footprint):
            far = inches_over(point.gap(model.footprint), weapon.range)
            return f"{far} is beyond the range of {inches(weapon.range)}"
        seen = look(battle, model.footprint, point, (model.z, 0))
        return None if seen.seen else f"That spot is {seen.why}"

    hint = f"{percent(passes(_lob_dice(battle, model, weapon).total))} to hit"
    preview = Preview(f"{capital(weapon.name)}: {hint}")
    return Place(
        f"lob {weapon.name}",
        f"{capital(weapon.name)} at a spot",
        Marker("The blast", "blast", Base("round", 2 * weapon.blast, 2 * weapon.blast), id="blast"),
        lambda: model.footprint.offset(weapon.range) & shapely.box(0, 0, *battle.scenario.table),
        why_not,
        lambda at, _: Lob(model.id, weapon.name, at),
        hint=hint,
        explain=partial(_with_blast, preview, battle, model, weapon),
    )


@saved("trench-crusade.lob")
class Lob(Action):
    """A blast aimed at a point."""

    weapon: str
    at: Point

    async def perform(self, battle: Battle, model: Model) -> None:
        weapon = soldier(model).weapon(self.weapon)
        dice = _lob_dice(battle, model, weapon)
        roll = await roll_attack(battle, _fired(model, weapon), weapon, dice)
        struck = caught(battle, model, (*self.at, 0.0), weapon) if roll.passed else []
        names = listed([victim.name for victim in struck]) or "nobody"
        text = f"{model.name} lobs its {weapon.name} and "
        text += f"catches {names}." if roll.passed else f"misses{roll.stop}"
        battle.record("shoot", text, roll.model, side=model.side)
        for victim in struck:
            await injure(battle, victim.id, hit_of(weapon, False))
        if not roll.passed:
            await scatter(battle, model, (*self.at, 0.0), weapon, roll.total)
