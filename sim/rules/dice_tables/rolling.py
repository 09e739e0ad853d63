"""Rolling on a table, and carrying out the row that comes up."""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.engine.amounts import formula
from sim.engine.battle import Battle, Step
from sim.engine.dice import Scatter
from sim.engine.events import Blow, Cue, Headline, Spotlight
from sim.engine.moments import Displaced
from sim.engine.parts import CASUALTY, Model, Part, Terrain
from sim.engine.queries.effects import Hits, Slain
from sim.engine.rule import Rule
from sim.engine.saved import saved
from sim.engine.scoring import paid
from sim.engine.table.places import Place, majority, near, one_a_unit, places
from sim.engine.table.stirring import Stirring, who
from sim.engine.table.what_if import Aim
from sim.engine.words import capital, count, signed
from sim.rules.dice_tables.format import Row, Table


@dataclass(frozen=True)
class Tables(Rule):
    tables: tuple[Table, ...] = ()


def _table(battle: Battle, id: str) -> Table:
    return next(table for table in battle.scenario.rule(Tables).tables if table.id == id)


@saved("tables.lingering")
class Lingering(Part):
    """What one table's last rolls left: the model or regiment, the aspect, and the change."""

    modifiers: tuple[tuple[str, str, int], ...] = ()


@saved("tables.begin")
class Begin(Step):
    table: str

    async def run(self, battle: Battle) -> None:
        table = _table(battle, self.table)
        if battle.state(Lingering, table.id).modifiers:
            battle.note(f"{table.title} wears off.", Lingering(id=table.id))
        found = places(battle, table.each)
        if table.per == "model":
            there = {model.id for place in found for model in near(battle, place, table.within)}
            models = [model for model in battle.on_table() if model.id in there or not table.each]
            subjects = [model.id for model in one_a_unit(models)]
        else:
            subjects = [place.id for place in found] if table.each else [""]
        battle.then(*(RollOn(table.id, id, n, len(subjects)) for n, id in enumerate(subjects, 1)))


@saved("tables.roll")
class RollOn(Step):
    """One roll: for a piece, for a model, or with no `subject` for the whole battlefield."""

    table: str
    subject: str
    number: int
    of: int

    async def run(self, battle: Battle) -> None:
        table = _table(battle, self.table)
        subject: Place | Model | None = None
        if table.per == "model":
            subject = battle.models[self.subject]
            if not subject.on_table:
                return
        elif self.subject and not (subject := _place(battle, self.subject)):
            return
        result = await formula(table.die).roll(subject.name if subject else table.title)
        key = table.keys[int(result)]
        row = table.rows[key]
        battle.caption(f"{key.replace('-', '–')} {row.brief}")
        card = f"{table.title} · {self.number} of {self.of}" if self.of > 1 else table.title
        await _Outcome(battle, table, row, subject, card).happen()


def _place(battle: Battle, id: str) -> Place | None:
    return battle.terrain.get(id) or battle.markers.get(id)


async def move(table: Table, row: Row, piece: str, card: str, battle: Battle, aim: Aim) -> None:
    """The part of a row that moves its piece."""

    def stirring() -> Stirring:
        return Stirring(battle, battle.terrain[piece], card, table.id)

    if row.drift:
        await stirring().drift(aim.bearing, max(0, aim.inches))
    if row.turn:
        await stirring().turn(row.turn)
    if row.swap:
        await stirring().swap()


