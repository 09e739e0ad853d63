"""Damage, and the falls that bring it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Handful, Roll
from sim.engine.events import Blow, Headline, Walk
from sim.engine.offers import Place
from sim.engine.parts import CASUALTY, Model, Part
from sim.engine.saved import saved
from sim.engine.scoring import with_more
from sim.engine.table.carrying import held_markers
from sim.engine.table.falling import Landings, at_open_edge
from sim.engine.table.heights import part_name, works_of
from sim.engine.words import count, inches
from sim.geometry.plane import EPS
from sim.geometry.prisms import DEADLY
from sim.systems.warcry.fighters import Runemark, fighter, side_of
from sim.systems.warcry.hooks import Citation, DeadlyFloors
from sim.systems.warcry.measuring import EDGE, aloft, course_of, ladder_of, parts_within
from sim.systems.warcry.options import options
from sim.systems.warcry.outcomes import Damage, rolled
from sim.systems.warcry.state import Standings, carried
from sim.systems.warcry.tokens import Drop

DEADLY_REACH = 1.0

# Warcry, "Falling": the damage for each face of an impact die.
IMPACT = {1: 3, 2: 1, 3: 1, 4: 0, 5: 0, 6: 0}


def hurt(
    battle: Battle,
    victim: str,
    damage: int,
    text: str,
    *parts: Part,
    source: Model | None = None,
    ranged: bool = False,
    rules: Iterable[str] = (),
    headline: Headline | None = None,
) -> None:
    """Record `text` and what the damage does. `text` ends where a colon can follow."""
    model = battle.models[victim]
    left = max(0, model.wounds - damage)
    outcome = f"{damage} damage" if damage else "no damage"
    shown = "No damage"
    changed: list[Part] = [model.but(wounds=left)]
    if not left:
        outcome += f", and {model.name} is taken down"
        shown = "Taken down"
        changed = take_down(battle, model)
    elif damage:
        outcome += f", {left} left"
        shown = f"−{damage}"
    battle.record(
        "attack" if source else "damage",
        f"{text}: {outcome}.",
        *parts,
        *changed,
        side=(source or model).side,
        rules=rules,
        cues=[Blow(source.id if source else None, victim, shown, ranged, damage > 0)],
        headline=headline,
    )


def damage_words(hits: int, damage: int, criticals: int, critical: int) -> str:
    """How an attack's damage adds up, if it does any."""
    parts = []
    if hits:
        parts.append(f"{count(hits, 'hit')} at {damage} damage")
    if criticals:
        unit = "" if hits else " damage"
        parts.append(f"{count(criticals, 'critical')} at {critical}{unit}")
    return f"{', and '.join(parts)}." if parts else ""


def take_down(battle: Battle, model: Model) -> list[Part]:
    """The parts to record. Its treasure is dropped when the running step ends."""
    standings = battle.state(Standings)
    lost = with_more(standings.lost, side_of(model), fighter(model).points)
    changed: list[Part] = [model.but(where=CASUALTY, wounds=0, marks={}), standings.but(lost=lost)]
    if token := carried(battle, model):
        changed.append(token.but(carrier=None))
        battle.then(Drop(token.id, model.id))
    return changed


async def impact(battle: Battle, id: str, dice: int = 1, rules: Sequence[str] = ()) -> None:
    model = battle.models[id]
    chart = [f"{IMPACT[1]} damage for a 1, and {IMPACT[2]} for a 2 or 3"]
    rolls = await Handful("impact", dice, side=model.side, need=4, reasons=chart)
    battle.explain(f"A drop of {inches(options(battle).long_drop)} or more brings impact damage.")
    damage = sum(IMPACT[roll] for roll in rolls)
    hurt(battle, id, damage, f"{model.name} lands {'hard' if damage else 'well'}", rules=rules)


def is_long_drop(battle: Battle, drop: float) -> bool:
    """Whether it brings impact damage."""
    return drop >= options(battle).long_drop - EPS


