"""What each injury to each model is worth, at a glance. A `Scene` looks harder."""

from functools import lru_cache

import numpy as np

from sim.engine.parts import Model
from sim.geometry.plane import Floats
from sim.players.plans import Weights
from sim.players.view import View
from sim.systems.trench_crusade.injuries import is_tough
from sim.systems.trench_crusade.troops import Mark


class Appraisal:
    def __init__(self, view: View) -> None:
        self.view = view
        self.weights = view.weights
        self.last_round = view.rounds_left == 1
        self.shares = _shares(view.weights, self.last_round)

    def worth(self, model: Model) -> float:
        """In itself. One that has been activated has one activation less to give."""
        worth = self.view.intent.worths.get(model.id, 1.0)
        if Mark.ACTIVATED not in model.marks:
            return worth
        return max(worth - self.weights.spent * self.view.tactics.strength(model), worth / 4)

    def errand(self, model: Model) -> float:
        """What its side would lose if it could not move."""
        return self.view.worth(model) - self.view.intent.worths.get(model.id, 1.0)

    def stake(self, model: Model) -> list[float]:
        """What Out of Action, Down and Blood would cost its side."""
        shares = self.shares[int(is_tough(model)), int(model.has(Mark.DOWN))]
        stake: list[float] = shares.dot((self.worth(model), self.errand(model), 0, 0)).tolist()
        return stake

    def why_attack(self, target: Model) -> str:
        if any(marker.carrier == target.id for marker in self.view.battle.markers.values()):
            return "hunting the carrier"
        return "to finish it off" if target.has(Mark.DOWN) else "its best target"


@lru_cache(maxsize=32)
def _shares(weights: Weights, last_round: bool) -> Floats:
    """What each injury takes of a model's worth, its ward, its errand and its hold on a place.

    It is read by whether the model is Tough, whether it is Down, the injury, and then those four.
    """
    lasting = weights.last_wounds if last_round else 1.0
    role = weights.role
    out = np.array((1, role, role, role))
    down = np.array((weights.down * lasting, role, role * weights.slowed, 0))
    blood = np.array((weights.blood * lasting, 0, 0, 0))
    plain = [(out, down, blood), (out, 2 * blood, blood)]
    tough = [(felled + weights.scar * (out - felled), felled, blood) for _, felled, _ in plain]
    return np.array((plain, tough))
