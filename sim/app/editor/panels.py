"""The editor's bars, and the panel at the left with its tools, palette and problems."""

from functools import partial
from typing import Protocol

from pygame import Rect

from sim.app.editor.bench import Bench
from sim.app.editor.board import Board
from sim.app.editor.forms import buttons
from sim.app.editor.photo import Photo
from sim.app.editor.stamps import Stamp, picture, stamps
from sim.app.editor.survey import Problem
from sim.app.editor.tools import Outlining, Pointer, Stamping, Tool
from sim.app.keyboard import Key, key_name
from sim.app.screen import Host
from sim.app.ui import Action, Column, Hit, Ui
from sim.engine.words import count, inches
from sim.render import paint, theme

TOOLS = {
    "Select": "Move, turn, scale and reshape (V)",
    "Stamp": "Put down a ready-made piece (S)",
    "Draw": "Draw an outline of your own (D)",
    "Box": "Draw a rectangle (B)",
}


class Editing(Protocol):
    """What these panels read from the editor's screen, and what their buttons ask of it."""

    window: Host
    bench: Bench
    board: Board
    pointer: Pointer
    tool: Tool
    stamp: Stamp
    zoning: bool

    def use(self, name: str) -> None: ...

    def take(self, stamp: Stamp) -> None: ...

    def go_to(self, problem: Problem) -> None: ...

    def square(self, photo: Photo) -> None: ...

    def welcome(self) -> None: ...

    def browse(self) -> None: ...

    def browse_photos(self) -> None: ...

    def save(self) -> None: ...

    def save_as(self) -> None: ...

    def undo(self) -> None: ...

    def redo(self) -> None: ...

    def toggle_grid(self) -> None: ...

    def play(self) -> None: ...

    def playtest(self) -> None: ...

    def help(self) -> None: ...

    def pictured(self, stamp: Stamp) -> bool: ...


def _row(ui: Ui, rect: Rect, row: list[tuple[str, Action | None, str]], right: bool) -> int:
    """Buttons from one end of a bar. Gives where they stop."""
    x = rect.right - ui.px(12) if right else rect.x + ui.px(8)
    for label, action, tip in reversed(row) if right else row:
        width = max(ui.px(54), ui.width(label, 12.5, True) + ui.px(20))
        button = Rect(x - width * right, rect.centery - ui.px(13), width, ui.px(26))
        ui.button(button, label, action, tip=tip, size=12.5, rapid=label in ("Undo", "Redo"))
        x = button.x - ui.px(5) if right else button.right + ui.px(5)
    return x


