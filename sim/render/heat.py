"""A wash over the table, stronger where a number is higher."""

import numpy as np
import pygame
from pygame import Rect, Surface

from sim.geometry.plane import Floats
from sim.render.pen import Pen
from sim.render.theme import Colour, mix


class Wash:
    """`shares` run from 0 to 1, in squares `square` inches wide, in rows from the south."""

    def __init__(self, shares: Floats, colour: Colour, square: float = 1.0) -> None:
        strength = np.sqrt(np.clip(shares, 0, 1))[::-1].T
        self._size = shares.shape[1] * square, shares.shape[0] * square
        self._small = Surface(strength.shape, pygame.SRCALPHA)
        bright = np.subtract(mix(colour, (255, 255, 255), 0.7), colour)
        pygame.surfarray.pixels3d(self._small)[:] = colour + bright * strength[..., None] ** 3
        pygame.surfarray.pixels_alpha(self._small)[:] = 235 * strength
        self._scaled: tuple[object, Surface, tuple[int, int]] | None = None

    @classmethod
    def swatch(cls, share: float, colour: Colour, size: tuple[int, int]) -> Surface:
        return pygame.transform.scale(cls(np.array([[share]]), colour)._small, size)

    def draw(self, pen: Pen) -> None:
        if not self._scaled or self._scaled[0] != pen.camera:
            self._scaled = pen.camera, *self._fitted(pen)
        pen.surface.blit(*self._scaled[1:])

    def _fitted(self, pen: Pen) -> tuple[Surface, tuple[int, int]]:
        """Only the squares in view are enlarged, however close the camera is."""
        left, top = pen.camera.pixel((0, self._size[1]))
        view = pen.camera.view
        step = pen.camera.scale * self._size[0] / self._small.width
        seen = Rect((view.x - left) / step, (view.y - top) / step, view.w / step, view.h / step)
        seen = seen.inflate(6, 6).clip(self._small.get_rect())
        size = round(seen.w * step), round(seen.h * step)
        large = pygame.transform.smoothscale(self._small.subsurface(seen), size)
        return large, (round(left + seen.x * step), round(top + seen.y * step))
