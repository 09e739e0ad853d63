"""The form for dice tables. Its buttons keep every result of the die in exactly one row."""

from functools import partial
from itertools import groupby
from typing import Protocol, get_args

from pygame import Rect

from sim.app.editor.forms import HIGH, Forms, buttons, dotted, small
from sim.app.editor.slots import slots, spoken
from sim.app.ui import Column
from sim.engine.amounts import formula
from sim.engine.errors import BadInput, Refused
from sim.engine.parts import Marker, Terrain
from sim.engine.words import capital, percent
from sim.files.drafts import entries
from sim.files.rewriting import Data, Place
from sim.files.scenario_format import ScenarioFile
from sim.files.schema import read_as
from sim.files.values import slug
from sim.render import theme

TABLE = slots(ScenarioFile)["tables"].item
ROW = get_args(slots(TABLE)["rows"].hint)[1]


class DiceTable(Protocol):
    """What this page reads of a `TABLE`, since the window imports no rule."""

    @property
    def die(self) -> str: ...

    @property
    def keys(self) -> dict[int, str]: ...


def draw_dice(column: Column, forms: Forms) -> None:
    tables = entries(forms.bench.survey.data, "tables")
    column.text(
        "A dice table is rolled at a set moment, for each piece of a kind or each model there. "
        "Its rows move terrain, strike models or score points.",
        12.5,
        theme.MUTED,
    )
    column.take(10)
    for n in range(len(tables)):
        place: Place = "tables", n
        title = forms.bench.get((*place, "name")) or spoken(
            forms.bench.get((*place, "id")) or "table"
        )
        die = str(forms.bench.get((*place, "die")) or "D6")
        inner = forms.fold(column, place, str(title), die, partial(forms.bench.put, place, None))
        if inner and isinstance(tables[n], dict):
            Sheet(forms, place).draw(inner)
            forms.close(column, inner)

    def add() -> None:
        terrain = [p for p in forms.bench.survey.battle.terrain.values() if not p.traits.fixed]
        table: Data = {"name": f"Table {len(tables) + 1}", "when": "end-of-turn"}
        table |= {"each": terrain[-1].kind} if terrain else {}
        forms.opened.add(("tables", len(tables)))
        forms.bench.put(
            ("tables", len(tables)), table | {"die": "D6", "rows": {"1-3": {}, "4-6": {}}}
        )

    buttons(column, [("Add a dice table", add)])


