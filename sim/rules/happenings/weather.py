"""Happenings that lie on the whole table, for a few turns or for good."""

from collections.abc import Iterator

from sim.engine.battle import Battle, Step
from sim.engine.dice import Pick, Roll
from sim.engine.events import Headline
from sim.engine.hooks import Modifier
from sim.engine.parts import CASUALTY, Model
from sim.engine.queries.display import Standing
from sim.engine.queries.rulings import Bars
from sim.engine.saved import saved
from sim.engine.words import count, listed
from sim.rules.happenings.happening import (
    Happening,
    HappeningsState,
    exposed,
    lasts,
    marked,
    strike_each,
)
from sim.rules.happenings.haunts import BURNING, STORM
from sim.systems.mordheim.aiming import ready_missiles
from sim.systems.mordheim.checks import passes
from sim.systems.mordheim.harm import hazard, inflict
from sim.systems.mordheim.hooks import (
    BogReach,
    ExtraRange,
    HalfPace,
    Handicap,
    StatChange,
    ToHit,
    Wounded,
)
from sim.systems.mordheim.shooting import why_not_shoot
from sim.systems.mordheim.warriors import standing, warrior
from sim.systems.mordheim.wounding import Hit, Outcome

SPORES = "spores"
HAIL = "hail"
DOWNPOUR = "downpour"
BOUGHS = "boughs"
GORE = "gore"
SWELTER = "swelter"
HEADWIND = "headwind"
TAILWIND = "tailwind"
DAMP = "damp"
"""What the storm has rolled for one shooter, this turn."""
FOR_GOOD = 1_000_000
"""The turns left to an effect that never ends."""
MOST_TAILWIND = 6
"""The most inches that the wind adds to a weapon's range."""

_IN_BRIEF = {
    SPORES: "Spores: half Movement, −1 to hit",
    HAIL: "Hail: −1 to hit in the open",
    DOWNPOUR: "Heavy hail: −2 to hit in the open",
    STORM: "Storm: wild shots, wider bogs",
    BOUGHS: "Boughs fall on a 1 each turn",
    GORE: "Killers in melee test Strength or fall",
    SWELTER: "Swelter: −1 M and Ld in armour",
}
_ENDINGS = {
    SPORES: "The spores settle.",
    HAIL: "The hail stops.",
    STORM: "The storm blows over.",
    SWELTER: "The air cools.",
}


async def spores(happening: Happening, _: object) -> None:
    turns = await Roll("turns", sides=3)
    story = "everyone moves at half speed, at −1 to hit and −2 on Initiative tests"
    happening.tell(
        f"for {count(turns, 'turn')} {story}.",
        happening.battle.state(HappeningsState).under(SPORES, turns),
    )


async def hail(happening: Happening, _: object) -> None:
    rounds = await Roll("rounds", sides=3)
    story = f"for {count(rounds, 'round')}, models out of cover are at −1 to hit. It may get worse."
    happening.tell(story, happening.battle.state(HappeningsState).under(HAIL, 2 * rounds))
    happening.battle.then(RollForHail())


async def storm(happening: Happening, _: object) -> None:
    battle = happening.battle
    turns = await Roll("turns", sides=3)
    fires = marked(battle, BURNING)
    story = f'for {count(turns, "turn")} the wind takes every shot, and bogs reach 1" further.'
    if fires:
        story += f" The fire in {listed([piece.name for piece in fires])} goes out."
    doused = [piece.without(BURNING) for piece in fires]
    happening.tell(story, battle.state(HappeningsState).under(STORM, turns), *doused, on=fires)


async def boughs(happening: Happening, _: object) -> None:
    story = "from now on, on a 1 as a player's turn begins, a bough falls on one of that warband."
    happening.tell(story, happening.battle.state(HappeningsState).under(BOUGHS, FOR_GOOD))


async def gore(happening: Happening, _: object) -> None:
    story = "from now on, whoever kills in close combat passes a Strength test or is knocked down."
    happening.tell(story, happening.battle.state(HappeningsState).under(GORE, FOR_GOOD))


async def swelter(happening: Happening, _: object) -> None:
    turns = await Roll("turns")
    story = "models in light or heavy armour have −1 Movement and −1 Leadership"
    happening.tell(
        f"for {count(turns, 'turn')} {story}.",
        happening.battle.state(HappeningsState).under(SWELTER, turns),
    )


def sheltered(battle: Battle, model: Model) -> bool:
    base = model.footprint
    return any(p.traits.blocks_sight and base.touches(p.shape) for p in battle.terrain.values())


@saved("happenings.pelt")
class RollForHail(Step):
    async def run(self, battle: Battle) -> None:
        if await Roll("hail", need=6) < 6:
            return
        story = "Everyone out of cover takes an S1 hit, and is at −2 to hit this turn."
        state = battle.state(HappeningsState).under(DOWNPOUR, 1)
        card = Headline("Hail", "It worsens", story)
        battle.record("happening", "The hail comes down like slingstones.", state, headline=card)
        bare = [model for model in exposed(battle) if not sheltered(battle, model)]
        await strike_each(battle, bare, Hit(1), "Hail")


