"""Forms made from dataclasses, so that the editor knows no game's rules or stat lines."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from pygame import Rect

from sim.app.editor.bench import Bench
from sim.app.editor.dialogs import Picker
from sim.app.editor.slots import Slot, choices_of, is_row, is_table, slots, spoken, starter
from sim.app.editor.typist import Keep, Typist
from sim.app.screen import Host
from sim.app.ui import Action, Column, Hit, Ui
from sim.engine.errors import Refused
from sim.files.drafts import entries
from sim.files.missions import names_for
from sim.files.rewriting import Place
from sim.files.shapes import figure
from sim.files.values import slug
from sim.render import paint, theme

HIGH = 28
_ONLY_FOR_BUNDLED_ROWS = "also", "bracket"


def dotted(place: Place) -> str:
    return ".".join(map(str, place))


def _whose(row: dict[str, Any]) -> str:
    return f"like {row['like']}" if "like" in row else "your own"


def buttons(column: Column, row: Sequence[tuple[str, Action | None]]) -> None:
    for cell, (label, action) in zip(column.cells(len(row), HIGH), row, strict=True):
        column.ui.button(cell, label, action, size=12.5, rapid=label.startswith("Turn "))
    column.take(6)


def chevron(ui: Ui, x: float, y: float, down: bool) -> None:
    arms = ((-4, -2), (0, 2), (4, -2)) if down else ((-2, -4), (2, 0), (-2, 4))
    points = [(x + dx * ui.scale, y + dy * ui.scale) for dx, dy in arms]
    paint.line(ui.surface, points, theme.MUTED, 1.8 * ui.scale)


def small(ui: Ui, rect: Rect, sign: str, name: str, action: Action | None, tip: str = "") -> None:
    over = ui.hit(Hit(rect, name, action, tip, rapid=sign in ("−", "+"))) and action is not None
    ui.box(rect, theme.HOVER if over else theme.CARD, 6)
    ui.line(sign, rect, 15, theme.TEXT if action else theme.FAINT, align=0.5)


class Forms:
    def __init__(self, window: Host, bench: Bench) -> None:
        self.window = window
        self.bench = bench
        self.typist = Typist()
        self.opened: set[Place] = set()
        self.point_at: Callable[[Callable[[str], object]], object] = lambda then: None
        """Has a place clicked on the table, and hands on its name."""

    # Pieces of a form

    def labelled(self, column: Column, label: str, about: str = "", share: float = 0.5) -> Rect:
        """Write a label, with its meaning under it, and give the room at its right."""
        about = "" if about.lower() == label.lower() else about
        ui = column.ui
        room = round(column.w * share)
        words = Column(
            ui, column.x, column.y + ui.px(0 if about else 5), column.w - room - ui.px(8)
        )
        words.text(label, 13)
        if about:
            words.text(about, 11.5, theme.MUTED)
        rect = Rect(column.x + column.w - room, column.y, room, ui.px(HIGH))
        column.y = max(words.y, rect.bottom) + ui.px(7)
        return rect

    def pick(
        self,
        rect: Rect,
        name: str,
        title: str,
        labels: Mapping[Any, str],
        chosen: Any,
        then: Callable[[Any], object],
    ) -> None:
        """Side by side where they fit, and otherwise a list that opens."""
        ui = self.window.ui
        chosen = next((key for key in labels if slug(str(key)) == slug(str(chosen))), chosen)
        each = rect.w // max(1, len(labels))
        if 1 < len(labels) <= 3 and all(
            ui.width(n, 12, True) + ui.px(16) < each for n in labels.values()
        ):
            for cell, (key, label) in zip(
                ui.column(rect).cells(len(labels), HIGH, 3), labels.items(), strict=True
            ):
                over = ui.hit(Hit(cell, f"{name}={key}", partial(then, key)))
                on = key == chosen
                ui.box(cell, theme.MUTED if on else theme.HOVER if over else theme.CARD, 6)
                ui.line(label, cell, 12, theme.INK if on else theme.TEXT, on, 0.5)
            return
        shown = next((label for key, label in labels.items() if key == chosen), str(chosen))
        picker = partial(Picker, self.window, title, labels, then, chosen)
        self._opener(rect, name, shown, lambda: self.window.tell(picker()))

    def _opener(self, rect: Rect, name: str, shown: str, action: Action) -> None:
        ui = self.window.ui
        ui.box(rect, theme.HOVER if ui.hit(Hit(rect, name, action)) else theme.CARD, 6)
        ui.line(shown, Rect(rect.x + ui.px(10), rect.y, rect.w - ui.px(32), rect.h), 13)
        chevron(ui, rect.right - ui.px(13), rect.centery, True)

    def text(self, rect: Rect, place: Place, slot: Slot, align: float = 0, tip: str = "") -> None:
        value = self.bench.get(place)
        keep: Keep = lambda typed: self.bench.put(place, slot.parsed(typed))  # noqa: E731
        shown = slot.shown(slot.default if value is None else value)
        self.typist.box(
            self.window.ui,
            rect,
            dotted(place),
            shown,
            keep,
            given=value is not None,
            align=align,
            tip=tip,
        )

    def paragraph(self, column: Column, place: Place, slot: Slot) -> None:
        ui = column.ui
        words = slot.shown(self.bench.get(place))
        inside = Column(ui, column.x + ui.px(10), column.y + ui.px(6), column.w - ui.px(20), False)
        inside.text(words, 13)
        typing = self.typist.name == dotted(place)
        rect = Rect(column.x, column.y, column.w, max(ui.px(32), inside.y + ui.px(7) - column.y))
        keep: Keep = lambda typed: self.bench.put(place, slot.parsed(typed))  # noqa: E731
        self.typist.box(ui, rect, dotted(place), words, keep, lines=True)
        if not typing:
            Column(ui, inside.x, column.y + ui.px(6), inside.w).text(words, 13)
        column.y = rect.bottom + ui.px(8)

    def fold(
        self,
        column: Column,
        place: Place,
        title: str,
        aside: str = "",
        remove: Action | None = None,
    ) -> Column | None:
        """A heading that opens. If it is open, the room under it; end that with `close`."""
        ui = column.ui
        rect = column.take(32)
        is_open = place in self.opened
        column.take(5)
        over = ui.hit(
            Hit(
                rect,
                f"open {dotted(place)}",
                partial(self.opened.symmetric_difference_update, [place]),
            )
        )
        ui.box(rect, theme.HOVER if over or is_open else theme.CARD, 6)
        chevron(ui, rect.x + ui.px(14), rect.centery, is_open)
        inner = Rect(rect.x + ui.px(28), rect.y, rect.w - ui.px(62 if remove else 38), rect.h)
        used = ui.line(aside, inner, 12, theme.MUTED, align=1).w if aside else 0
        ui.line(
            title,
            Rect(inner.x, inner.y, max(1, inner.w - used - ui.px(6)), inner.h),
            13.5,
            bold=True,
        )
        if remove:
            cross = Rect(rect.right - ui.px(28), rect.y + ui.px(4), ui.px(24), ui.px(24))
            small(ui, cross, "×", f"remove {dotted(place)}", remove, "Remove")
        return (
            Column(ui, column.x + ui.px(10), column.y + ui.px(3), column.w - ui.px(10))
            if is_open
            else None
        )

    def close(self, column: Column, inner: Column) -> None:
        ui = column.ui
        ui.box(Rect(column.x + ui.px(1), column.y, ui.px(2), inner.y - column.y), theme.RULE, 1)
        column.y = inner.y + ui.px(8)

    # Whole forms

    def form(
        self, column: Column, place: Place, kind: Any, keys: Iterable[str] | None = None
    ) -> None:
        known = slots(kind)
        for key in keys or sorted(known, key=lambda key: is_table(known[key].item)):
            self.field(column, (*place, key), known[key])

    def sparse(
        self, column: Column, place: Place, kind: Any, add: str, keys: Iterable[str] | None = None
    ) -> None:
        """Only what is given, and a button to give more."""
        known = {key: slots(kind)[key] for key in keys or slots(kind)}
        for key, slot in known.items():
            if self.bench.get((*place, key)) is not None:
                ui = column.ui
                top = column.y
                narrow = Column(ui, column.x, top, column.w - ui.px(HIGH + 3))
                self.field(narrow, (*place, key), slot)
                cross = Rect(column.x + column.w - ui.px(HIGH), top, ui.px(HIGH), ui.px(HIGH))
                small(
                    ui,
                    cross,
                    "×",
                    f"remove {dotted((*place, key))}",
                    partial(self.bench.put, (*place, key), None),
                )
                column.y = narrow.y
        unwanted = _ONLY_FOR_BUNDLED_ROWS if is_row(kind) else ()
        rest = {
            key: slot.label
            for key, slot in known.items()
            if self.bench.get((*place, key)) is None and key not in unwanted
        }

        def give(key: str) -> None:
            if known[key].picks:
                self.name_one(known[key], partial(self.bench.put, (*place, key)))
                return
            self.bench.put((*place, key), value := known[key].starter())
            if known[key].hint is str:
                keep: Keep = lambda typed: self.bench.put((*place, key), known[key].parsed(typed))  # noqa: E731
                self.typist.start(dotted((*place, key)), value, keep)

        picker = Picker(self.window, add, rest, give, about={key: known[key].about for key in rest})
        rect = column.take(26)
        over = column.ui.hit(
            Hit(rect, f"add {dotted(place)}", partial(self.window.tell, picker) if rest else None)
        )
        column.ui.line(f"+ {add}", rect, 12.5, theme.TEXT if over else theme.MUTED, True)

    def field(self, column: Column, place: Place, slot: Slot) -> None:
        value = self.bench.get(place)
        put = partial(self.bench.put, place)
        if slot.picks and not slot.item:
            rect = self.labelled(column, slot.label, slot.about, 0.42)
            choose = partial(self.name_one, slot, put)
            self._opener(rect, dotted(place), spoken(value or "not set"), choose)
        elif is_table(slot.hint):
            self._table(column, place, slot)
        elif is_row(slot.item):
            self._rows(column, place, slot)
        elif is_table(slot.item):
            self._list(column, place, slot)
        elif slot.picks or choices_of(slot.item):
            self._chips(column, place, slot)
        elif labels := choices_of(slot.hint):
            if slot.default is None and not slot.required:
                labels = {None: "Not set"} | labels
            rect = self.labelled(column, slot.label, slot.about, 0.42)
            self.pick(
                rect,
                dotted(place),
                slot.label,
                labels,
                slot.default if value is None else value,
                put,
            )
        elif slot.numeric:
            self._number(self.labelled(column, slot.label, slot.about, 0.42), place, slot)
        else:
            wide = slot.key in ("name", "message")
            rect = self.labelled(
                column, slot.label, "" if wide else slot.about, 0.7 if wide else 0.42
            )
            self.text(rect, place, slot)

    def name_one(self, slot: Slot, then: Callable[[str], object]) -> None:
        """Ask for one of the places, roles or sorts of model that the scenario has."""
        scenario = self.bench.survey.scenario or self.bench.last_read
        labels = {
            name: spoken(name) for name in (names_for(scenario, slot.picks) if scenario else ())
        }
        if slot.key == "picks-zone":
            labels["dice"] = "Dice"
        if slot.picks == "place":
            labels = {"": "Click it on the table…"} | labels
        if not labels:
            mend = "Give a force a role first" if slot.picks == "role" else "This game has none"
            raise Refused(f"There is no {slot.picks} to choose. {mend}")

        def take(name: str) -> None:
            then(name) if name else self.point_at(then)

        self.window.tell(Picker(self.window, slot.about, labels, take))

    def _rows(self, column: Column, place: Place, slot: Slot) -> None:
        """Names from a rule book's table, and rows of one's own among them."""
        ui = column.ui
        kind = slot.item
        given = self.bench.get(place)
        rows = given if isinstance(given, list) else []

        def put(changed: list[Any]) -> None:
            self.bench.put(place, changed or None)

        column.text(slot.label, 13)
        column.take(4)
        for n, row in enumerate(rows):
            remove = partial(put, rows[:n] + rows[n + 1 :])
            if not isinstance(row, dict):
                rect = column.take(HIGH - 2)
                ui.line(spoken(row), rect.move(ui.px(10), 0), 13, theme.MUTED)
                cross = Rect(rect.right - ui.px(28), rect.y, ui.px(24), ui.px(24))
                small(ui, cross, "×", f"remove {dotted((*place, n))}", remove, "Remove")
            elif inner := self.fold(column, (*place, n), str(row.get("name")), _whose(row), remove):
                self.sparse(inner, (*place, n), kind, "Add a number or a rule")
                self.close(column, inner)

        def write() -> None:
            put([*rows, {"name": f"My {kind.what}"}])
            self.opened.add((*place, len(rows)))

        labels = {name: spoken(name) for name in kind.book()}
        about = {name: row.about for name, row in kind.book().items()}
        add = Picker(self.window, slot.label, labels, lambda name: put([*rows, name]), about=about)
        ways: list[tuple[str, str, Action]] = [
            ("add", "+ Add", partial(self.window.tell, add)),
            ("write", "+ Write one", write),
        ]
        for cell, (verb, label, action) in zip(column.cells(2, HIGH), ways, strict=True):
            over = ui.hit(Hit(cell, f"{verb} {dotted(place)}", action))
            ui.line(label, cell, 12.5, theme.TEXT if over else theme.MUTED, True)
        column.take(6)

    def _number(self, rect: Rect, place: Place, slot: Slot) -> None:
        ui = self.window.ui
        value = self.bench.get(place)
        value = slot.default if value is None else value

        def step(way: int) -> None:
            wanted = slot.starter() if value is None else slot.read(value) + way * slot.step
            wanted = max(wanted, -1e9 if slot.least is None else slot.least)
            self.bench.put(place, figure(min(wanted, 1e9 if slot.most is None else slot.most), 4))

        for way, sign, x, limit in (
            (-1, "−", rect.x, slot.least),
            (1, "+", rect.right - rect.h, slot.most),
        ):
            action = None if value is not None and value == limit else partial(step, way)
            small(ui, Rect(x, rect.y, rect.h, rect.h), sign, f"{sign} {dotted(place)}", action)
        self.text(rect.inflate(-2 * rect.h - ui.px(6), 0), place, slot, 0.5)

    def _table(self, column: Column, place: Place, slot: Slot) -> None:
        inside = slots(slot.hint)
        if len(inside) > 6 and all(len(key) <= 2 and inside[key].numeric for key in inside):
            return self._stat_line(column, place, inside)
        given = self.bench.get(place) is not None and not slot.required
        remove = partial(self.bench.put, place, None) if given else None
        if inner := self.fold(
            column, place, slot.label, "" if given or slot.required else "not set", remove
        ):
            if all(each.default is None and not each.required for each in inside.values()):
                self.sparse(inner, place, slot.hint, "Add a difference")
            else:
                self.form(inner, place, slot.hint)
            self.close(column, inner)
        return None

    def _stat_line(self, column: Column, place: Place, stats: Mapping[str, Slot]) -> None:
        ui = column.ui
        for cell, key in zip(column.cells(len(stats), 18, 2), stats, strict=True):
            ui.line("Ld" if key == "ld" else key.upper(), cell, 11.5, theme.MUTED, True, 0.5)
        for cell, slot in zip(column.cells(len(stats), 30, 2), stats.values(), strict=True):
            self.text(cell, (*place, slot.key), slot, 0.5, slot.about)
        column.take(9)

    def _list(self, column: Column, place: Place, slot: Slot) -> None:
        column.heading(slot.label)
        items = entries(self.bench.survey.data, *place)

        def remove(index: int) -> None:
            self.opened -= {(*place, n) for n in range(len(items))}
            self.bench.put((*place, index), None)

        def add(item: Any) -> None:
            self.opened -= {(*place, n) for n in range(len(items))}
            self.opened.add((*place, len(items)))
            self.bench.put((*place, len(items)), item)

        for n, item in enumerate(items):
            name, many = (self.bench.get((*place, n, key)) for key in ("name", "count"))
            title = str(name or f"{slot.label.removesuffix('s')} {n + 1}")
            aside = f"×{many}" if many and many != 1 else ""
            if inner := self.fold(column, (*place, n), title, aside, partial(remove, n)):
                self.form(inner, (*place, n), slot.item)
                buttons(inner, [(f"Copy {title}", partial(add, item))])
                self.close(column, inner)
        buttons(column, [(f"Add to {slot.label.lower()}", partial(add, starter(slot.item)))])

    def _chips(self, column: Column, place: Place, slot: Slot) -> None:
        ui = column.ui
        given = self.bench.get(place)
        have = given if isinstance(given, list) else [given] if given else slot.default or []

        def become(items: list[Any]) -> None:
            self.bench.put(place, items if items or slot.default or slot.required else None)

        def add(item: Any) -> None:
            become([*have, item])

        def ask() -> None:
            if slot.picks:
                self.name_one(slot, add)
            else:
                self.window.tell(Picker(self.window, slot.label, choices_of(slot.item), add))

        chips: list[tuple[str, str, Action]] = [
            (
                f"{spoken(item)}  ×",
                f"remove {dotted((*place, n))}",
                partial(become, have[:n] + have[n + 1 :]),
            )
            for n, item in enumerate(have)
        ]
        chips.append(("+ Add", f"add {dotted(place)}", ask))
        row = column.take(HIGH)
        x = ui.line(slot.label, row, 13).right + ui.px(10)
        for words, name, action in chips:
            width = min(column.w, ui.width(words, 12) + ui.px(20))
            if x + width > row.right:
                row = column.take(HIGH)
                x = column.x
            chip = Rect(x, row.y + ui.px(2), width, ui.px(24))
            ui.box(chip, theme.HOVER if ui.hit(Hit(chip, name, action)) else theme.CARD, 12)
            ui.line(
                words, chip, 12, theme.MUTED if action is chips[-1][2] else theme.TEXT, align=0.5
            )
            x = chip.right + ui.px(4)
        column.take(6)
