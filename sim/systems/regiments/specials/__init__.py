"""The special rules that are procedures. Each is one class on the hooks, named for its row."""

from sim.engine.hooks import Hooks
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.rows import Special
from sim.systems.regiments.specials.discipline import Impetuous, RallyingCry, ReserveMove, Stupidity
from sim.systems.regiments.specials.downfall import Timber
from sim.systems.regiments.specials.openings import Ambushers, Blessings, Scouts, Vanguard
from sim.systems.regiments.specials.procedure import Procedure
from sim.systems.regiments.specials.reactions import (
    CounterCharge,
    Evasive,
    FeignedFlight,
    FireAndFlee,
    Terror,
)

PROCEDURES: tuple[Procedure, ...] = (
    Blessings(),
    Ambushers(),
    Scouts(),
    Vanguard(),
    Stupidity(),
    RallyingCry(),
    Impetuous(),
    Terror(),
    CounterCharge(),
    FireAndFlee(),
    FeignedFlight(),
    Evasive(),
    ReserveMove(),
    Timber(),
)
"""Where two act at one moment, they do so in this order."""


def install(hooks: Hooks, rules: Edition) -> None:
    for procedure in PROCEDURES:
        if procedure.in_both_editions or Special.book()[procedure.name].plays_in(rules.id):
            procedure.install(hooks)
