"""What a mission may ask of Trench Crusade: an action of its own, and Glorious Deeds."""

from collections.abc import Iterator

from sim.engine.battle import Battle, Step
from sim.engine.events import Blow, Event
from sim.engine.parts import CASUALTY, Model
from sim.engine.queries.rulings import Deed, Deeds
from sim.engine.saved import saved
from sim.geometry.plane import EPS
from sim.systems.trench_crusade.attacks import COVER, LONG_RANGE
from sim.systems.trench_crusade.falls import FALL
from sim.systems.trench_crusade.field import foes_of
from sim.systems.trench_crusade.hooks import Action
from sim.systems.trench_crusade.rolls import dice_for, shaken, success_roll
from sim.systems.trench_crusade.troops import MOST_MARKERS, Mark, is_elite, side_of

DEEDS = {
    "topple": 'making an enemy fall 3" or more',
    "rise-and-slay": "putting an enemy Out of Action in an activation that began Down",
    "long-shot": "shooting an ELITE enemy Out of Action at long range, and in cover",
    "sixth-blood": "giving an enemy its sixth Blood",
    "steady": "passing a morale check",
    "melee-kill": "putting an enemy Out of Action in melee",
    "double-charge": "reaching two enemies with one charge",
}


@saved("trench-crusade.task")
class Task(Action):
    """A mission's claim. If it is `tested`, it takes a success roll that is not Risky."""

    done: Step
    missed: Step
    tested: bool

    async def perform(self, battle: Battle, model: Model) -> None:
        if not self.tested:
            battle.then(self.done)
            return
        roll = await success_roll(battle, model, "claim", dice_for(battle, model))
        text = f"{model.name} {'passes' if roll.passed else 'fails'} the roll to claim{roll.stop}"
        battle.record("task", text, roll.model, side=model.side)
        battle.then(self.done if roll.passed else self.missed)


def deeds_done(battle: Battle, query: Deeds) -> Iterator[Deed]:
    slipped = any(event.kind == "edge" for event in query.events)
    attack: Event | None = None
    for event in query.events:
        if event.kind in ("shoot", "fight") and event.cues:
            attack = event
        if event.kind == "morale" and event.side is not None and not shaken(battle, event.side):
            yield Deed("steady", event.side)
        for change in event.changes:
            before = change.before
            after = change.after
            if not isinstance(before, Model) or not isinstance(after, Model) or after.side is None:
                continue
            enemy = 1 - after.side
            if event.kind == "fall" and slipped and before.z - after.z >= FALL - EPS:
                yield Deed("topple", enemy)
            if before.count(Mark.BLOOD) < MOST_MARKERS <= after.count(Mark.BLOOD):
                yield Deed("sixth-blood", enemy)
            if event.kind == "charge" and after.on_table and len(foes_of(battle, after)) > 1:
                yield Deed("double-charge", after.side, after.id)
            if attack and before.on_table and after.where == CASUALTY:
                yield from _in_slaying(battle, attack, before)


def _in_slaying(battle: Battle, attack: Event, victim: Model) -> Iterator[Deed]:
    blow = attack.cues[0]
    if not isinstance(blow, Blow) or not blow.source:
        return
    slayer = battle.models[blow.source]
    if slayer.side == victim.side:
        return
    reasons = " ".join(reason for roll in attack.dice for reason in roll.reasons)
    hard_shot = str(LONG_RANGE) in reasons and str(COVER) in reasons
    done = {
        "rise-and-slay": slayer.has(Mark.STOOD),
        "melee-kill": not blow.ranged,
        "long-shot": is_elite(victim) and hard_shot,
    }
    yield from (Deed(id, side_of(slayer), slayer.id) for id, met in done.items() if met)
