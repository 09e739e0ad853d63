"""A regiment moving as one body."""

import math
from itertools import pairwise

from sim.engine.events import Event
from sim.engine.table.drill import Drill
from sim.geometry.blocks import swerve
from sim.geometry.plane import Pose, between
from sim.render.motion import Act, acts, eased, span
from sim.render.scene import Scene


@acts(Drill)
class Drilling(Act[Drill]):
    def __init__(self, cue: Drill, event: Event) -> None:
        super().__init__(cue, event)
        reach = max(math.hypot(*spot) for spot in cue.spots)
        self.legs = [
            math.dist(a.at, b.at) + math.radians(abs(swerve(a.turn, b.turn))) * reach / 2
            for a, b in pairwise(cue.poses)
        ]
        self.seconds = min(1.1, 0.4 + sum(self.legs) * 0.04)

    def _pose_at(self, far: float) -> Pose:
        for (a, b), leg in zip(pairwise(self.cue.poses), self.legs, strict=True):
            if far < leg:
                return Pose(
                    between(a.at, b.at, far / leg), a.turn + swerve(a.turn, b.turn) * far / leg
                )
            far -= leg
        return self.cue.poses[-1]

    def pose(self, scene: Scene, t: float) -> None:
        if t >= 1:
            return
        pose = self._pose_at(sum(self.legs) * eased(span(t, 0, 0.9)))
        for id, spot in zip(self.cue.models, self.cue.spots, strict=True):
            model = scene.battle.models[id]
            scene.show(model.moved(pose.place(spot), pose.turn))
            scene.faded[id] = 1 if model.on_table else 1 - span(t, 0.6, 1)
