"""Drawing a card: a portrait, a stat line, weapons, and keywords that explain themselves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pygame import Rect

from sim.app.ui import Column, Hit
from sim.engine.battle import Battle
from sim.engine.parts import Marker, Model, Terrain
from sim.engine.queries.display import Card, Conditions, Keyword, Notes, WeaponLine
from sim.engine.words import capital
from sim.render import theme
from sim.render.miniatures.sprites import portrait

PORTRAIT = 46
ROW = 17
_CHANGES = {-1: theme.DANGER, 0: theme.TEXT, 1: theme.GOOD}


@dataclass(frozen=True)
class Face:
    """All that is printed on a piece's card."""

    battle: Battle
    piece: Model | Marker | Terrain
    card: Card
    states: str = ""
    notes: Sequence[str] = ()


def face_of(battle: Battle, piece: Model | Marker | Terrain) -> Face:
    if isinstance(piece, Marker):
        return Face(battle, piece, Card(piece.name, f"Marker · {piece.base}"))
    if isinstance(piece, Model):
        card = battle.scenario.system.card(battle, piece)
        card = card if piece.on_table else _unplaced(card)
    else:
        sort = filter(None, (piece.kind, piece.type.replace("-", " ")))
        card = Card(capital(piece.name), capital(": ".join(sort)))
    states = [
        condition.label + f" {piece.count(condition.mark)}" * (condition.most > 1)
        for condition in battle.gather(Conditions())
        if condition.on_terrain == isinstance(piece, Terrain) and piece.has(condition.mark)
    ]
    notes = battle.gather(Notes(piece))
    if isinstance(piece, Model) and piece.reminders:
        notes.append(f"Not played: {'; '.join(piece.reminders)}")
    return Face(battle, piece, card, ", ".join(states), notes)


def _unplaced(card: Card) -> Card:
    """A model that stands nowhere has no ranges to draw."""
    weapons = tuple(replace(weapon, range=None) for weapon in card.weapons)
    keywords = tuple(replace(keyword, range=None) for keyword in card.keywords)
    return replace(card, weapons=weapons, keywords=keywords)


def draw_card(face: Face, column: Column) -> None:
    _draw_head(face, column)
    _draw_stats(face.card, column)
    for stat in face.card.stats:
        if stat.reasons:
            column.text(f"{stat.name}: {', '.join(stat.reasons)}", 11.5, theme.MUTED)
    if face.card.weapons:
        _draw_weapons(face.card, column)
    _draw_chips(face.card.keywords, column)
    column.take(4 if face.notes else 0)
    for note in face.notes:
        column.text(note, 12, theme.MUTED)


def _draw_head(face: Face, column: Column) -> None:
    ui = column.ui
    top = column.y
    size = ui.px(PORTRAIT) if isinstance(face.piece, Model) else 0
    indent = size + ui.px(8) * bool(size)
    beside = Column(ui, column.x + indent, top, column.w - indent, column.inked)
    beside.text(face.card.title, 16, bold=True)
    if face.card.subtitle:
        beside.text(face.card.subtitle, 11.5, theme.MUTED)
    if face.states:
        beside.text(face.states, 12, theme.TEXT, True)
    if column.inked and isinstance(face.piece, Model):
        frame = Rect(column.x, top, size, size)
        ui.box(frame, theme.mix(theme.side_colour(face.piece.side), theme.CARD, 0.7), 6)
        ui.surface.blit(portrait(face.battle, face.piece, size), frame)
    column.y = max(beside.y, top + size)


def _draw_stats(card: Card, column: Column) -> None:
    if not card.stats:
        return
    ui = column.ui
    column.take(5)
    band = Rect(column.x - ui.px(4), column.y, column.w + ui.px(8), ui.px(38))
    column.take(2)
    names = column.cells(len(card.stats), 15, 1)
    values = column.cells(len(card.stats), 21, 1)
    if not column.inked:
        return
    ui.box(band, theme.PANEL, 6)
    for stat, name, value in zip(card.stats, names, values, strict=True):
        ui.line(stat.name, name, 10.5, theme.MUTED, True, 0.5)
        ui.line(stat.value, value, 15, _CHANGES[stat.change], True, 0.5)


def _draw_weapons(card: Card, column: Column) -> None:
    ui = column.ui
    table = zip(card.columns, *(weapon.figures for weapon in card.weapons), strict=True)
    widths = [max(ui.width(cell, 12, True) for cell in cells) + ui.px(9) for cells in table]

    def figures(cells: Sequence[str], row: Rect, size: float, colour: theme.Colour) -> None:
        x = row.right - sum(widths)
        for cell, width in zip(cells, widths, strict=True) if column.inked else ():
            ui.line(cell, Rect(x, row.y, width, row.h), size, colour, align=0.5)
            x += width

    column.take(3)
    figures(card.columns, column.take(14), 10.5, theme.MUTED)
    for weapon in card.weapons:
        row = column.take(ROW)
        figures(weapon.figures, row, 12, theme.TEXT)
        _draw_weapon(weapon, Rect(row.x, row.y, row.w - sum(widths), row.h), column)


def _draw_weapon(weapon: WeaponLine, room: Rect, column: Column) -> None:
    """Its keywords follow its name, and run on into further rows."""
    ui = column.ui
    if column.inked:
        ui.hit(Hit(room, f"weapon {weapon.name}", hover=weapon.range))
        ui.line(weapon.name, room, 12.5, bold=True)
    x = room.x + ui.width(weapon.name, 12.5, True) + ui.px(7)
    for keyword in weapon.keywords:
        width = ui.width(keyword.name, 11.5)
        if x + width > room.right:
            room = column.take(ROW - 2)
            x = room.x + ui.px(9)
        rect = Rect(x, room.y, width + 2, room.h)
        x += width + ui.px(7)
        if column.inked:
            colour = theme.TEXT if _explains(keyword, rect, column) else theme.MUTED
            ui.line(keyword.name, rect, 11.5, colour)
            for dot in range(rect.x, rect.x + width, max(2, ui.px(3))):
                ui.surface.fill(theme.FAINT, (dot, rect.bottom - 1, 1, 1))


def _draw_chips(keywords: Sequence[Keyword], column: Column) -> None:
    ui = column.ui
    row = Rect(column.x, column.y, 0, 0)
    x = row.x
    for keyword in keywords:
        width = min(column.w, ui.width(keyword.name, 11.5) + ui.px(14))
        if x + width > row.right:
            column.take(4)
            row = column.take(19)
            x = row.x
        chip = Rect(x, row.y, width, row.h)
        x = chip.right + ui.px(4)
        if column.inked:
            over = _explains(keyword, chip, column)
            ui.box(chip, theme.CHALK if over else theme.HOVER, 9)
            ui.line(keyword.name, chip, 11.5, theme.INK if over else theme.TEXT, align=0.5)


def _explains(keyword: Keyword, rect: Rect, column: Column) -> bool:
    tip = f"{keyword.name}\n{keyword.about}"
    return column.ui.hit(Hit(rect, f"keyword {keyword.name}", tip=tip, hover=keyword.range))
