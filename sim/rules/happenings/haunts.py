"""Happenings that settle on a piece of terrain. The piece takes its marks along."""

from collections.abc import Iterator, Sequence
from functools import partial

from sim.engine.battle import Battle, Step
from sim.engine.dice import Pick, Roll
from sim.engine.goals import Area, Avoid, Dangers
from sim.engine.hooks import Modifier
from sim.engine.moments import Displaced
from sim.engine.parts import Model, Terrain
from sim.engine.queries.display import Condition, Notes, Zone, Zones
from sim.engine.queries.rulings import Going, PathCost
from sim.engine.saved import saved
from sim.engine.words import count, listed
from sim.rules.happenings.happening import (
    Happening,
    exposed,
    lasts,
    marked,
    occupants,
    occupies,
    strike_each,
)
from sim.systems.mordheim.checks import passes
from sim.systems.mordheim.harm import inflict
from sim.systems.mordheim.hooks import Halt, Hindrance, Hindrances, ToHit
from sim.systems.mordheim.psychology import break_away, immune_to_fear
from sim.systems.mordheim.warriors import Mark, standing
from sim.systems.mordheim.wounding import Hit, Outcome

MIDGES = "midges"
HAUNTED = "haunted"
THORNS = "thorns"
BURNING = "burning"
SHRIEKING = "shrieking"
STORM = "storm"

# Mordheim, "Random happenings", 32, 51 and 53
THORN_HIT = Hit(3)
FIRE_HIT = Hit(3)
HEAT_HIT = Hit(2)
HEAT_RANGE = 2.0
SHRIEK_HIT = Hit(1, saveable=False)
SHRIEK_RANGE = 8.0

CONDITIONS = (
    Condition(MIDGES, "Midges", "stars", on_terrain=True),
    Condition(HAUNTED, "Haunted", "skull", on_terrain=True),
    Condition(THORNS, "Lashing thorns", "swords", on_terrain=True),
    Condition(BURNING, "Burning", "flame", on_terrain=True),
    Condition(SHRIEKING, "Shrieking", "bolt", most=3, on_terrain=True),
)
_NOTES = {
    MIDGES: "Midges: −1 to hit for models in it.",
    HAUNTED: "Haunted: a Leadership test to enter, or flee.",
    THORNS: "Thorns: an S3 hit in each recovery phase spent inside. Leaving is at full speed.",
    BURNING: 'Burning: a fear test to enter. After moving, an S3 hit inside and S2 within 2".',
    SHRIEKING: 'Shrieking: within 8", −1 to hit, and an S1 hit with no save each turn.',
}


def swamps(battle: Battle) -> list[Terrain]:
    return battle.pieces("swamp")


def forests(battle: Battle) -> list[Terrain]:
    return battle.pieces("forest")


def scenery(battle: Battle) -> list[Terrain]:
    return [piece for piece in battle.terrain.values() if piece.kind != "road"]


def flammable(battle: Battle) -> list[Terrain]:
    """No fire starts in a storm."""
    return [] if lasts(battle, STORM) else scenery(battle)


async def midges(happening: Happening, pieces: Sequence[Terrain]) -> None:
    story = "from now on, models in a swamp are at −1 to hit."
    happening.tell(story, *(piece.marked(MIDGES) for piece in pieces), on=pieces)


async def haunting(happening: Happening, pieces: Sequence[Terrain]) -> None:
    battle = happening.battle
    swamp = await Pick("piece", pieces)
    story = f"the drowned stir in {swamp.name}. Whoever is in it, or enters, tests or flees."
    happening.tell(story, swamp.marked(HAUNTED), on=[swamp])
    for model in occupants(battle, swamp):
        if standing(model) and not immune_to_fear(battle, model) and not model.has(Mark.STUCK):
            if await passes(battle, model, "ld", "haunting"):
                battle.record("happening", f"{model.name} keeps its nerve.", side=model.side)
            else:
                battle.record("happening", f"{model.name} loses its nerve.", side=model.side)
                await break_away(battle, model, [swamp.at])
        if battle.result:
            return