def fall_damage(battle: Battle, drop: float, dice: int = 1) -> Damage:
    return rolled(tuple(IMPACT.values()), dice if is_long_drop(battle, drop) else 0)


def deadly_near(battle: Battle, model: Model) -> tuple[str, Sequence[str]] | None:
    """What would harm a fighter that fell here, and the rule that says so."""
    for piece, part in parts_within(battle, model, DEADLY_REACH, DEADLY):
        return part_name(piece, part), battle.gather(Citation("deadly"))
    for deadly_floor in battle.gather(DeadlyFloors()):
        if deadly_floor.ground.within(DEADLY_REACH, model.footprint, model.z):
            return deadly_floor.ground.name, [deadly_floor.rule]
    return None


def landings_for(battle: Battle, model: Model, gone: Sequence[str] = ()) -> Landings:
    """As if the `gone` pieces were not there."""
    course = course_of(battle, model)
    if gone:
        standing = (piece for piece in battle.terrain.values() if piece.id not in gone)
        course = replace(course, works=works_of(standing))
    return Landings(course, model, options(battle).fall_within)


@saved("warcry.fall")
class Fall(Step):
    """With `doomed`, a fighter that has nowhere lower to go is taken down even on a platform."""

    model: str
    dice: int = 1
    doomed: bool = False
    gone: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    cause: str = ""

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        if not model.on_table or not model.z:
            return
        battle.explain(self.cause)
        landings = landings_for(battle, model, self.gone)
        if not landings.spots:
            self._with_nowhere_to_land(battle, model)
            return
        place = Place(
            "land", f"Place {model.name}", model, landings.room, landings.objection, landings.landed
        )
        prompt = f"{model.name} falls: choose where it lands"
        landed = await Decision(1 - side_of(model), "fall", prompt, [place], about=landings)
        drop = model.z - landed.z
        battle.record(
            "fall",
            f"{model.name} falls {inches(drop)}.",
            landed,
            *held_markers(battle, [landed]),
            side=model.side,
            rules=self.rules,
            cues=[Walk(model.id, (model.at, landed.at))],
        )
        if is_long_drop(battle, drop):
            await impact(battle, model.id, self.dice, self.rules)
        if battle.models[model.id].on_table and (deadly := deadly_near(battle, landed)):
            name, rules = deadly
            damage = await Roll("deadly terrain", side=model.side)
            hurt(battle, model.id, damage, f"{model.name} lands by {name}", rules=rules)

    def _with_nowhere_to_land(self, battle: Battle, model: Model) -> None:
        if self.doomed or aloft(battle, model):
            text = f"{model.name} falls with nowhere to land, and is taken down."
            cue = Blow(None, model.id, "Taken down", harmed=True)
            gone = take_down(battle, model)
            battle.record("fall", text, *gone, side=model.side, rules=self.rules, cues=[cue])
        else:
            battle.record("fall", f"{model.name} has nowhere to fall, and stays.", side=model.side)


def ladder_rules(battle: Battle, model: Model) -> list[str]:
    """The scenario's clause to name, if a fighter is climbing a steep bridge."""
    ladder = ladder_of(battle, model)
    return battle.gather(Citation("hanging-bridge")) if ladder and ladder.kind == "bridge" else []


def may_fall(battle: Battle, model: Model) -> bool:
    """Whether being attacked would bring a falling test."""
    if aloft(battle, model):
        return True
    return not fighter(model).has(Runemark.FLY) and at_open_edge(battle, model, EDGE)


async def falling_test(battle: Battle, id: str) -> None:
    model = battle.models[id]
    if not model.on_table or not may_fall(battle, model):
        return
    rules = ladder_rules(battle, model)
    where = "with no platform under it" if aloft(battle, model) else "at an open edge"
    battle.explain(f"It was attacked {where}, and falls on a 1.")
    steady = await Roll("falling test", side=model.side, need=2, rules=rules) > 1
    text = f"{model.name} {'keeps' if steady else 'loses'} its footing."
    battle.record("falling-test", text, side=model.side)
    if not steady:
        battle.then(Fall(id))
