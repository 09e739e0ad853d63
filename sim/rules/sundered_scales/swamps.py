"""Swamps, the spawning pools that some of them are, and the pylons that energise those."""

from collections.abc import Iterator, Sequence
from functools import partial

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.dice import Handful, Roll
from sim.engine.events import Headline
from sim.engine.goals import Area, Avoid, Dangers
from sim.engine.hooks import Modifier
from sim.engine.parts import Model, Terrain
from sim.engine.table.tremors import Tremor
from sim.engine.words import listed
from sim.geometry.prisms import DEADLY, Prism
from sim.rules.sundered_scales.options import options
from sim.systems.warcry.fighters import Runemark, fighter, side_of
from sim.systems.warcry.harm import hurt
from sim.systems.warcry.hooks import (
    DOUBLE,
    TRIPLE,
    Abilities,
    Ability,
    ActionSite,
    ActionSites,
    DeadlyFloor,
    DeadlyFloors,
    StrengthChange,
    ToughnessChange,
    Use,
)
from sim.systems.warcry.measuring import parts, parts_within
from sim.systems.warcry.outcomes import (
    D6,
    ChangesFloor,
    Harms,
    OneOf,
    Outcome,
    OutcomeOption,
    at_least,
    mean_of,
)
from sim.systems.warcry.state import hand

STRENGTH = "swamp.strength"
TOUGHNESS = "swamp.toughness"
SPAWNING = "pool.spawning"
POOL_DEADLY = "pool.deadly"
RUSHED = "pylon.rushed"
CAUTIOUS = "pylon.cautious"
BACKLASH = "pylon.backlash"
ENERGISED = "energised"
POOL = "pool"
PANEL = "panel"


def swamp_of(battle: Battle, model: Model) -> Terrain | None:
    """The swamp that a fighter is wholly within, on the floor."""
    if model.z or not model.on_table:
        return None
    for swamp in battle.pieces("swamp"):
        if swamp.shape.near(model.at, 0) and model.footprint.wholly_in(swamp.shape):
            return swamp
    return None


def lower_strength(battle: Battle, query: StrengthChange) -> Iterator[Modifier]:
    if query.weapon.melee and (swamp := swamp_of(battle, query.model)):
        yield Modifier(f"Strength in {swamp.name}", -options(battle).swamp_strength, STRENGTH)


def lower_toughness(battle: Battle, query: ToughnessChange) -> Iterator[Modifier]:
    if swamp := swamp_of(battle, query.model):
        yield Modifier(f"Toughness in {swamp.name}", -options(battle).swamp_toughness, TOUGHNESS)


def pools_of(battle: Battle, pylon: Terrain) -> list[Terrain]:
    def find() -> list[Terrain]:
        reach = options(battle).pool_within
        built = [part for piece, part in parts(battle) if piece.id == pylon.id]
        return [
            swamp
            for swamp in battle.pieces("swamp")
            if any(part.within(reach, swamp.footprint, 0) for part in built)
        ]

    return battle.remember(("pools", pylon.id), find)


def pools(battle: Battle) -> list[Terrain]:
    by_id = {pool.id: pool for pylon in battle.pieces("pylon") for pool in pools_of(battle, pylon)}
    return list(by_id.values())


def deadly_floors(battle: Battle, _: DeadlyFloors) -> Sequence[DeadlyFloor]:
    def find() -> list[DeadlyFloor]:
        within = options(battle).pool_harms == "walking"
        live = [pool for pool in battle.pieces("swamp") if pool.has(ENERGISED)]
        return [
            DeadlyFloor(Prism(p.shape, 0, 0, (DEADLY,), p.name), POOL_DEADLY, within) for p in live
        ]

    return battle.remember("perils", find)


def dangers(battle: Battle, query: Dangers) -> Sequence[Avoid]:
    rule = options(battle)
    walks = not fighter(query.model).has(Runemark.FLY)

    def find() -> Iterator[Avoid]:
        penalty = rule.swamp_strength + rule.swamp_toughness
        for swamp in battle.pieces("swamp"):
            area = Area(swamp.footprint)
            yield Avoid(swamp.name, area, penalty=penalty, wholly=True)
            if swamp.has(ENERGISED) and walks and rule.pool_harms == "walking":
                yield Avoid(swamp.name, area, wounds=mean_of(D6))  # On its way out.

    return battle.remember(("swamp dangers", walks), lambda: list(find()))


