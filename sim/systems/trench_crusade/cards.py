"""What the window shows of a model, a piece of ground and a warband."""

from collections.abc import Iterator

from sim.engine.battle import Battle
from sim.engine.parts import CASUALTY, Model, Terrain
from sim.engine.queries.display import Card, Debrief, Notes, Standing, Stat, Zone, Zones
from sim.engine.queries.rulings import NoRoutTests
from sim.engine.table.walking import standing_in
from sim.engine.words import capital, inches, listed, signed
from sim.systems.trench_crusade import keywords
from sim.systems.trench_crusade.field import DANGEROUS, DIFFICULT, SHELTER, WOODS, foes_of
from sim.systems.trench_crusade.morale import breaking_point, fallen, losses
from sim.systems.trench_crusade.options import options
from sim.systems.trench_crusade.rolls import dice_for, shaken
from sim.systems.trench_crusade.troops import hindrances, pace, soldier


def card(model: Model) -> Card:
    profile = soldier(model)
    slowed = tuple(f"halved for {cause}" for cause in hindrances(model))
    stats = (
        Stat("Move", inches(pace(model)), -1 if slowed else 0, slowed),
        Stat("Ranged", signed(profile.ranged)),
        Stat("Melee", signed(profile.melee)),
        Stat("Armour", signed(profile.armour) if profile.armour else "0"),
    )
    weapons = tuple(keywords.weapons(model))
    rules = tuple(keywords.keywords(model))
    return Card(model.name, f"{model.base} base", stats, keywords.COLUMNS, weapons, rules)


def notes(battle: Battle, query: Notes) -> Iterator[str]:
    if isinstance(query.piece, Terrain):
        yield from _ground_notes(battle, query.piece)
        return
    model = query.piece
    if not model.on_table:
        return
    if foes := foes_of(battle, model):
        yield f"In melee with {listed([foe.name for foe in foes])}"
    if piece := standing_in(battle.pieces(*SHELTER, *DIFFICULT), model):
        yield f"In {piece.name}: {listed(_effects(piece))}"
    if reasons := dice_for(battle, model).reasons:
        yield f"Dice on its rolls: {', '.join(reasons)}"


def _effects(piece: Terrain) -> list[str]:
    kinds = {"cover": SHELTER, "difficult": DIFFICULT, "dangerous": DANGEROUS}
    return [effect for effect, those in kinds.items() if piece.kind in those]


def _ground_notes(battle: Battle, piece: Terrain) -> Iterator[str]:
    if piece.traits.impassable:
        yield "Impassable, and it blocks sight. A model that touches it, partly hidden, has cover."
    if piece.kind in SHELTER:
        yield "Cover: −1 die to attack a model in it or just behind it."
    if piece.kind in WOODS:
        yield "Models see into it and out of it, but not through it."
    if piece.kind in DIFFICULT:
        yield f'Difficult: each inch costs {options(battle).difficult_cost:g}".'
    if piece.kind in DANGEROUS:
        yield "Dangerous: a Risky roll on entering or activating in it, and an injury on failing."


def standing_of(battle: Battle, query: Standing) -> Iterator[str]:
    side = query.side
    line = f"Down or out {fallen(battle, side)}"
    if any(battle.gather(NoRoutTests())):
        yield line
    elif shaken(battle, side):
        yield f"{line}, Shaken"
    else:
        yield f"{line}, morale at {breaking_point(battle, side)}"


def auras(battle: Battle, query: Zones) -> Iterator[Zone]:
    """The selected model's own, and those of its enemies, which it might walk into."""
    selected = query.selected
    if not selected:
        return
    for model in (selected, *battle.enemies(selected.side)):
        if not model.on_table:
            continue
        for aura in soldier(model).auras:
            region = model.footprint.offset(aura.within).simplify(0.02)
            label = f"{capital(aura.name)}: {keywords.dice_in_words(aura.enemy_dice)}"
            yield Zone(region, label, side=model.side, follows=model.id)


def debrief(battle: Battle, query: Debrief) -> Iterator[tuple[str, str]]:
    force = battle.force(query.side)
    lost = listed([model.name for model in force if model.where == CASUALTY])
    yield f"Lost {losses(battle, query.side)} of {len(force)}", lost or "nobody"