@dataclass(frozen=True)
class _Outcome:
    battle: Battle
    table: Table
    row: Row
    subject: Place | Model | None
    card: str

    async def happen(self) -> None:
        battle = self.battle
        row = self.row
        start = len(self.battle.events)
        if row.message:
            self._say("message", row.message if row.message[-1] in ".!?…" else f"{row.message}.")
        aim = Aim()
        if row.drift:
            aim = Aim(await Scatter("direction"), await formula(row.drift).roll("inches"))
        if row.moves:
            assert self.subject
            await move(self.table, row, self.subject.id, self.card, battle, aim)
        if row.hits:
            await self._hit()
        if row.modifier:
            self._modify()
        if row.points and not battle.result:
            self._score()
        if row.remove and not battle.result:
            await self._remove()
        if len(battle.events) == start:
            self._nothing()

    def _models(self) -> list[Model]:
        """Who the row falls on, as they stand now."""
        battle = self.battle
        subject = self.subject
        if isinstance(subject, Model):
            return [model] if (model := battle.models[subject.id]).on_table else []
        place = subject and _place(battle, subject.id)
        return near(battle, place, self.table.within) if place else battle.on_table()

    def _say(self, kind: str, text: str, *parts: Part, side: int | None = None) -> None:
        subject = self.subject
        title = self.table.title
        cues: Sequence[Cue] = ()
        if isinstance(subject, Terrain):
            cues = [Spotlight(subject.id, self.row.brief.capitalize())]
        elif isinstance(subject, Model):
            cues = [Blow(None, subject.id, self.row.brief.capitalize())]
        headline = Headline(self.card, capital(subject.name) if subject else title, text)
        if subject and subject.name not in text:
            title += f", {subject.name}"
        text = f"{title}: {text}"
        rules = [self.table.id]
        self.battle.record(kind, text, *parts, side=side, rules=rules, cues=cues, headline=headline)

    def _nothing(self) -> None:
        if self.table.per == "piece":
            self._say("table", "Nothing happens." if self.row == Row() else "Nobody is there.")
        elif self.subject:  # A card for every model that is spared would hold the game up.
            text = f"{self.table.title}: nothing happens to {self.subject.name}."
            self.battle.record("table", text, rules=[self.table.id])

    async def _hit(self) -> None:
        battle = self.battle
        row = self.row
        table = self.table
        for model in one_a_unit(self._models()):
            if battle.result or not battle.models[model.id].on_table:
                continue
            if hits := max(0, int(await formula(row.hits).roll("hits"))):
                blows = f"{count(hits, 'hit')} at Strength {row.strength}"
                self._say("table", f"{capital(blows)} on {model.name}.")
                if model.profile:
                    await battle.fire(Hits(model.id, hits, row.strength, table.title, table.id))

    def _modify(self) -> None:
        row = self.row
        held = self.battle.state(Lingering, self.table.id)
        if models := one_a_unit(self._models()):
            # Two pieces that give the same modifier do not give it twice.
            more = [(model.unit or model.id, row.to, row.modifier) for model in models]
            held = held.but(modifiers=tuple(dict.fromkeys((*held.modifiers, *more))))
            self._say("table", f"{signed(row.modifier)} to {row.to} for {who(models)}.", held)

    def _score(self) -> None:
        models = self._models()
        if (side := majority(models)) is not None:
            verb = "score" if self.row.points > 0 else "lose"
            name = self.battle.scenario.side_name(side)
            banked = paid(self.battle, self.table.title, side, self.row.points)
            text = f"{name} {verb} {count(abs(self.row.points), 'point')}."
            self._say("score", text, banked, side=side)
        elif models:
            self._say("score", "Neither side has more models there, so nobody scores.")

    async def _remove(self) -> None:
        battle = self.battle
        table = self.table
        if isinstance(self.subject, Terrain):
            piece = battle.terrain[self.subject.id]
            ids = tuple(model.id for model in near(battle, piece, 0))
            text = f"{capital(piece.name)} vanishes"
            headline = Headline(self.card, text, "It is taken off the table.")
            battle.record(
                "remove", f"{text}.", removed=[piece], rules=[table.id], headline=headline
            )
            await battle.fire(Displaced(ids, table.id))
            return
        for model in self._models():
            text = f"{table.title} claims {model.name}"
            if model.profile:
                await battle.fire(Slain(model.id, text, table.id))
            else:
                battle.record("remove", f"{text}.", model.but(where=CASUALTY), rules=[table.id])
