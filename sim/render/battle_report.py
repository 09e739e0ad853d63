"""A battle report: one page that needs no other file, with a map and the story of each turn."""

import math
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import pairwise
from pathlib import Path

from jinja2 import Environment
from pygame import Surface

from sim.engine.battle import Battle
from sim.engine.events import Drift, Event, Walk
from sim.engine.queries.display import Debrief, Standing
from sim.geometry.plane import Point, first_part, length_of
from sim.home import ASSETS
from sim.render import theme
from sim.render.camera import Camera
from sim.render.captions import when
from sim.render.encoders import image_of
from sim.render.film import Film, as_it_stood, turn_starts
from sim.render.highlights import own_clauses
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.table import TableView

SHORTEST_ARROW = 0.6


@dataclass(frozen=True)
class Turn:
    title: str
    map: str
    story: Sequence[Event]
    standing: Sequence[Sequence[str]]


def write_report(film: Film, path: Path) -> Iterator[float]:
    whole = film.battle
    span = film.events
    scenario = film.battle.scenario
    starts = [index for index in turn_starts(whole).values() if span.start < index < span.stop]
    battle = as_it_stood(whole, span.start)
    view = TableView()
    turns = []
    sides = range(len(scenario.forces))
    for start, end in pairwise((span.start, *starts, span.stop)):
        before = battle.copy()
        events = whole.events[start:end]
        battle.apply(events[0])
        title = _title(battle)
        for event in events[1:]:
            battle.apply(event)
            title = _title(battle) if event.kind == "turn" else title
        arrows = partial(_draw_moves, before=before, after=battle, events=events)
        scale = max(film.size) * 0.75 / max(scenario.table)
        surface = Surface([max(8, round(side * scale)) for side in scenario.table])
        camera = Camera.fitting(scenario.table, surface.get_rect())
        pen = Pen(surface, camera, surface.width / 800, light=0.08)
        view.draw(pen, Scene(battle), [arrows])
        story = [event for event in events if not event.quiet and event.kind != "round"]
        standing = [battle.gather(Standing(side)) for side in sides]
        turns.append(Turn(title, _inlined(surface), story, standing))
        yield (end - span.start) / len(span)
    named = {id for turn in turns for event in turn.story for id in event.rules}
    template = (ASSETS / "battle-report.html").read_text(encoding="utf-8")
    page = Environment(autoescape=True, trim_blocks=True).from_string(template)
    page.stream(
        scenario=scenario,
        result=battle.result,
        turns=turns,
        debriefs=[battle.gather(Debrief(side)) if battle.result else () for side in sides],
        clauses=[words for id, words in own_clauses(scenario).items() if id in named],
        colours=["#" + bytes(theme.side_colour(side)).hex() for side in (0, 1)],
    ).dump(str(path), "utf-8", "replace")


def _title(battle: Battle) -> str:
    clock = battle.clock
    scenario = battle.scenario
    if clock.side is None or not clock.round:
        return when(battle)
    return f"Turn {clock.turn}: {scenario.side_name(clock.side)}, round {clock.round}"


def _inlined(surface: Surface) -> str:
    image_of(surface).save(file := BytesIO(), "jpeg", quality=82)
    return f"data:image/jpeg;base64,{b64encode(file.getvalue()).decode()}"


def _draw_moves(pen: Pen, before: Battle, after: Battle, events: Sequence[Event]) -> None:
    def arrow(path: Sequence[Point], colour: theme.Colour, width: float) -> None:
        if math.dist(path[0], path[-1]) >= SHORTEST_ARROW:
            pen.arrow(path, theme.INK, width + 1.2)
            pen.arrow(path, colour, width)

    cues = [cue for event in events for cue in event.cues]
    for id, piece in after.terrain.items():
        if (was := before.terrain.get(id)) and was.pose != piece.pose:
            pen.outline(was.shape, theme.GOLD, 1, dashed=True)
            drifts = [cue.path for cue in cues if isinstance(cue, Drift) and cue.terrain == id]
            routed = len(drifts) == 1 and (drifts[0][0], drifts[0][-1]) == (was.at, piece.at)
            arrow(drifts[0] if routed else (was.at, piece.at), theme.GOLD, 2)
    for unit in after.units():
        stood = [before.models.get(model.id) for model in unit]
        if unit[0].unit and (starts := [model.at for model in stood if model and model.on_table]):
            way = _middle(starts), _middle([model.at for model in unit])
            arrow(way, theme.side_colour(unit[0].side), 5)
    for cue in cues:
        if isinstance(cue, Walk) and not (model := after.models[cue.model]).unit:
            short = length_of(cue.path) - model.footprint.radius  # Its head stays in sight.
            arrow(first_part(cue.path, short), theme.side_colour(model.side), 2.5)
    for id, was_there in before.models.items():
        if was_there.on_table and id in after.models and not after.models[id].on_table:
            pen.dot(after.models[id].at, theme.side_colour(was_there.side), 6, 2)


def _middle(points: Sequence[Point]) -> Point:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)
