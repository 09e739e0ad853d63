"""A still picture of a battle."""

import pygame

from sim.engine.battle import Battle
from sim.engine.queries.display import Standing
from sim.render import paint, theme
from sim.render.camera import Camera
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.table import TableView
from sim.render.text import lettering, wrap


def table_picture(battle: Battle, size: tuple[int, int], fill: bool = False) -> pygame.Surface:
    """The table alone: all of it, or with `fill` as much of its middle as covers the picture."""
    surface = pygame.Surface(size)
    table = battle.scenario.table
    camera = Camera.fitting(table, surface.get_rect())
    if fill:
        camera = camera.looking_at(
            camera.centre, max(size[0] / table[0], size[1] / table[1]) / camera.scale
        )
    TableView().draw(
        Pen(surface, camera, max(0.5 if fill else 0.6, min(size) / 760)), Scene(battle)
    )
    return surface


def picture(battle: Battle, size: tuple[int, int]) -> pygame.Surface:
    """The table, with how the game stands beside it where the picture has room to spare."""
    width, height = size
    scenario = battle.scenario
    table_width = round(height * scenario.table[0] / scenario.table[1])
    if width - table_width < height * 0.26:
        return table_picture(battle, size)
    surface = pygame.Surface(size)
    unit = height / 720
    surface.fill(theme.BACKDROP)
    column = min(width - table_width, round(430 * unit))
    left = (width - table_width - column) // 2
    surface.blit(table_picture(battle, (table_width, height)), (left, 0))
    x, y = left + table_width + round(22 * unit), round(24 * unit)

    def write(words: str, points: float, colour: theme.Colour, bold: bool = False) -> None:
        nonlocal y
        points = max(1, round(points * unit))
        for line in wrap(words, points, column - round(36 * unit), bold):
            y += surface.blit(lettering(line, points, colour, bold), (x, y)).h

    write(scenario.name, 28, theme.TEXT, True)
    write(f"Round {battle.clock.round}" if battle.clock.round else "Setting up", 17, theme.MUTED)
    for side, force in enumerate(scenario.forces):
        top = y = y + round(22 * unit)
        write(force.name, 19, theme.TEXT, True)
        for line in battle.gather(Standing(side)):
            write(line, 15, theme.MUTED)
        paint.box(
            surface, pygame.Rect(x - 12 * unit, top, 5 * unit, y - top), theme.side_colour(side), 2
        )
    y += round(22 * unit)
    write(battle.result.text if battle.result else scenario.briefing, 15, theme.TEXT)
    return surface
