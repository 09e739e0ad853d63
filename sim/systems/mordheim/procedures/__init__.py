"""The special rules that are procedures. Each is one class on the hooks, and a row brings it."""

from sim.engine.hooks import Hooks
from sim.systems.mordheim.procedures.animosity import Animosity
from sim.systems.mordheim.procedures.frenzy import Frenzy
from sim.systems.mordheim.procedures.gear import HealingHerbs, WarHorn
from sim.systems.mordheim.procedures.infiltration import Infiltration
from sim.systems.mordheim.procedures.leap import Leap
from sim.systems.mordheim.procedures.mutations import Blackblood, Spines
from sim.systems.mordheim.procedures.procedure import Procedure
from sim.systems.mordheim.procedures.stupidity import Stupidity
from sim.systems.mordheim.procedures.weapons import CrossbowPistol, Net, SteelWhip

PROCEDURES: tuple[Procedure, ...] = (
    Infiltration(),
    Stupidity(),
    Animosity(),
    Frenzy(),
    Leap(),
    HealingHerbs(),
    WarHorn(),
    Spines(),
    Blackblood(),
    CrossbowPistol(),
    SteelWhip(),
    Net(),
)
"""Where two act at one moment, they do so in this order."""


def install(hooks: Hooks) -> None:
    for procedure in PROCEDURES:
        procedure.install(hooks)