@saved("happenings.bough")
class RollForBough(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        ours = [model for model in exposed(battle) if model.side == self.side]
        if not ours:
            return
        if await Roll("falling bough", side=self.side, reasons=["one falls on 1"]) > 1:
            return
        model = await Pick("victim", ours)
        if await passes(battle, model, "i"):
            battle.record("happening", f"{model.name} dodges a falling bough.", side=self.side)
        else:
            await hazard(battle, model, Hit(4), "A falling bough")


@saved("happenings.gusts")
class RollForWind(Step):
    """Rolled for each shooter before it picks a target, since the wind can change its range."""

    side: int

    async def run(self, battle: Battle) -> None:
        for model in battle.side(self.side):
            if why_not_shoot(battle, model):
                continue
            missiles = ready_missiles(model)
            effects = []
            reach = max(missile.range for missile in missiles) + MOST_TAILWIND
            if not any(model.within(reach, enemy) for enemy in battle.enemies(self.side)):
                continue
            if any(missile.powder for missile in missiles):
                dry = await Roll("powder", side=self.side, need=4) >= 4
                model = model.marked(DAMP, not dry)
                effects.append("dry powder" if dry else "damp powder")
            if not all(missile.powder for missile in missiles):
                if await Roll("wind", side=self.side, need=4) < 4:
                    model = model.marked(HEADWIND)
                    effects.append("the wind against it: −1 to hit")
                else:
                    model = model.marked(TAILWIND, await Roll("extra range", side=self.side))
                    effects.append(f'the wind behind it: {model.count(TAILWIND)}" more range')
            battle.record("wind", f"{model.name} has {listed(effects)}.", model, side=self.side)


async def after_kill(battle: Battle, moment: Wounded) -> None:
    killer = battle.models[moment.attacker]
    victim = battle.models[moment.victim]
    if not (lasts(battle, GORE) and moment.melee and victim.where == CASUALTY and standing(killer)):
        return
    if await passes(battle, killer, "s"):
        battle.record("happening", f"{killer.name} keeps its feet.", side=killer.side)
    else:
        text = f"The thirsty ground heaves, and {killer.name} is knocked down."
        await inflict(battle, killer, Outcome.KNOCKED_DOWN, text)


def pass_time(battle: Battle) -> None:
    """At the end of each turn."""
    state = battle.state(HappeningsState)
    left = {}
    for effect, turns in state.spells.items():
        if turns == FOR_GOOD:
            left[effect] = turns
        elif turns > 1:
            left[effect] = turns - 1
    calmed = [
        model.without(HEADWIND, TAILWIND, DAMP)
        for model in battle.models.values()
        if model.has(HEADWIND, TAILWIND, DAMP)
    ]
    battle.note("The weather wears on.", state.but(spells=left), *calmed)
    for effect in state.spells:
        if effect not in left and effect in _ENDINGS:
            battle.record("happening", _ENDINGS[effect])


def to_hit(battle: Battle, query: ToHit) -> Iterator[Modifier]:
    if lasts(battle, SPORES):
        yield Modifier("spores", -1)
    if lasts(battle, HAIL) and not sheltered(battle, query.attacker):
        yield Modifier("hail", -2 if lasts(battle, DOWNPOUR) else -1)
    if query.missile and not query.missile.powder and query.attacker.has(HEADWIND):
        yield Modifier("headwind", -1)


def half_pace(battle: Battle, _: HalfPace) -> list[str]:
    """An answer is the id of a clause to name, and spores have none."""
    return [""] if lasts(battle, SPORES) else []


def handicap(battle: Battle, query: Handicap) -> Iterator[Modifier]:
    if query.stat == "i" and lasts(battle, SPORES):
        yield Modifier("spores", -2)


def stat_change(battle: Battle, query: StatChange) -> Iterator[Modifier]:
    if query.stat in ("m", "ld") and lasts(battle, SWELTER):
        profile = warrior(query.model)
        if not profile.fearless and {"light armour", "heavy armour"} & set(profile.kit):
            yield Modifier("swelter", -1)


def extra_range(battle: Battle, query: ExtraRange) -> Iterator[Modifier]:
    shooter = query.shooter
    if query.missile.powder and shooter.has(DAMP):
        # The gun is given no range, and the model is not barred, as it may have another weapon.
        yield Modifier("damp powder", -int(query.missile.range) - 1)
    elif not query.missile.powder and shooter.has(TAILWIND):
        yield Modifier("tailwind", shooter.count(TAILWIND))


def bars(battle: Battle, query: Bars) -> Iterator[str]:
    model = query.model
    if query.action == "shoot" and model.has(DAMP) and all(m.powder for m in ready_missiles(model)):
        yield "damp powder"


def bog_reach(battle: Battle, _: BogReach) -> Iterator[Modifier]:
    if lasts(battle, STORM):
        yield Modifier("storm", 1)


def forecast(battle: Battle, _: Standing) -> Iterator[str]:
    for effect, turns in battle.state(HappeningsState).spells.items():
        if effect == HAIL and lasts(battle, DOWNPOUR):
            continue
        if turns == FOR_GOOD:
            yield _IN_BRIEF[effect]
        else:
            yield f"{_IN_BRIEF[effect]} ({count(turns, 'turn')})"