class Sheet:
    def __init__(self, forms: Forms, place: Place) -> None:
        self.forms = forms
        self.bench = forms.bench
        self.place = place
        self.data: Data = self.bench.get(place)
        self.rows: Data = self.data["rows"] if isinstance(self.data.get("rows"), dict) else {}
        self.owners: dict[int, str] = {}
        """Each result's row. Empty while the rows do not fit the die."""
        self.odds: dict[str, float] = {}
        try:
            table: DiceTable = read_as(TABLE, self.data)
            self.owners = dict(sorted(table.keys.items()))
            for result, chance in formula(table.die).odds().items():
                key = self.owners[int(result)]
                self.odds[key] = self.odds.get(key, 0) + chance
        except BadInput:
            pass  # It is in the list of problems.

    def draw(self, column: Column) -> None:
        forms = self.forms
        known = slots(TABLE)
        forms.form(column, self.place, TABLE, ("name", "when"))
        rect = forms.labelled(column, "Each", "What it is rolled for", 0.42)
        each = (*self.place, "each")
        forms.pick(
            rect,
            dotted(each),
            "Roll for each",
            self._subjects(),
            self.data.get("each"),
            partial(self.bench.put, each),
        )
        forms.form(
            column,
            self.place,
            TABLE,
            [k for k in known if k not in ("id", "name", "when", "each", "die", "rows")],
        )
        rect = forms.labelled(column, "Die", known["die"].about, 0.42)
        forms.typist.box(
            column.ui,
            rect,
            dotted((*self.place, "die")),
            str(self.data.get("die", "D6")),
            self._set_die,
        )
        for key in self.rows:
            self._draw_row(column, key)
        column.take(6)
        buttons(column, [("Add a row", self._add_row), ("Share results evenly", self._share)])

    def _subjects(self) -> dict[str | None, str]:
        pieces = [
            p for t in self.bench.survey.things for p in t.pieces if isinstance(p, Terrain | Marker)
        ]
        kinds: dict[str | None, str] = {piece.kind: f"Every {piece.kind}" for piece in pieces}
        return (
            {None: "The battlefield"}
            | kinds
            | {p.id: capital(p.name) for p in pieces if p.id not in kinds}
        )

    def _draw_row(self, column: Column, key: str) -> None:
        ui = column.ui
        place = (*self.place, "rows", key)
        ui.surface.fill(theme.RULE, (column.x, column.take(9).y + ui.px(2), column.w, 1))
        row = column.take(HIGH)
        box = Rect(ui.line("On a", row, 13, bold=True).right + ui.px(8), row.y, ui.px(70), row.h)
        self.forms.typist.box(
            ui,
            box,
            dotted(place),
            key,
            partial(self._rename, key),
            align=0.5,
            tip="Such as 6, 1-2 or 5+",
        )
        odds = percent(self.odds[key]) if key in self.odds else ""
        words = " · ".join(filter(None, (odds, "" if self.rows[key] else "nothing happens")))
        ui.line(
            words,
            Rect(box.right + ui.px(10), row.y, row.right - box.right - ui.px(44), row.h),
            12,
            theme.MUTED,
        )
        remove = partial(self._remove_row, key) if len(self.rows) > 1 else None
        small(
            ui,
            Rect(row.right - row.h, row.y, row.h, row.h),
            "×",
            f"remove {dotted(place)}",
            remove,
            "Remove this row",
        )
        column.take(5)
        self.forms.sparse(column, place, ROW, "Add an effect")

    def _rename(self, old: str, typed: str) -> None:
        """The row takes these results, and its neighbours give them up or take what it leaves."""
        new = slug(typed)
        if not new or (new != old and new in self.rows and not self.owners):
            raise Refused("A row needs results of its own, such as 6, 1-2 or 5+")
        low, _, high = new.replace("+", "-9999").partition("-")
        if self.owners and low.isdecimal() and (high or low).isdecimal() and len(new) < 10:
            wanted = [r for r in self.owners if int(low) <= r <= int(high or low)]
            others = {r: key for r, key in self.owners.items() if key != old and r not in wanted}
            lost = {key for key in self.rows if key != old and key not in others.values()}
            if any(self.rows[key] for key in lost):
                raise Refused(f"That would leave the row for {min(lost)} with no result")
            if wanted:
                return self._write(
                    {r: old if r in wanted else others.get(r, "") for r in self.owners}
                )
        rows = {new if key == old else key: row for key, row in self.rows.items()}
        return self.bench.put((*self.place, "rows"), rows)

    def _add_row(self) -> None:
        results = list(self.owners.values())
        widest = max(reversed(results), key=results.count, default=None)
        if widest is None or results.count(widest) < 2:
            raise Refused("Every result has its own row" if results else "Share the results first")
        last = max(result for result, key in self.owners.items() if key == widest)
        self._write(self.owners | {last: "new"})

    def _remove_row(self, gone: str) -> None:
        kept = [result for result, key in self.owners.items() if key != gone]
        if not kept:
            return self.bench.put((*self.place, "rows", gone), None)
        return self._write(
            {r: self.owners[min(kept, key=lambda k: abs(k - r))] for r in self.owners}
        )

    def _set_die(self, typed: str) -> None:
        self._share(slots(TABLE)["die"].read(typed.strip() or "D6"))

    def _share(self, die: str = "") -> None:
        die = die or slots(TABLE)["die"].read(self.data.get("die") or "D6")
        results = sorted(map(int, formula(die).odds()))
        keys = list(self.rows) or [""]
        if len(results) < max(2, len(keys)):
            raise Refused(f"{die} has too few results for these rows")
        self._write({r: keys[n * len(keys) // len(results)] for n, r in enumerate(results)}, die)

    def _write(self, owners: dict[int, str], die: str = "") -> None:
        """`owners` names each result's row by its old key. An unknown one is an empty row."""
        spans: dict[str, list[str]] = {}
        for key, run in groupby(owners, key=owners.__getitem__):
            low, *rest = run
            spans.setdefault(key, []).append(f"{low}-{rest[-1]}" if rest else str(low))
        rows = {",".join(each): self.rows.get(key, {}) for key, each in spans.items()}
        self.bench.put(self.place, self.data | ({"die": die} if die else {}) | {"rows": rows})
