"""Happenings that befall one model, and those that are left to the campaign."""

from collections.abc import Sequence

from sim.engine.battle import Battle, Step
from sim.engine.dice import Pick, Roll, row_for
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.engine.table.walking import standing_in
from sim.engine.words import listed
from sim.geometry.plane import EPS
from sim.rules.happenings.arrivals import ambush, beside
from sim.rules.happenings.bestiary import BESTIARY
from sim.rules.happenings.happening import Happening, HappeningsState, warriors
from sim.systems.mordheim.checks import passes
from sim.systems.mordheim.fights import Fights, engaged
from sim.systems.mordheim.harm import hazard, inflict, lose_wounds, suffer
from sim.systems.mordheim.hooks import Wounded
from sim.systems.mordheim.sight import woods_at
from sim.systems.mordheim.specials import Trait
from sim.systems.mordheim.warriors import Mark, standing, warrior
from sim.systems.mordheim.wounding import Hit, Outcome

FEVERISH = "feverish"
STRAYED = 8.0
"""A mad boar charges only a model that is this far from every other."""
BESIDE_TREES = 2.0
"""A hero must be this near a forest to find a strange growth."""
FIND = "makes a find, to settle after the game"


def henchmen(battle: Battle) -> list[Model]:
    return [model for model in warriors(battle) if not warrior(model).hero]


def people(battle: Battle) -> list[Model]:
    return [model for model in henchmen(battle) if not warrior(model).has(Trait.ANIMAL)]


def in_forest(battle: Battle) -> list[Model]:
    return [model for model in warriors(battle) if woods_at(battle, model)[0]]


def idle(battle: Battle) -> list[Model]:
    """Standing, and in no fight."""
    return [model for model in warriors(battle) if standing(model) and not engaged(battle, model)]


def small(battle: Battle) -> list[Model]:
    return [model for model in warriors(battle) if not warrior(model).has(Trait.LARGE)]


def prey(battle: Battle) -> list[Model]:
    return [m for m in warriors(battle) if not m.has(Mark.FLEEING) and beside(battle, "wolf", m)]


def strays(battle: Battle) -> list[Model]:
    def is_alone(model: Model) -> bool:
        others = (other for other in battle.on_table() if other is not model)
        return all(other.gap(model) >= STRAYED - EPS for other in others)

    return [
        model
        for model in in_forest(battle)
        if is_alone(model) and not model.has(Mark.FLEEING) and beside(battle, "mad boar", model)
    ]


def heroes_by_trees(battle: Battle) -> list[Model]:
    forests = battle.pieces("forest")
    return [
        model
        for model in idle(battle)
        if warrior(model).hero
        and any(model.footprint.touches(piece.shape, BESIDE_TREES) for piece in forests)
        and beside(battle, "oak", model)
    ]


def by_the_swamp(battle: Battle) -> list[Model]:
    return warriors(battle) if battle.pieces("swamp") else []


def _report(battle: Battle, model: Model, text: str) -> None:
    battle.record("happening", f"{model.name} {text}.", side=model.side)


async def voices(happening: Happening, models: Sequence[Model]) -> None:
    battle = happening.battle
    called = []
    for side in (0, 1):
        if ours := [model for model in models if model.side == side]:
            called.append(await Pick("victim", ours))
    happening.tell(
        f"something calls to {listed([m.name for m in called])}: a Leadership test to stay."
    )
    for model in called:
        if battle.result:
            return
        if await passes(battle, model, "ld"):
            _report(battle, model, "does not listen")
        else:
            text = f"{model.name} wanders off among the trees, and is out of action."
            await inflict(battle, model, Outcome.OUT, text)


async def purse(happening: Happening, models: Sequence[Model]) -> None:
    model = await Pick("victim", models)
    state = happening.battle.state(HappeningsState)
    if await passes(happening.battle, model, "ld"):
        deed = f"hands over a purse of {await Roll('crowns', 2) + 10} crowns"
    else:
        deed = "pockets a purse, and will leave the warband after the game"
    happening.tell(f"{model.name} {deed}.", state.with_find(model.side, model.name, deed))


async def mad_boar(happening: Happening, models: Sequence[Model]) -> None:
    model = await Pick("victim", models)
    story = f"a fearless boar bursts from the thicket and charges {model.name}, who has strayed."
    await ambush(happening, "mad boar", model, story, charging=True)


async def wolf(happening: Happening, models: Sequence[Model]) -> None:
    model = await Pick("victim", models)
    story = f"a wolf springs at {model.name}. Its bite brings a fever."
    await ambush(happening, "wolf", model, story, charging=True)


_GROWTHS = "1 an oak, 2 a plant, 3 a fruit, 4 a toadstool, 5–6 a find"
_TASTES = {
    "fruit": "1 knocks down, 2–5 stun, 6 puts out of action",
    "toadstool": "1 stuns, 2 knocks down, 6 is a find",
}
# Mordheim, "Random happenings", 31: what a hero suffers for eating each, by D6.
EATING: dict[str, dict[tuple[int, ...], Outcome]] = {
    "fruit": {
        (1,): Outcome.KNOCKED_DOWN,
        (2, 3, 4, 5): Outcome.STUNNED,
        (6,): Outcome.OUT,
    },
    "toadstool": {
        (1,): Outcome.STUNNED,
        (2,): Outcome.KNOCKED_DOWN,
        (3, 4, 5, 6): Outcome.UNHURT,  # A 6 is also a find.
    },
}


