"""How one model may go up and down. Each game says this for its own models."""

import math
from dataclasses import dataclass
from typing import Literal

from sim.geometry.prisms import DEADLY, LADDER, STAIRS, Prism


@dataclass(frozen=True)
class Gait:
    ladders: tuple[str, ...] = (LADDER, STAIRS)
    """The types of part that it climbs, whatever it may do with walls."""
    walls: Literal["free", "tested", "touched", "none"] = "free"
    """How it climbs any other obstacle: freely, with a test, or with one if it starts there."""
    vault: float = 0.0
    """It gets over an obstacle this high with no test."""
    climb_cost: float = 1.0
    walking: bool = False
    """It neither climbs nor jumps."""
    flying: bool = False
    long_drop: float = 2.0
    """A jump down of so many inches is a risk."""
    longest_drop: float = math.inf
    longest_gap: float = math.inf
    """If there is a limit, jumping any gap is a risk."""

    @property
    def minds_gaps(self) -> bool:
        return self.longest_gap < math.inf

    def trusts(self, prism: Prism) -> bool:
        """Whether climbing it is no risk."""
        easy = self.walls == "free" or prism.has(*self.ladders)
        return easy and not prism.has(DEADLY)
