"""The displays that are plugged in. They are numbered from 0, the main one."""

import pygame

from sim.engine.errors import BadInput
from sim.engine.words import listed


def displays() -> list[str]:
    sizes = pygame.display.get_desktop_sizes()
    return [f"display {n} ({width}×{height})" for n, (width, height) in enumerate(sizes)]


def window_filling(number: int, title: str) -> pygame.Window:
    """It is made on its display, as not every desktop lets a window be moved to another."""
    if not 0 <= number < len(displays()):
        raise BadInput(f"there is no display {number}. Use {listed(displays(), 'or')}.")
    size = pygame.display.get_desktop_sizes()[number]
    middle = pygame.WINDOWPOS_CENTERED | number
    return pygame.Window(
        title, size, (middle, middle), fullscreen_desktop=True, resizable=True, allow_high_dpi=True
    )