async def strange_growth(happening: Happening, heroes: Sequence[Model]) -> None:
    battle = happening.battle
    hero = await Pick("victim", heroes)
    found = battle.state(HappeningsState).with_find(hero.side, hero.name, FIND)
    match roll := await Roll("what grows there", reasons=[_GROWTHS]):
        case 1:
            await ambush(
                happening, "oak", hero, f"an oak wakes and seizes {hero.name}.", charging=False
            )
        case 2:
            await ambush(
                happening, "plant", hero, f"a toothed plant snaps at {hero.name}.", charging=False
            )
        case 3 | 4:
            what = "fruit" if roll == 3 else "toadstool"
            happening.tell(f"{hero.name} is tempted by a {what}: a Leadership test to leave it be.")
            if await passes(battle, hero, "ld"):
                _report(battle, hero, f"leaves the {what} alone")
            else:
                await _taste(battle, hero, what)
        case _:
            happening.tell(f"{hero.name} {FIND}.", found)


async def _taste(battle: Battle, hero: Model, what: str) -> None:
    roll = await Roll(what, reasons=[_TASTES[what]])
    eats = f"{hero.name} eats the {what}"
    outcome = row_for(roll, EATING[what])
    if outcome == Outcome.STUNNED and warrior(hero).has(Trait.NO_PAIN):
        outcome = Outcome.KNOCKED_DOWN
    if outcome:
        await inflict(battle, hero, outcome, f"{eats}, and is {outcome.label.lower()}.")
    elif roll == 6:
        found = battle.state(HappeningsState).with_find(hero.side, hero.name, FIND)
        battle.record("happening", f"{eats}, and {FIND}.", found, side=hero.side)
    else:
        _report(battle, hero, f"eats the {what}, and is none the worse")


async def well(happening: Happening, models: Sequence[Model]) -> None:
    battle = happening.battle
    model = await Pick("victim", models)
    happening.tell(
        f"{model.name} drops down a well, out of all reach until it passes an Initiative test.",
        model.without(Mark.STUCK, Mark.HIDDEN).marked(Mark.TRAPPED),
        battle.state(Fights).left_by(model.id),
    )
    await hazard(battle, battle.models[model.id], Hit(3), "The fall")


@saved("happenings.climb")
class Climb(Step):
    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        if not model.on_table or not model.has(Mark.TRAPPED):
            return
        if await passes(battle, model, "i"):
            text = f"{model.name} climbs out of the well."
            battle.record("happening", text, model.without(Mark.TRAPPED), side=model.side)
        else:
            _report(battle, model, "slips back down the well")


async def tentacle(happening: Happening, models: Sequence[Model]) -> None:
    battle = happening.battle
    swamp = max(battle.pieces("swamp"), key=lambda piece: round(piece.outline.polygon.area, 9))
    gaps = [round(model.footprint.gap(swamp.footprint), 6) for model in models]
    nearest = [model for model, gap in zip(models, gaps, strict=True) if gap == min(gaps)]
    model = await Pick("victim", nearest)
    where = "in" if standing_in([swamp], model) else "from"
    story = f"something {where} {swamp.name} seizes {model.name}: a Strength test to break free."
    happening.tell(story, on=[swamp])
    if await passes(battle, model, "s"):
        _report(battle, model, "tears itself free")
    else:
        text = f"{model.name} is dragged under, and is out of action."
        await inflict(battle, model, Outcome.OUT, text)


async def snare(happening: Happening, models: Sequence[Model]) -> None:
    battle = happening.battle
    model = await Pick("victim", models)
    wood = woods_at(battle, model)[0]
    assert wood
    happening.tell(f"{model.name} steps in a trap in {wood.name}.", on=[wood])
    outcome = Outcome.OUT if warrior(model).has(Trait.ANIMAL) else Outcome.KNOCKED_DOWN
    await inflict(battle, model, outcome, f"{model.name} is {outcome.label.lower()} in the snare.")


async def roots(happening: Happening, models: Sequence[Model]) -> None:
    battle = happening.battle
    model = await Pick("victim", models)
    happening.tell(
        f"a root curls round the foot of {model.name}: an Initiative test to stay upright."
    )
    if await passes(battle, model, "i"):
        _report(battle, model, "keeps its feet")
    else:
        await inflict(battle, model, Outcome.KNOCKED_DOWN, f"{model.name} trips, and is down.")


async def for_the_campaign(happening: Happening, _: object) -> None:
    text = "trade, loot or mutation, to look up and settle after the game"
    state = happening.battle.state(HappeningsState).with_find(
        happening.side, f"Happening {happening.number}", text
    )
    happening.tell(f"result {happening.number} is {text}.", state)


async def bitten(battle: Battle, moment: Wounded) -> None:
    biter = battle.models[moment.attacker]
    victim = battle.models[moment.victim]
    if biter.side is not None or warrior(biter).group != BESTIARY["wolf"].name:
        return
    if not victim.on_table or victim.has(FEVERISH) or warrior(victim).has(Trait.IMMUNE_TO_POISON):
        return
    if await passes(battle, victim, "t"):
        _report(battle, victim, "takes no fever from the bite")
    else:
        text = f"{victim.name} takes a fever from the bite."
        battle.record("happening", text, victim.marked(FEVERISH), side=victim.side)


@saved("happenings.fever")
class Fever(Step):
    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        if not model.on_table or not model.has(FEVERISH):
            return
        roll = await Roll("fever", side=model.side, reasons=["a wound on 1, a cure on 6"])
        if roll == 1:
            harm = await lose_wounds(battle, model, [(Hit(0), 0)], None)
            await suffer(battle, "hazard", f"The fever grips {model.name}{harm.words}.", harm)
        elif roll == 6:
            text = f"{model.name} shakes off the fever."
            battle.record("happening", text, model.without(FEVERISH), side=model.side)