@saved("happenings.bolt")
class FleeTheSwamp(Step):
    model: str
    swamp: str

    async def run(self, battle: Battle) -> None:
        if standing(model := battle.models[self.model]) and self.swamp in battle.terrain:
            await break_away(battle, model, [battle.terrain[self.swamp].at])


async def thorns(happening: Happening, pieces: Sequence[Terrain]) -> None:
    battle = happening.battle
    forest = await Pick("piece", pieces)
    story = f"{forest.name} lashes at all inside it, now and in each of their recovery phases."
    happening.tell(story, forest.marked(THORNS), on=[forest])
    await strike_each(battle, occupants(battle, forest), THORN_HIT, "A thorny branch")


async def fire(happening: Happening, pieces: Sequence[Terrain]) -> None:
    piece = await Pick("piece", pieces)
    story = f'{piece.name} bursts into flame. It burns those who stay in it or within 2".'
    happening.tell(story, piece.marked(BURNING), on=[piece])


async def shrieking(happening: Happening, pieces: Sequence[Terrain]) -> None:
    battle = happening.battle
    piece = await Pick("piece", pieces)
    turns = await Roll("turns", sides=3)
    story = f'{piece.name} screams for {count(turns, "turn")}. Within 8" it hurts: −1 to hit.'
    happening.tell(story, piece.marked(SHRIEKING, max(turns, piece.count(SHRIEKING))), on=[piece])
    near = [
        model for model in exposed(battle) if model.footprint.touches(piece.shape, SHRIEK_RANGE)
    ]
    await strike_each(battle, near, SHRIEK_HIT, "The scream")


async def vanishing(happening: Happening, pieces: Sequence[Terrain]) -> None:
    battle = happening.battle
    left = list(pieces)
    gone = []
    number = await Roll("pieces", sides=3)
    for _ in range(min(number, len(left))):
        gone.append(await Pick("piece", tuple(left)))
        left.remove(gone[-1])
    caught = [model for piece in gone for model in occupants(battle, piece)]
    names = listed([piece.name for piece in gone])
    # The card comes first, while there is still something to point at.
    happening.tell(f"the earth opens under {names}. Anyone there must leap clear.", on=gone)
    freed = [model.without(Mark.STUCK) for model in caught]
    text = f"Nothing is left of {names}."
    battle.record("happening", text, *freed, removed=gone)
    for model in freed:
        if battle.result:
            return
        if await passes(battle, model, "i"):
            battle.record("happening", f"{model.name} leaps clear.", side=model.side)
        else:
            text = f"{model.name} goes down with it, and is out of action."
            await inflict(battle, model, Outcome.OUT, text)
    await battle.fire(Displaced(()))


@saved("happenings.fester")
class ThornsAndScreams(Step):
    """What thorns and screams do to these models as their turn begins."""

    models: tuple[str, ...]

    async def run(self, battle: Battle) -> None:
        for piece in marked(battle, THORNS):
            inside = [m for m in occupants(battle, piece) if m.id in self.models]
            await strike_each(battle, inside, THORN_HIT, "A thorny branch", piece)
        for piece in marked(battle, SHRIEKING):
            ours = [m for m in exposed(battle) if m.id in self.models]
            near = [m for m in ours if m.footprint.touches(piece.shape, SHRIEK_RANGE)]
            await strike_each(battle, near, SHRIEK_HIT, "The scream", piece)


@saved("happenings.scorch")
class FireHits(Step):
    """What fires do to these models once they have had their chance to move."""

    models: tuple[str, ...]

    async def run(self, battle: Battle) -> None:
        for piece in marked(battle, BURNING):
            ours = [m for m in exposed(battle) if m.id in self.models]
            inside = [m for m in ours if occupies(m, piece)]
            near = [
                m for m in ours if m not in inside and m.footprint.touches(piece.shape, HEAT_RANGE)
            ]
            await strike_each(battle, inside, FIRE_HIT, "The fire", piece)
            await strike_each(battle, near, HEAT_HIT, "The heat", piece)


