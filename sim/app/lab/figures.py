"""The lab's tables and plots, drawn in a column."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import Rect

from sim.app.ui import Column
from sim.engine.words import percent
from sim.lab.accounts import Account
from sim.lab.cautions import Caution
from sim.lab.dials import spelt
from sim.lab.margins import Share
from sim.lab.tables import Grid, Table
from sim.lab.verdict import LOPSIDED, Verdict
from sim.render import paint, theme

_TONES = {"fair": theme.GOOD, "unfair": theme.DANGER, "leaning": theme.GOLD}


def side_by_side(column: Column, *parts: tuple[float, Callable[[Column], object]]) -> None:
    """Each part has its share of the width."""
    gap = column.ui.px(26)
    room = column.w - gap * (len(parts) - 1)
    x, top = column.x, column.y
    for share, draw in parts:
        part = Column(column.ui, x, top, round(room * share), column.inked)
        draw(part)
        x += part.w + gap
        column.y = max(column.y, part.y)


def draw_verdict(column: Column, verdict: Verdict) -> None:
    column.take(6)
    stripe = _TONES.get(verdict.word, theme.MUTED)
    column.card(lambda inside: inside.text(verdict.text, 15), stripe=stripe, least=60)


def draw_warnings(column: Column, warnings: Sequence[Caution]) -> None:
    if warnings:
        column.heading("Warnings")
    for warning in warnings:
        column.text(warning.text.replace("--swap", "Both seats"), 12.5, theme.GOLD)
        column.take(4)


def draw_share(column: Column, name: str, share: Share, colour: theme.Colour) -> None:
    """A name, a percentage, and a bar that spans its interval."""
    ui = column.ui
    row = column.take(24)
    if not column.inked:
        return
    ui.line(name, Rect(row.x, row.y, row.w * 0.41, row.h), 13)
    if not share.of:
        return
    figure = Rect(row.x + row.w * 0.41, row.y, row.w * 0.1, row.h)
    ui.line(percent(share.share), figure, 13, bold=True, align=1)
    ui.line(share.interval, row, 11.5, theme.MUTED, align=1)
    track = Rect(row.x + row.w * 0.53, row.centery - ui.px(4), row.w * 0.28, ui.px(8))
    ui.box(track, theme.CARD, 4)
    span = max(track.h, round(track.w * (share.high - share.low)))
    ui.box(Rect(track.x + track.w * share.low, track.y, span, track.h), colour, 4)
    for at, ink, width in ((0.5, theme.FAINT, 1), (share.share, theme.CHALK, 2)):
        tick = Rect(track.x + track.w * at, row.y + ui.px(5), width, row.h - ui.px(10))
        ui.surface.fill(ink, tick)


def draw_table(column: Column, table: Table) -> None:
    ui = column.ui
    column.take(12)
    lines = [[head.upper() for head in table.heads], *table.rows]
    rows = [column.take(20) for _ in lines]
    if column.inked:
        _, *figures = zip(*lines, strict=True)
        widths = [max(ui.width(cell, 12.5) for cell in cells) + ui.px(14) for cells in figures]
        squeeze = min(1, 0.68 * column.w / max(1, sum(widths)))
        for row, (name, *cells) in zip(rows, lines, strict=True):
            line = partial(ui.line, size=12.5)
            if row is rows[0]:
                line = partial(ui.line, size=11, colour=theme.MUTED, bold=True)
            right = row.right
            for cell, width in reversed(list(zip(cells, widths, strict=True))):
                box = Rect(right - width * squeeze, row.y, width * squeeze, row.h)
                line(cell, box, align=1)
                right = box.x
            line(name, Rect(row.x, row.y, right - row.x, row.h))
    if table.note:
        column.take(3)
        column.text(table.note, 12, theme.MUTED)


def draw_grid(column: Column, grid: Grid) -> None:
    """Each cell has the colour of the force that leads, as deep as its lead."""
    ui = column.ui
    column.heading(grid.title)
    across = len(grid.columns) + 1
    for cell, name in zip(column.cells(across, 24, 3), ("", *grid.columns), strict=True):
        if column.inked:
            ui.line(name, cell, 12.5, theme.side_colour(1), True, 0.5)
    for name, shares in zip(grid.rows, grid.shares, strict=True):
        label, *cells = column.cells(across, 38, 3)
        column.take(3)
        if not column.inked:
            continue
        ui.line(name, label, 12.5, theme.side_colour(0), True)
        for cell, share in zip(cells, shares, strict=True):
            lead = 0.0 if share is None else share - 0.5
            ui.box(cell, theme.mix(theme.CARD, theme.side_colour(lead < 0), 1.4 * abs(lead)), 4)
            if share is not None:
                ui.line(percent(share), cell, 14, bold=True, align=0.5)
    column.text(grid.note, 12, theme.MUTED)


def draw_curve(column: Column, account: Account) -> None:
    """The first force's share at each value of a key, with its interval."""
    ui = column.ui
    column.heading(f"What {account.first_force} win, by {account.key}")
    whole = column.take(250)
    points = [(row.at, row) for row in account.compared if row.at is not None]
    if not column.inked or not points:
        return
    plot = Rect(whole.x + ui.px(42), whole.y + ui.px(8), whole.w - ui.px(42), whole.h - ui.px(34))
    least = min(at for at, _ in points)
    span = max(at for at, _ in points) - least or 1

    def height(share: float) -> int:
        return round(plot.bottom - plot.h * share)

    ui.box(plot, theme.CARD, 4)
    band = Rect(plot.x, height(LOPSIDED), plot.w, height(1 - LOPSIDED) - height(LOPSIDED))
    ui.box(band, theme.mix(theme.CARD, theme.GOOD, 0.16), 0)
    ui.box(Rect(plot.x, height(0.5), plot.w, 1), theme.FAINT, 0)
    for share in (0, 1 - LOPSIDED, 0.5, LOPSIDED, 1):
        label = Rect(whole.x, height(share) - ui.px(8), ui.px(36), ui.px(16))
        ui.line(percent(share), label, 11, theme.MUTED, align=1)
    labels: list[Rect] = []
    for at, row in sorted(points, key=lambda point: point[1].chosen):
        x = round(plot.x + plot.w * (0.05 + 0.9 * (at - least) / span))
        if row.share.of:
            colour = theme.CHALK if row.chosen else theme.side_colour(0)
            width = ui.px(4 if row.chosen else 2)
            top, bottom = height(row.share.high), height(row.share.low)
            ui.box(Rect(x - width // 2, top, width, bottom - top), colour, 0)
            paint.disc(ui.surface, (x, height(row.share.share)), width + ui.px(3), colour)
        label = Rect(0, plot.bottom + ui.px(6), ui.width(spelt(at), 11) + ui.px(8), ui.px(16))
        label.centerx = x
        if label.collidelist(labels) < 0:
            labels.append(label)
            ui.line(spelt(at), label, 11, theme.MUTED, align=0.5)
