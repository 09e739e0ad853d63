"""A forecast of moving terrain, on the table or as a picture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pygame
from pygame import Rect, Surface

from sim.engine.battle import Battle
from sim.geometry.bases import Footprint
from sim.geometry.plane import Floats, Point
from sim.render import theme
from sim.render.camera import Camera
from sim.render.heat import Wash
from sim.render.models import draw_models
from sim.render.pen import Pen
from sim.render.picture import table_picture
from sim.render.scene import Scene
from sim.render.text import fitted, lettering

SQUARE = 0.5
"""The side of one square of `chances`, in inches."""
COLOUR = (70, 215, 235)
DIMMED = (135, 135, 135)
MOST_DOTS = 1000


@dataclass(frozen=True, eq=False)
class Outlook:
    """`chances` says how likely each square is to be covered; `ends` are a model's places."""

    title: str
    lines: Sequence[str]
    chances: Floats | None
    now: Sequence[Footprint]
    ends: Sequence[Point] = ()

    @cached_property
    def _wash(self) -> Wash | None:
        return None if self.chances is None else Wash(self.chances, COLOUR, SQUARE)

    def draw(self, pen: Pen, battle: Battle) -> None:
        """Over a table that has been `DIMMED`."""
        if self._wash:
            self._wash.draw(pen)
        draw_models(pen, Scene(battle))
        for end in dict.fromkeys(self.ends[:MOST_DOTS]):
            pen.dot(end, theme.INK, 4)
            pen.dot(end, COLOUR, 3)
        for body in self.now:
            pen.halo(body, theme.INK, 3.2, -1.6)
            pen.halo(body, theme.CHALK, 1.4, -0.7)


def save_forecast(battle: Battle, outlooks: Sequence[Outlook], footer: str, path: Path) -> None:
    """One panel for each outlook, over a key."""
    table = battle.scenario.table
    across = min(5, math.ceil(math.sqrt(len(outlooks))))
    longest = 900 if across == 1 else max(380, 1500 // across)
    size = round(longest * table[0] / max(table)), round(longest * table[1] / max(table))
    points = 20 if across == 1 else 15
    gap = 16
    width, height = max(size[0], 380) + gap, size[1] + round(points * 4.6) + gap
    rows = math.ceil(len(outlooks) / across)
    surface = Surface((across * width + gap, rows * height + gap + 70))
    surface.fill(theme.BACKDROP)
    ground = table_picture(battle, size)
    ground.fill(DIMMED, None, pygame.BLEND_RGB_MULT)

    def write(words: str, x: int, y: int, room: int, points: int, bold: bool = False) -> int:
        colour = theme.TEXT if bold else theme.MUTED
        return surface.blit(
            lettering(*fitted(words, points, room, bold), colour, bold), (x, y)
        ).bottom

    for n, outlook in enumerate(outlooks):
        x, y = gap + n % across * width, gap + n // across * height
        panel = ground.copy()
        outlook.draw(Pen(panel, Camera.fitting(table, panel.get_rect())), battle)
        y = surface.blit(panel, (x, y)).bottom + 4
        y = write(outlook.title, x, y, width - gap, points, bold=True)
        for line in outlook.lines:
            y = write(line, x, y, width - gap, points - 3)
    top = surface.height - 70
    if any(outlook.chances is not None for outlook in outlooks):
        for n, share in enumerate((0.05, 0.25, 0.5, 1.0)):
            swatch = Rect(gap + 96 * n, top, 36, 22)
            surface.fill(theme.mix((0, 0, 0), theme.GROUNDS["grass"][0], 0.53), swatch)
            surface.blit(Wash.swatch(share, COLOUR, swatch.size), swatch)
            write(f"{share:.0%}", swatch.right + 6, top, 50, 15)
    write(footer, gap, top + 32, surface.width - 2 * gap, 15)
    with path.open("wb") as file:
        pygame.image.save(surface, file, "png")
