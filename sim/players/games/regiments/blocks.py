"""Many blocks at once. Points are complex numbers, and so are directions.

Multiplying by a direction's conjugate turns a point into that block's own axes: the real part is
then ahead of it, and the imaginary part to its left.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from sim.geometry.bases import Footprint
from sim.geometry.blocks import Block, Face
from sim.geometry.plane import Floats

_AHEAD = np.array((1, 1, -1, -1))[:, None]
_LEFT = np.array((-1j, 1j, 1j, -1j))[:, None]
FACES = Face.FRONT, Face.LEFT, Face.REAR
"""The two flanks are alike in a fight, so one stands for both."""


def directions(bearings: Floats | float) -> np.ndarray:
    return np.asarray(1j * np.exp(-1j * np.radians(bearings)))


@dataclass
class Blocks:
    centres: np.ndarray
    facings: np.ndarray
    half_widths: Floats
    half_depths: Floats

    @classmethod
    def of(cls, blocks: Sequence[Block]) -> "Blocks":
        return cls(
            np.array([complex(*block.centre) for block in blocks], complex),
            np.array([complex(block.sin, block.cos) for block in blocks], complex),
            np.array([block.width / 2 for block in blocks]),
            np.array([block.depth / 2 for block in blocks]),
        )

    @classmethod
    def like(cls, block: Block, centres: np.ndarray, facings: np.ndarray) -> "Blocks":
        count = len(centres)
        return cls(
            centres, facings, np.full(count, block.width / 2), np.full(count, block.depth / 2)
        )

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, rows: np.ndarray | slice) -> "Blocks":
        return Blocks(
            self.centres[rows], self.facings[rows], self.half_widths[rows], self.half_depths[rows]
        )

    @cached_property
    def corners(self) -> np.ndarray:
        """One row a corner, and one column a block."""
        spots = _AHEAD * self.half_depths + _LEFT * self.half_widths
        return np.asarray(self.centres + self.facings * spots)

    @cached_property
    def fronts(self) -> np.ndarray:
        return np.asarray(self.centres + self.facings * self.half_depths)

    def on_table(self, table: tuple[float, float]) -> np.ndarray:
        x, y = self.corners.real, self.corners.imag
        return np.asarray(((x >= 0) & (y >= 0) & (x <= table[0]) & (y <= table[1])).all(axis=0))

    def gaps_to(self, ground: Footprint) -> Floats:
        corners = np.stack((self.corners.real.T, self.corners.imag.T), axis=-1)
        gaps = shapely.distance(ground.core, shapely.polygons(corners))
        return np.asarray(np.maximum(gaps - ground.padding, 0))


class Sighting:
    """How blocks see others: `ahead` of and `aside` from their centres. Its arrays broadcast."""

    def __init__(self, viewers: Blocks, others: Blocks, viewers_in_rows: bool) -> None:
        ours = np.s_[..., :, None] if viewers_in_rows else np.s_[..., None, :]
        theirs = np.s_[..., None, :] if viewers_in_rows else np.s_[..., :, None]
        turn = viewers.facings.conj()[ours]
        self.half_width = viewers.half_widths[ours]
        self.half_depth = viewers.half_depths[ours]
        centre = (others.centres[theirs] - viewers.centres[ours]) * turn
        self.ahead = centre.real
        self.aside = np.abs(centre.imag)
        facing = others.facings[theirs] * turn
        cos, sin = np.abs(facing.real), np.abs(facing.imag)
        width, depth = others.half_widths[theirs], others.half_depths[theirs]
        # How far the other extends from its own centre, along each of the viewer's axes.
        self.reach_ahead = cos * depth + sin * width
        self.reach_aside = cos * width + sin * depth
        self._front = centre + facing * depth
        self._corners = others.corners[theirs], viewers.centres[ours], turn

    @cached_property
    def wide(self) -> Floats:
        """How far the other stands clear of the lane that runs straight ahead."""
        return np.asarray(self.aside - self.reach_aside - self.half_width)

    @cached_property
    def clearance(self) -> Floats:
        """Along the viewer's own two axes."""
        return np.asarray(
            np.maximum(self.wide, np.abs(self.ahead) - self.reach_ahead - self.half_depth)
        )

    @cached_property
    def _beyond(self) -> tuple[Floats, Floats]:
        """Each corner of the other: ahead of the viewer's centre, and beyond its nearer flank."""
        corners, centres, turn = self._corners
        local = (corners - centres) * turn
        return local.real, np.maximum(np.abs(local.imag) - self.half_width, 0)

    def gap(self) -> Floats:
        """To the other's nearest corner."""
        ahead, aside = self._beyond
        ahead = np.maximum(np.abs(ahead) - self.half_depth, 0)
        return np.asarray(np.sqrt((ahead * ahead + aside * aside).min(axis=0)))

    @cached_property
    def in_arc(self) -> np.ndarray:
        ahead, aside = self._beyond
        dead_ahead = (self.wide < 0) & (self.ahead > self.half_depth)
        return np.asarray((ahead - self.half_depth >= aside).any(axis=0) | dead_ahead)

    @cached_property
    def face_shown(self) -> np.ndarray:
        """Which of `FACES` the other would charge."""
        ahead, aside = self._front.real, np.abs(self._front.imag)
        flank = aside - self.half_width > np.abs(ahead) - self.half_depth
        front_or_rear = np.where(ahead < 0, FACES.index(Face.REAR), FACES.index(Face.FRONT))
        return np.where(flank, FACES.index(Face.LEFT), front_or_rear)

    @cached_property
    def wheel(self) -> Floats:
        """About what it costs to bring the other into the lane ahead, less the ground so gained."""
        angle = np.arctan2(np.maximum(self.wide, 0), np.maximum(self.ahead, 1))
        return np.asarray(angle * self.half_width)


def crossings(starts: np.ndarray, ends: np.ndarray, centres: np.ndarray) -> tuple[Floats, Floats]:
    """How far along each line each centre lies, as a share of it, and how many inches off it."""
    lines = (ends - starts)[..., None]
    seen = (centres - starts[..., None]) / (lines + 1e-9)
    return seen.real, np.abs(seen.imag) * np.abs(lines)
