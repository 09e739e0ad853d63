"""Dice faces."""

from functools import lru_cache

import pygame

from sim.engine.dice import Face
from sim.geometry.plane import Pose
from sim.render import paint, theme
from sim.render.text import fitted, lettering

_PIPS = {1: [(0, 0)], 2: [(-1, 1), (1, -1)], 4: [(-1, -1), (1, 1), (-1, 1), (1, -1)]}
_PIPS |= {3: _PIPS[2] + _PIPS[1], 5: _PIPS[4] + _PIPS[1], 6: [*_PIPS[4], (-1, 0), (1, 0)]}
_ARROW = (0, 1), (0.62, 0.1), (0.2, 0.1), (0.2, -1), (-0.2, -1), (-0.2, 0.1), (-0.62, 0.1)


@lru_cache(maxsize=256)
def die(face: Face, sides: int, value: float, size: int, dull: bool = False) -> pygame.Surface:
    """A dull die failed, or did not count."""
    side = size * 3
    colour = theme.FAINT if dull else theme.CHALK
    large = paint.clear(side, side, colour)
    middle = side / 2
    pygame.draw.rect(large, colour, large.get_rect(), border_radius=side // 6)
    if face == "scatter":
        corners = map(Pose((0, 0), value).place, _ARROW)
        pygame.draw.polygon(
            large,
            theme.INK,
            [(middle + x * side * 0.36, middle - y * side * 0.36) for x, y in corners],
        )
    elif (face, sides) == ("die", 6):
        for x, y in _PIPS[int(value)]:
            pygame.draw.circle(
                large, theme.INK, (middle + x * side * 0.26, middle + y * side * 0.26), side * 0.09
            )
    else:
        number, points = fitted(f"{value:g}", round(side * 0.58), round(side * 0.86), True)
        paint.centred(large, lettering(number, points, theme.INK, True), (middle, middle))
    return pygame.transform.smoothscale(large, (size, size))
