"""What the window shows of a warrior and of a warband."""

from collections.abc import Iterator

from sim.engine.battle import Battle
from sim.engine.parts import Model, Terrain
from sim.engine.queries.display import Card, Debrief, Notes, Standing, Stat
from sim.engine.queries.rulings import NoRoutTests
from sim.engine.table.walking import going, nearest, standing_in
from sim.engine.words import inches, listed
from sim.systems.mordheim import keywords
from sim.systems.mordheim.checks import changes, stat
from sim.systems.mordheim.endings import losses, must_test_for_rout, rout_point
from sim.systems.mordheim.fights import opponents
from sim.systems.mordheim.options import options
from sim.systems.mordheim.sight import WOODS, sight, woods_at
from sim.systems.mordheim.specials import CHARACTERISTICS, Characteristic, label_of
from sim.systems.mordheim.warriors import Mark, warrior


def card(battle: Battle, model: Model) -> Card:
    rank = "Hero" if warrior(model).hero else "Henchman"
    return Card(
        model.name,
        f"{rank} · {model.base} base",
        tuple(_stat(battle, model, name) for name in CHARACTERISTICS),
        keywords.COLUMNS,
        tuple(keywords.weapons(battle, model)),
        tuple(keywords.keywords(battle, model)),
    )


def _stat(battle: Battle, model: Model, name: Characteristic) -> Stat:
    printed = getattr(warrior(model).stats, name)
    if name == "w":
        return Stat.of(label_of(name), model.wounds, printed)
    reasons = map(str, changes(battle, model, name))
    return Stat.of(label_of(name), stat(battle, model, name), printed, reasons)


def notes(battle: Battle, query: Notes) -> Iterator[str]:
    if isinstance(query.piece, Terrain):
        yield from _ground_notes(battle, query.piece)
        return
    model = query.piece
    if model.has(Mark.RELOADING):
        yield "Reloading"
    if not model.on_table:
        return
    if foes := opponents(battle, model):
        yield f"Fighting {listed([foe.name for foe in foes])}"
    yield _going_note(battle, model)
    if not foes and (enemy := nearest(model, battle.enemies(model.side))):
        seen = sight(battle, model, enemy)
        how = "seen" if seen.seen else "not seen"
        if seen.why:
            how += f": {seen.why}"
        yield f"Nearest enemy {inches(model.gap(enemy))}, {how}"


def _going_note(battle: Battle, model: Model) -> str:
    piece = standing_in(battle.terrain.values(), model)
    cost = going(battle, model, piece).cost if piece else 1
    if not piece or cost <= 1:
        return "In the open, full Movement"
    if woods_at(battle, model).within:
        where = "Inside"
    elif piece.kind == "swamp":
        where = "In"
    else:
        where = "At the edge of"
    return f'{where} {piece.name}: each inch costs {cost:g}"'


def _ground_notes(battle: Battle, piece: Terrain) -> Iterator[str]:
    tuned = options(battle)
    if piece.kind in WOODS:
        yield f'Each inch costs {tuned.forest_cost:g}". It blocks sight.'
        yield f"Inside, models see and are seen only within {inches(tuned.forest_sight)}."
    elif piece.kind == "swamp":
        yield f'Each inch costs {tuned.swamp_cost:g}".'
        yield "Nobody charges through it, and it can suck a model down."


def standing_of(battle: Battle, query: Standing) -> Iterator[str]:
    out = f"Out of action {losses(battle, query.side)}"
    if any(battle.gather(NoRoutTests())):
        yield out
    elif must_test_for_rout(battle, query.side):
        yield f"{out}, rout test each turn"
    else:
        yield f"{out}, rout test at {rout_point(battle, query.side)}"


def debrief(battle: Battle, query: Debrief) -> Iterator[tuple[str, str]]:
    yield "Out of action", f"{losses(battle, query.side)} of {len(battle.force(query.side))}"