def _switched(battle: Battle, model: Model, pylon: Terrain, energise: bool) -> list[Outcome]:
    changed = [pool for pool in pools_of(battle, pylon) if pool.has(ENERGISED) != energise]
    outcomes: list[Outcome] = [ChangesFloor(pool.shape, energise) for pool in changed]
    if energise and _live(battle, pylon):
        outcomes.append(Harms(model, D6))
    return outcomes


def _deciphered(battle: Battle, model: Model, pylon: Terrain, dice: int) -> list[Outcome]:
    """There is a pick only if some dice are high enough and some are not."""
    high = at_least(options(battle).energise_on)
    energised = _switched(battle, model, pylon, True)
    dormant = _switched(battle, model, pylon, False)
    return [
        OneOf([energised], chance=high**dice),
        OneOf([dormant], chance=(1 - high) ** dice),
        OneOf([energised, dormant], chance=1 - high**dice - (1 - high) ** dice),
    ]


def _live(battle: Battle, pylon: Terrain) -> bool:
    return any(pool.has(ENERGISED) for pool in pools_of(battle, pylon))


def abilities(battle: Battle, query: Abilities) -> Iterator[Ability]:
    model = query.model
    if panels := parts_within(battle, model, options(battle).reach, PANEL):
        pylon, _ = panels[0]
        bar = "" if pools_of(battle, pylon) else "no pool is near"
        need = options(battle).energise_on
        yield Ability(
            "Rushed Deciphering",
            DOUBLE,
            f"on {need}+ the pylon's pools are energised, and on less they are dormant",
            partial(_decipher, pylon, False),
            bar,
            outcomes=lambda _: _deciphered(battle, model, pylon, 1),
        )
        yield Ability(
            "Cautious Deciphering",
            TRIPLE,
            f"roll as many dice as the value and pick one: {need}+ energises the pylon's pools",
            partial(_decipher, pylon, True),
            bar,
            by_value=True,
            outcomes=partial(_deciphered, battle, model, pylon),
        )


def sites(battle: Battle, query: ActionSites) -> Iterator[ActionSite]:
    model = query.model
    reach = options(battle).reach
    if not (sets := hand(battle, side_of(model)).sets):
        return
    for pylon, panel in parts_within(battle, model, query.within + reach, PANEL):
        dice = max((value for size, value in sets if size >= TRIPLE), default=1)
        area = Area(panel.footprint, reach, panel.bottom)
        outcomes = _deciphered(battle, model, pylon, dice)
        yield ActionSite(f"work {pylon.name}", area, outcomes, takes_action=False)


async def _decipher(pylon: Terrain, cautious: bool, battle: Battle, use: Use) -> None:
    side = side_of(use.model)
    energise = await _pick_a_die(battle, use.model, pylon, use.value if cautious else 1)
    backlash = energise and _live(battle, pylon)
    near = pools_of(battle, pylon)
    state = ENERGISED if energise else "dormant"
    story = f"{listed([pool.name for pool in near])} {'is' if len(near) == 1 else 'are'} {state}"
    cues = [Tremor(pool.id, "flare" if energise else "stir", state.capitalize()) for pool in near]
    title = "The pool flares" if energise else "The pool lies still"
    battle.record(
        "pylon",
        f"{use.opening}: {story}.",
        *use.paid,
        *(pool.marked(ENERGISED, energise) for pool in near),
        side=side,
        rules=[CAUTIOUS if cautious else RUSHED, SPAWNING],
        cues=cues,
        headline=Headline(pylon.name, title, f"{story}."),
    )
    if backlash:
        battle.explain("A pool of this pylon's was energised already.")
        damage = await Roll("backlash", side=side)
        text = f"{pylon.name} lashes back at {use.model.name}"
        hurt(battle, use.model.id, damage, text, rules=[BACKLASH])


async def _pick_a_die(battle: Battle, model: Model, pylon: Terrain, dice: int) -> bool:
    """Whether the die that is picked energises the pools."""
    need = options(battle).energise_on
    rolls = await Handful("deciphering", dice, side=side_of(model), need=need)
    # Dice with the same effect are one offer, which shows the highest of them.
    highest = {ENERGISED if roll >= need else "dormant": roll for roll in sorted(rolls)}
    offers = []
    for state, roll in highest.items():
        energise = state == ENERGISED
        outcomes = _switched(battle, model, pylon, energise)
        offers.append(OutcomeOption(state, f"Pick the {roll}: {state}", energise, outcomes))
    prompt = f"The dice show {listed([str(roll) for roll in rolls])}. Pick one"
    return await Decision(side_of(model), "decipher", prompt, offers, about=pylon)
