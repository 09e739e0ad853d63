"""A table of what each side counts, as in a combat result."""

from pygame import Rect

from sim.app.ui import Column
from sim.engine.events import Scores
from sim.engine.rule import Scenario
from sim.render import theme
from sim.render.text import line_height, wrap

WIDEST = 130
"""Of a side's column, in points."""


def draw_scores(column: Column, scenario: Scenario, scores: Scores, size: float = 12.5) -> None:
    ui = column.ui
    width = min(ui.px(WIDEST), round(column.w * 0.29))

    def row(name: str, bold: bool = False, shaded: bool = False) -> tuple[Rect, Rect]:
        """Write a row's name, which may wrap, and give the two cells beside it."""
        pad = ui.px(4)
        top = column.y
        measure = Column(ui, column.x + pad, top + pad // 2, column.w - 2 * width - pad, False)
        measure.text(name, size, bold=bold)
        column.y = measure.y + pad // 2
        whole = Rect(column.x, top, column.w, column.y - top)
        if column.inked:
            if shaded:
                ui.box(whole, theme.HOVER, 4)
            Column(ui, measure.x, top + pad // 2, measure.w).text(name, size, bold=bold)
        first = Rect(whole.right - 2 * width, top, width, whole.h)
        return first, first.move(width, 0)

    def write(words: str, cell: Rect, colour: theme.Colour, bold: bool = False) -> None:
        if column.inked:
            ui.line(words, cell.inflate(-ui.px(4), 0), size, colour, bold, 0.5)

    names = [wrap(scenario.side_name(side), ui.px(size - 1), width, True) for side in (0, 1)]
    pitch = line_height(ui.px(size - 1))
    cells = row(scores.title, bold=True)
    column.y = max(column.y, cells[0].y + pitch * max(map(len, names)) + ui.px(3))
    for side, cell in enumerate(cells):
        for n, words in enumerate(reversed(names[side]) if column.inked else ()):
            line = Rect(cell.x, column.y - ui.px(2) - (n + 1) * pitch, width, pitch)
            ui.line(words, line, size - 1, theme.side_colour(side), True, 0.5)
    for n, (name, *counts) in enumerate(scores.rows):
        for count, cell in zip(counts, row(name, shaded=n % 2 == 0), strict=True):
            write(str(count) if count else "–", cell, theme.TEXT if count else theme.FAINT)
    totals = scores.totals
    for side, cell in enumerate(row("Total", bold=True)):
        leads = totals[side] > totals[1 - side]
        if leads and column.inked:
            ui.box(cell.inflate(-width // 4, 0), theme.side_colour(side), 5)
        write(str(totals[side]), cell, theme.INK if leads else theme.TEXT, True)
    column.take(5)