def count_down_screams(battle: Battle) -> None:
    """At the end of each turn."""
    for piece in marked(battle, SHRIEKING):
        left = piece.count(SHRIEKING) - 1
        text = f"{piece.name} {'screams on' if left else 'falls silent'}."
        battle.record("happening", text, piece.marked(SHRIEKING, left), quiet=bool(left))


def to_hit(battle: Battle, query: ToHit) -> Iterator[Modifier]:
    model = query.attacker
    pieces = [p for p in battle.terrain.values() if p.marks]
    if any(piece.has(MIDGES) and occupies(model, piece) for piece in pieces):
        yield Modifier("midges", -1)
    if any(p.has(SHRIEKING) and model.footprint.touches(p.shape, SHRIEK_RANGE) for p in pieces):
        yield Modifier("screaming", -1)


def path_cost(battle: Battle, query: PathCost) -> Iterator[Going]:
    if THORNS in query.terrain.marks and occupies(query.model, query.terrain):
        yield Going(1)


def hindrances(battle: Battle, query: Hindrances) -> Iterator[Hindrance]:
    pieces = [p for p in battle.terrain.values() if p.marks and p.has(HAUNTED, BURNING)]
    if not pieces or immune_to_fear(battle, query.model):
        return
    for piece in pieces:
        if piece.has(HAUNTED):
            warning = f"{piece.name} is haunted: Leadership test, or flee"
            yield Hindrance(piece.shape, warning, partial(_enter_haunted, battle, piece))
        if piece.has(BURNING):
            warning = f"{piece.name} burns: fear test"
            yield Hindrance(piece.shape, warning, partial(_enter_fire, battle, piece))


async def _enter_haunted(battle: Battle, piece: Terrain, model: Model) -> Halt | None:
    if await passes(battle, model, "ld", "haunting"):
        return None
    battle.then(FleeTheSwamp(model.id, piece.id))
    return Halt(f"dares not enter {piece.name}")


async def _enter_fire(battle: Battle, piece: Terrain, model: Model) -> Halt | None:
    if await passes(battle, model, "ld", "fear"):
        return None
    return Halt(f"dares not enter {piece.name}")


def dangers(battle: Battle, _: Dangers) -> Iterator[Avoid]:
    for piece in battle.terrain.values():
        if not piece.marks:
            continue
        if piece.has(THORNS):
            yield Avoid("the thorns", Area(piece.footprint), hits=1, strength=THORN_HIT.strength)
        if piece.has(BURNING):
            heat = Area(piece.footprint, HEAT_RANGE)
            yield Avoid("the heat", heat, hits=1, strength=HEAT_HIT.strength)
            # A model in the fire is in the heat's area too, so this is only the difference.
            hotter = FIRE_HIT.strength - HEAT_HIT.strength
            yield Avoid("the fire", Area(piece.footprint), hits=1, strength=hotter)
        if piece.count(SHRIEKING) > 2:  # Any shorter, and it is over by the model's next turn.
            area = Area(piece.footprint, SHRIEK_RANGE)
            yield Avoid("the screaming", area, hits=1, strength=SHRIEK_HIT.strength, penalty=1)


def zones(battle: Battle, _: Zones) -> Iterator[Zone]:
    for mark, reach, label in (
        (THORNS, 0.0, "Thorns: S3"),
        (HAUNTED, 0.0, "Haunted"),
        (BURNING, HEAT_RANGE, 'Fire: S3 inside, S2 within 2"'),
        (SHRIEKING, SHRIEK_RANGE, "Screaming: −1 to hit"),
    ):
        for piece in marked(battle, mark):
            region = battle.remember((mark, piece.id), partial(piece.footprint.offset, reach))
            yield Zone(region, label, "danger", follows=piece.id)


def notes(battle: Battle, query: Notes) -> Iterator[str]:
    if isinstance(piece := query.piece, Terrain):
        yield from (note for mark, note in _NOTES.items() if piece.has(mark))