def draw_top(ui: Ui, rect: Rect, editor: Editing) -> None:
    draft = editor.bench.draft
    ui.surface.fill(theme.PANEL, rect)
    row: list[tuple[str, Action | None, str]] = [
        ("New", editor.welcome, "Another scenario. Unsaved work is kept"),
        ("Open", editor.browse, key_name(Key.OPEN)),
        ("Save", editor.save, key_name(Key.SAVE)),
        ("Save as", editor.save_as, key_name(Key.SAVE_AS)),
        ("Help", editor.help, key_name(Key.HELP)),
        ("Menu", editor.window.show_menu, "Unsaved work is kept, and the editor offers it again"),
    ]
    room = Rect(ui.px(16), rect.y, _row(ui, rect, row, True) - ui.px(28), rect.h)
    name = ui.line(draft.name, Rect(room.x, room.y, room.w // 2, room.h), 18, bold=True)
    state = "unsaved changes" if draft.unsaved else "saved" if draft.path else "not saved yet"
    if draft.problem:
        state += ", with no copy for recovery"
    words = " · ".join(filter(None, ("Editor", draft.path.name if draft.path else "", state)))
    ui.line(
        words,
        Rect(name.right + ui.px(14), room.y, room.right - name.right - ui.px(14), room.h),
        14,
        theme.MUTED,
    )


def draw_bottom(ui: Ui, rect: Rect, editor: Editing) -> None:
    bench = editor.bench
    pointer = editor.pointer
    ui.box(rect, theme.PANEL)
    row: list[tuple[str, Action | None, str]] = [
        ("Undo", editor.undo if bench.draft.past else None, key_name(Key.UNDO)),
        ("Redo", editor.redo if bench.draft.future else None, key_name(Key.REDO)),
        ("Hide grid" if editor.board.grid else "Show grid", editor.toggle_grid, "G"),
    ]
    left = _row(ui, rect, row, False) + ui.px(12)
    play = Rect(rect.right - ui.px(128), rect.y + ui.px(6), ui.px(120), rect.h - ui.px(12))
    test = play.move(-play.w - ui.px(6), 0)
    why = "Mend the problems first" * bool(bench.survey.problems)
    tip = why or f"Against the computer ({key_name(Key.PLAY)})"
    ui.button(play, "Play", None if why else editor.play, "main", tip, 14)
    why = why or "A terrain study has no winner" * (bench.survey.system.roster is None)
    ui.button(
        test,
        "Playtest",
        None if why else editor.playtest,
        tip=why or "Is it fair? Play many games",
        size=14,
    )
    room = Rect(left, rect.y, test.x - left - ui.px(16), rect.h)
    if pointer.over_table:
        ui.line(", ".join(map(inches, editor.tool.spot)), room, 12.5, theme.MUTED, align=1)
    room.w -= ui.px(96)
    ui.line(editor.tool.help, room, 13, theme.MUTED)


def draw_left(ui: Ui, rect: Rect, editor: Editing) -> None:
    ui.box(rect, theme.PANEL, 10)
    inner = rect.inflate(-ui.px(24), -ui.px(24))
    column = ui.column(inner)
    for cell, (name, tip) in zip(column.cells(4, 30, 4), TOOLS.items(), strict=True):
        ui.button(
            cell,
            name,
            partial(editor.use, name),
            "on" if editor.tool.name == name else "plain",
            tip,
            12.5,
        )
    column.take(4)
    measure = Column(ui, 0, 0, inner.w, inked=False)
    _draw_problems(measure, editor)
    high = min(measure.y, round(inner.h * 0.42))
    with ui.scrolling(
        "palette", Rect(inner.x, column.y, inner.w, inner.bottom - high - column.y - ui.px(4))
    ) as palette:
        _draw_palette(palette, editor)
    with ui.scrolling("problems", Rect(inner.x, inner.bottom - high, inner.w, high)) as problems:
        _draw_problems(problems, editor)


def _draw_palette(column: Column, editor: Editing) -> None:
    study = editor.bench.survey.system.roster is None
    plain = [s for s in stamps() if not s.feature and (study or s.key != "pieces")]
    _draw_stamps(column, editor, "Terrain and markers", plain)
    column.heading("Photo of a real table")
    if photo := editor.board.photo:
        track = column.take(24).inflate(-column.ui.px(16), 0)

        def fade(pixel: tuple[float, float]) -> None:
            photo.strength = min(1, max(0, (pixel[0] - track.x) / track.w))

        ui = column.ui
        ui.hit(
            Hit(
                track.inflate(ui.px(16), 0),
                "photo strength",
                tip="How strongly it shows",
                drag=fade,
            )
        )
        ui.box(Rect(track.x, track.centery - ui.px(2), track.w, ui.px(4)), theme.RULE, 2)
        paint.disc(
            ui.surface, (track.x + track.w * photo.strength, track.centery), ui.px(7), theme.CHALK
        )
        buttons(
            column,
            [
                ("Corners", partial(editor.square, photo)),
                ("Put it away", partial(setattr, editor.board, "photo", None)),
            ],
        )
    else:
        buttons(column, [("Trace over a photo", editor.browse_photos)])
    _draw_stamps(column, editor, "Built, with height", [s for s in stamps() if s.feature])


def _draw_stamps(column: Column, editor: Editing, heading: str, some: list[Stamp]) -> None:
    ui = column.ui
    column.heading(heading)
    for first in range(0, len(some), 3):
        for cell, stamp in zip(column.cells(3, 68, 4), some[first:], strict=False):
            if not cell.colliderect(ui.surface.get_clip()):
                continue
            over = ui.hit(
                Hit(cell, stamp.name, partial(editor.take, stamp), stamp.name * bool(stamp.feature))
            )
            on = (
                stamp == editor.stamp
                and isinstance(editor.tool, Stamping | Outlining)
                and not editor.zoning
            )
            ui.box(cell, theme.HOVER if over or on else theme.CARD, 6, theme.CHALK if on else None)
            art = Rect(cell.x + ui.px(4), cell.y + ui.px(4), cell.w - ui.px(8), cell.h - ui.px(24))
            if min(art.size) > 4 and editor.pictured(stamp):
                ui.surface.blit(picture(stamp, art.size), art)
            ui.line(stamp.name, Rect(art.x, art.bottom, art.w, ui.px(18)), 11.5, align=0.5)
        column.take(4)


def _draw_problems(column: Column, editor: Editing) -> None:
    problems = editor.bench.survey.problems
    column.heading(count(len(problems), "problem") if problems else "No problems")
    if not problems:
        column.card(lambda inside: inside.text("Ready to play", 13.5, bold=True), stripe=theme.GOOD)

    def fill(number: int, problem: Problem, inside: Column) -> None:
        inside.text(f"{number}. {problem.text}", 12.5)

    for number, problem in enumerate(problems[:30], 1):
        column.take(5 * (number > 1))
        card = column.card(partial(fill, number, problem), stripe=theme.DANGER)
        if column.inked:
            column.ui.hit(Hit(card, f"problem {number}", partial(editor.go_to, problem)))
        if problem.text.startswith(("start.memory", "start.models[")):
            column.take(5)
            row = column.take(28)
            if column.inked:
                column.ui.button(
                    row, "Start at round 1 with these forces", editor.bench.start_afresh, size=12.5
                )
