"""The cue for terrain that changes where it stands."""

from typing import Literal

from sim.engine.events import Cue
from sim.engine.saved import saved


@saved("cue.tremor")
class Tremor(Cue):
    terrain: str
    manner: Literal["stir", "thrash", "flare", "collapse"]
    caption: str = ""
