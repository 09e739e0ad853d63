"""The draft in hand, what is selected, and every change that the mouse or a form can make."""

import math
from collections.abc import Sequence
from typing import Any

import shapely

from sim.app.editor.survey import Survey, Thing
from sim.engine.errors import Refused
from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.engine.table.heights import surfaces
from sim.engine.words import capital
from sim.files import values
from sim.files.drafts import Draft, changed, entries, found_at
from sim.files.positions import placing
from sim.files.rewriting import Data, Place
from sim.files.scenarios import read_scenario
from sim.files.shapes import Shift, corners, figure
from sim.files.starts import mustered
from sim.geometry.plane import Point
from sim.players.computer import take_decision

MODELS: Place = "start", "models"


class Bench:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.survey = Survey(draft)
        self.last_read = self.survey.scenario
        """The draft as it last read, so that a broken one still has names to offer."""
        self.chosen: list[Place] = []

    @property
    def selection(self) -> list[Thing]:
        return [thing for thing in self.survey.things if thing.place in self.chosen]

    def get(self, place: Place) -> Any:
        return found_at(self.survey.data, place)

    def put(self, place: Place, value: Any) -> None:
        """None removes. A change inside a named roster writes that roster into the scenario."""
        data = self.draft.data
        if place[2:3] == ("roster",) and place[3:]:
            data = changed(data, place[:3], self.draft.roster(int(place[1])))
        self.become(changed(data, place, value))

    def become(self, data: Data, merge: bool = False) -> None:
        data = {k: v for k, v in data.items() if v not in ([], {}) or self.draft.data.get(k) == v}
        self.draft.become(data, merge)
        self.refresh()

    def refresh(self) -> None:
        self.survey = Survey(self.draft)
        self.last_read = self.survey.scenario or self.last_read
        self.chosen = [place for place in self.chosen if self.survey.thing(place)]

    def undo(self) -> None:
        self.draft.undo()
        self.refresh()

    def redo(self) -> None:
        self.draft.redo()
        self.refresh()

    # Things on the table

    def add(self, key: str, entry: Data, stem: str) -> None:
        data = self._added(self.draft.data, key, entry, stem)
        self.chosen = [(key, len(data[key]) - 1)]
        self.become(data)

    def _added(self, data: Data, key: str, entry: Data, stem: str) -> Data:
        taken = {piece.id for thing in self.survey.things for piece in thing.pieces}
        for other in ("terrain", "markers", "pieces", "zones"):
            taken |= {str(found_at(each, ("id",))) for each in entries(data, other)}
        id = next(id for n in range(1, len(taken) + 2) if (id := f"{stem}-{n}") not in taken)
        return changed(data, (key, len(entries(data, key))), {"id": id} | entry)  # type: ignore[no-any-return]

    def on_table(self, shift: Shift, things: Sequence[Thing]) -> Shift:
        """The same shift, pushed back so that the things stop at the table's edge."""
        spots = [shift(p) for t in things for p in shapely.get_coordinates(t.region).tolist()]
        to = list(shift.to)
        for axis, side in enumerate(self.survey.table):
            low, high = min(p[axis] for p in spots), max(p[axis] for p in spots)
            if high - low <= side + 1e-6:
                push = max(0.0, -low) - max(0.0, high - side)
                exact = all(thing.outline for thing in things)  # Others round about their centre.
                to[axis] += push if exact or abs(push) < 1e-9 else push + math.copysign(0.011, push)
        return Shift(shift.pivot, (to[0], to[1]), shift.turn, shift.scale)

    def shift(self, shift: Shift, merge: bool = False) -> None:
        data = self.draft.data
        for thing in self.selection:
            for place in thing.places:
                data = changed(data, place, self._shifted(place, shift))
        self.become(data, merge)

    def _shifted(self, place: Place, shift: Shift) -> Any:
        written = found_at(self.draft.data, place)
        if place[-1] == "zone":
            return checked(shift.ring(written))
        if place[:2] != MODELS:
            entry = shift.entry(written, faces=place[0] not in ("markers", "zones"))
            return entry | ({"outline": checked(entry["outline"])} if "outline" in entry else {})
        # The bases of a unit touch, so rounding them would make them overlap.
        alone = (thing := self.survey.thing(place)) and len(thing.places) == 1
        entry = shift.entry(written, 2 if alone else 9)
        height = surfaces(self.survey.battle.terrain.values(), values.point(entry["at"]))[-1]
        return changed(entry, ("z",), figure(height, 9) or None)

    def centre(self) -> Point:
        centre = shapely.union_all([thing.region for thing in self.selection]).centroid
        return centre.x, centre.y

    def nudge(
        self, east: float = 0, north: float = 0, turn: float = 0, merge: bool = False
    ) -> None:
        if self.selection:
            x, y = self.centre()
            shift = Shift((x, y), (x + east, y + north), turn)
            self.shift(self.on_table(shift, self.selection), merge)

    def reshape(self, thing: Thing, points: Sequence[Point]) -> None:
        ring = checked(corners(points))
        if thing.place[-1] == "zone":
            return self.put(thing.place, ring)
        entry = found_at(self.draft.data, thing.place)
        kept = {key: value for key, value in entry.items() if key not in ("at", "facing")}
        return self.put(thing.place, kept | {"outline": ring})

    def remove(self) -> None:
        data = self.draft.data
        places = [place for thing in self.selection for place in thing.places]
        for place in sorted(places, key=lambda p: -p[-1] if isinstance(p[-1], int) else 0):
            data = changed(data, place, None)
        self.chosen = []
        self.become(data)

    def copy(self) -> None:
        things = [t for t in self.selection if t.place[0] in ("terrain", "markers", "pieces")]
        if not things:
            raise Refused("Only terrain, markers and loose models can be copied")
        west, _, east, _ = shapely.union_all([thing.region for thing in things]).bounds
        step = east - west + 0.5
        step *= 1 if east + step <= self.survey.table[0] else -1
        shift = self.on_table(Shift((0, 0), (step, 0)), things)
        data = self.draft.data
        self.chosen = []
        for thing in things:
            key = str(thing.place[0])
            entry = self._shifted(thing.place, shift)
            entry = {k: value for k, value in entry.items() if k not in ("id", "name")}
            data = self._added(data, key, entry, getattr(thing.pieces[0], "kind", "model"))
            self.chosen.append((key, len(data[key]) - 1))
        self.become(data)

    # Forces

    def placed(self, side: int) -> bool:
        scenario = self.survey.scenario
        return bool(scenario and any(m.side == side and m.on_table for m in scenario.placed))

    def deploy(self, side: int) -> None:
        """Stand a force where the computer would, for the designer to drag from there."""
        if self.survey.problems:
            raise Refused(f"Mend this first. {capital(self.survey.problems[0].text)}")
        data = self.survey.data | {"layout": "file"}
        game = Game.start(scenario := read_scenario(data), 1)
        own = mustered(scenario)
        while not game.over and not game.battle.clock.round:
            if not game.pending:
                game.step()
            elif game.pending.passing:
                game.answer(Answer(game.pending.passing.key))
            else:
                take_decision(game, "quick")
        models = [placing(m, own[m.id], 9) for m in game.battle.side(side) if m.id in own]
        data = changed(self.draft.data, MODELS, [*self._others(side), *models])
        data = changed(data, ("start", "swap"), scenario.swapped or None)
        self.become(data | ({"layout": "file"} if "layout" in data else {}))

    def field(self, side: int, roster: str | Data) -> None:
        self.become(changed(self.lifted(side), ("forces", side, "roster"), roster))

    def _others(self, side: int) -> list[Any]:
        force = self.survey.battle.force(side)
        ids = {model.id for model in force}
        return [e for e in entries(self.draft.data, *MODELS) if found_at(e, ("id",)) not in ids]

    def lifted(self, side: int) -> Data:
        """The data with a force left to deploy in play."""
        if "start" not in self.draft.data:
            return self.draft.data
        others = self._others(side) if self.survey.scenario else []
        start = {"models": others, "swap": self.get(("start", "swap"))} if others else {}
        return self.draft.data | {"start": {k: v for k, v in start.items() if v}}

    def start_afresh(self) -> None:
        """Forget a saved position's past, and any placed model that no roster has."""
        data = changed(self.survey.data, ("start",), None)
        known = mustered(read_scenario(data, check=False))
        models = [e for e in entries(self.draft.data, *MODELS) if found_at(e, ("id",)) in known]
        start = {"models": models} | ({"swap": True} if data.get("swap") else {})
        self.become(changed(self.draft.data, ("start",), start if models else None))


def checked(ring: list[list[float]]) -> list[list[float]]:
    try:
        values.outline(ring)
    except ValueError as error:
        cause = str(error).partition(" List the corners")[0]
        raise Refused(f"That outline will not do: {cause}") from None
    return ring
