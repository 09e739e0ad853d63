"""The right-hand panel's pages: the scenario, the selected piece, the forces and the rules."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import shapely
from pygame import Rect

from sim.app.editor.fielding import Fielding
from sim.app.editor.forms import HIGH, Forms, buttons, dotted
from sim.app.editor.slots import Slot, slots, spoken, starter
from sim.app.editor.survey import Thing
from sim.app.file_list import FileList
from sim.app.keyboard import with_decimal_points
from sim.app.ui import Action, Column
from sim.engine.errors import BadInput
from sim.engine.parts import BUILDING, KINDS, Terrain
from sim.engine.rule import Inches, Rule, Scenario, System
from sim.engine.study import Study
from sim.engine.words import count, inches
from sim.files import catalogue, rosters
from sim.files.drafts import changed, entries
from sim.files.features import USUAL_FLOORS, written_parts
from sim.files.rewriting import Place
from sim.files.scenario_format import (
    TABLE_SIDES,
    Handling,
    MarkerEntry,
    PieceEntry,
    ScenarioFile,
    TerrainEntry,
    ZoneEntry,
)
from sim.files.schema import read_as
from sim.files.shapes import EXACT, corners, figure
from sim.files.starts import Placing
from sim.files.templates import with_system
from sim.render import theme

_NAME = slots(ScenarioFile)["name"]
_SIDE = Slot("table", Inches, required=True, least=TABLE_SIDES[0], most=TABLE_SIDES[1])
_SPOT = Slot("place", Inches, required=True, least=0, most=TABLE_SIDES[1])
_LAYOUTS = {"file": "As designed", "seeded": "Scattered by the seed", "players": "Placed in turn"}


def games() -> dict[str, str]:
    return {id: kind.title for id, kind in catalogue.systems().items()} | {"": "Terrain study"}


def note(column: Column, words: str) -> None:
    column.text(words, 12.5, theme.MUTED)
    column.take(8)


def draw_scenario(column: Column, forms: Forms) -> None:
    bench = forms.bench
    forms.field(column, ("name",), _NAME)

    def play(system: str) -> None:
        if system != bench.survey.system.id and (system or bench.get(("system",))):
            bench.become(with_system(bench.draft.data, system))

    rect = forms.labelled(column, "Game", share=0.7)
    forms.pick(rect, "system", "Game", games(), bench.get(("system",)) or "", play)

    def resize(axis: int, typed: str) -> None:
        size = [figure(side) for side in bench.survey.table]
        bench.put(
            ("table",), changed(size, (axis,), figure(_SIDE.read(with_decimal_points(typed))))
        )

    rect = forms.labelled(column, "Table", share=0.7)
    for axis, cell in enumerate(_pair(column, rect, "×")):
        size = inches(bench.survey.table[axis], 2)
        tip = ("West to east", "South to north")[axis]
        forms.typist.box(
            column.ui,
            cell,
            f"table.{axis}",
            size,
            partial(resize, axis),
            align=0.5,
            tip=f"{tip}: 48, 4ft or 120cm",
        )
    grounds = {name: spoken(name) for name in theme.GROUNDS}
    for key, label, labels in (("ground", "Ground", grounds), ("layout", "Terrain", _LAYOUTS)):
        chosen = bench.get((key,)) or slots(ScenarioFile)[key].default
        forms.pick(
            forms.labelled(column, label, share=0.7),
            key,
            label,
            labels,
            chosen,
            partial(bench.put, (key,)),
        )
    column.heading("Briefing")
    forms.paragraph(column, ("briefing",), slots(ScenarioFile)["briefing"])
    if bench.get(("start", "memory")):
        column.heading("Saved position")
        note(
            column,
            "Play takes up the game where it was, with its round, scores, fights and states.",
        )
        buttons(column, [("Start at round 1 instead", bench.start_afresh)])
    column.heading("On the table")
    things = [thing for thing in bench.survey.things if thing.place[0] != "start"]
    for thing in things[:80]:
        kind = getattr(thing.pieces[0], "kind", "model") if thing.pieces else "zone"
        column.choice(
            thing.name, kind, partial(setattr, bench, "chosen", [thing.place]), hover=thing
        )
    if not things:
        note(column, "Nothing yet. Pick some terrain at the left, and click on the table.")


def _pair(column: Column, rect: Rect, between: str) -> list[Rect]:
    column.ui.line(between, rect, 14, theme.MUTED, align=0.5)
    return column.ui.column(rect).cells(2, HIGH, 22)


def draw_selection(column: Column, forms: Forms) -> None:
    bench = forms.bench
    selection = forms.bench.selection
    if not selection:
        return note(column, "Click something on the table to see it here.")
    thing = selection[0]
    alone = len(selection) == 1
    column.text(thing.name if alone else count(len(selection), "thing"), 19, bold=True)
    west, south, east, north = shapely.total_bounds([each.region for each in selection]).tolist()
    corners = f" · {count(len(thing.outline.points), 'corner')}" if alone and thing.outline else ""
    note(column, f"{inches(east - west)} × {inches(north - south)}{corners}")
    if alone:
        _draw_thing(column, forms, thing)
    centre = bench.centre()

    def put(axis: int, typed: str) -> None:
        way = _SPOT.read(with_decimal_points(typed)) - centre[axis]
        bench.nudge(way * (1 - axis), way * axis)

    for axis, cell in enumerate(_pair(column, forms.labelled(column, "Centre", share=0.7), ",")):
        tip = ("From the west edge", "From the south edge")[axis]
        forms.typist.box(
            column.ui,
            cell,
            f"centre.{axis}",
            inches(centre[axis], 2),
            partial(put, axis),
            align=0.5,
            tip=tip,
        )
    column.take(8)
    buttons(
        column,
        [
            ("Turn left", partial(bench.nudge, turn=-15)),
            ("Turn right", partial(bench.nudge, turn=15)),
        ],
    )
    copies = any(each.place[0] not in ("start", "forces") for each in selection)
    return buttons(column, [("Copy", bench.copy if copies else None), ("Remove", bench.remove)])


def _draw_thing(column: Column, forms: Forms, thing: Thing) -> None:
    bench = forms.bench
    place = thing.place
    piece = thing.pieces[0] if thing.pieces else None
    if isinstance(piece, Terrain):
        forms.field(column, (*place, "name"), Slot("name", str, piece.name))

        def become(kind: str) -> None:
            data = changed(bench.draft.data, (*place, "type"), None)
            data = changed(data, (*place, "floors"), None)
            bench.become(changed(data, (*place, "kind"), kind))

        kinds = {kind: spoken(kind) for kind in KINDS}
        forms.pick(
            forms.labelled(column, "Kind", share=0.7), "kind", "Kind", kinds, piece.kind, become
        )
        if types := KINDS[piece.kind].types:
            labels: dict[Any, str] = {None: "Not set"} | {each: spoken(each) for each in types}
            put = partial(bench.put, (*place, "type"))
            forms.pick(
                forms.labelled(column, "Type", share=0.7),
                "type",
                "Type",
                labels,
                piece.type or None,
                put,
            )
        _draw_parts(column, forms, place, piece)
    elif place[0] == "markers":
        forms.form(column, place, MarkerEntry, ("name", "kind", "base"))
        forms.sparse(column, place, Handling, "Let it be carried, or removed")
    elif place[0] == "zones":
        forms.form(column, place, ZoneEntry, ("name", "id"))
    elif place[0] == "pieces":
        forms.form(column, place, PieceEntry, ("name", "base", "side", "files", "ranks", "facing"))
    elif piece and len(thing.places) == 1:
        forms.form(column, place, Placing, ("facing", "z", "wounds"))
    elif thing.zone:
        note(column, "The force that starts at this edge deploys inside it.")


def _draw_parts(column: Column, forms: Forms, place: Place, piece: Terrain) -> None:
    """A feature's parts, or a building's, are written into the file before they are edited."""
    bench = forms.bench
    if bench.get((*place, "parts")):
        forms.form(column, place, TerrainEntry, ("parts",))
        return
    if not piece.parts:
        return

    def write_out() -> None:
        entry = {"id": piece.id, "name": piece.name, "kind": piece.kind}
        outline = {"outline": corners(piece.shape.points, EXACT)} if piece.kind == BUILDING else {}
        bench.put(place, entry | outline | {"parts": written_parts(piece)})

    if piece.kind == BUILDING:
        floors = replace(slots(TerrainEntry)["floors"], default=USUAL_FLOORS)
        forms.field(column, (*place, "floors"), floors)
    buttons(column, [("Edit its parts", write_out)])


def draw_forces(column: Column, forms: Forms, draw_zone: Callable[[int], object]) -> None:
    bench = forms.bench
    system = forms.bench.survey.system
    if system.roster is None:
        return note(
            column,
            "A study has no forces. Choose a game on the Scenario page, or stamp loose models.",
        )
    if len(entries(bench.draft.data, "forces")) != 2:
        return buttons(
            column,
            [("Field two forces", lambda: bench.become(with_system(bench.draft.data, system.id)))],
        )
    for side in (0, 1):
        _draw_force(column, forms, side, partial(draw_zone, side))
        column.take(14)
    return None


@cache
def _rosters(system: System) -> dict[str, str]:
    return rosters.bundled_rosters(system)


def _draw_force(column: Column, forms: Forms, side: int, draw_zone: Action) -> None:
    bench = forms.bench
    ui = column.ui
    survey = forms.bench.survey
    place: Place = "forces", side
    name = str(
        bench.get((*place, "name")) or bench.get((*place, "roster", "name")) or f"Side {side + 1}"
    )
    row = column.take(30)
    ui.box(Rect(row.x, row.y + ui.px(4), ui.px(5), row.h - ui.px(10)), theme.side_colour(side), 3)
    models = survey.scenario.strength(side) if survey.scenario else ""
    edge = "north" if bool(side) != (bench.get(("swap",)) is True) else "south"
    aside = ui.line(" · ".join(filter(None, (models, edge))), row, 12, theme.MUTED, align=1)
    ui.line(
        name,
        Rect(row.x + ui.px(14), row.y, aside.x - row.x - ui.px(20), row.h - ui.px(2)),
        16,
        bold=True,
    )

    def read(path: Path) -> None:
        forms.window.tell(Fielding(forms.window, bench, path, (side,)))

    def choose(stem: str) -> None:
        if stem == "?":
            forms.window.tell(FileList(forms.window, "Open a roster or an army list", read))
        else:
            bench.field(side, stem or {"name": "New force"} | starter(survey.system.roster))

    written = entries(bench.draft.data, "forces")[side]
    chosen = written.get("roster") if isinstance(written, dict) else None
    labels = _rosters(survey.system()) | {"?": "From a file…", "": "Start from nothing"}
    rect = forms.labelled(column, "Roster", share=0.7)
    forms.pick(
        rect,
        dotted((*place, "roster")),
        "Roster",
        labels,
        chosen if isinstance(chosen, str) else "Your own",
        choose,
    )
    forms.field(column, (*place, "name"), Slot("name", str, name))
    placing: tuple[str, Action] = ("Place the models", partial(bench.deploy, side))
    if bench.placed(side):
        placing = "Deploy in play", lambda: bench.become(bench.lifted(side))
    buttons(
        column,
        [
            (f"Draw the {edge} zone", draw_zone if survey.zones or survey.problems else None),
            placing,
        ],
    )
    if isinstance(bench.get((*place, "roster")), dict):
        forms.form(column, (*place, "roster"), survey.system.roster)


def _playable(system: type[System], rule: type[Rule]) -> bool:
    return _installs(system.id, rule.id)


@cache
def _installs(system_id: str, rule_id: str) -> bool:
    system = catalogue.systems().get(system_id, Study)
    rule = catalogue.rules()[rule_id]
    if system is Study:
        return rule.moves_terrain
    try:
        return bool(Scenario("", (48, 48), system(), (read_as(rule, starter(rule)),)).hooks)
    except BadInput:
        return False


def draw_rules(column: Column, forms: Forms) -> None:
    bench = forms.bench
    system = forms.bench.survey.system
    known = catalogue.rules()
    on = [id for id in known if bench.get(("rules", id)) not in (None, False)]
    tunable: list[type[Rule]] = [system] if fields(system) else []
    if not on and not tunable:
        note(column, "No rule is switched on yet.")
    for rule in (*(known[id] for id in on), *tunable):
        place: Place = "rules", rule.id
        off = None if rule is system else partial(bench.put, place, None)
        given = bench.get(place)
        aside = f"{len(given)} set" if isinstance(given, dict) and given else ""
        if inner := forms.fold(
            column, place, rule.title, aside or ("" if off else "core rules"), off
        ):
            for words in list(rule.clauses.values())[:1] if off else ():
                note(inner, words)
            forms.form(inner, place, rule)
            forms.close(column, inner)

    def switch_on(rule: type[Rule]) -> None:
        forms.opened.add(("rules", rule.id))
        bench.put(("rules", rule.id), starter(rule))

    column.heading("Switch on")
    for rule in sorted(
        (known[id] for id in known if id not in on), key=lambda r: not _playable(system, r)
    ):
        if _playable(system, rule):
            column.choice(
                rule.title, "moves terrain" * rule.moves_terrain, partial(switch_on, rule)
            )
        else:
            theirs = [kind.title for kind in catalogue.systems().values() if _playable(kind, rule)]
            whose = " or ".join(theirs) if 0 < len(theirs) < 3 else "a game"
            column.choice(rule.title, f"for {whose}", None)
