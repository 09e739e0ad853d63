"""What a mission remembers."""

from sim.engine.parts import Part
from sim.engine.saved import saved


@saved("mission.arrangement")
class Arrangement(Part):
    """How setting up has gone."""

    winner: int | None = None
    """Of the roll-off, once there has been one."""
    exchanged: bool = False
    """Each side has the seat that the file gives the other."""
    zone: int | None = None
    """The place that was picked in each force's list of zones."""
    arriving: str = ""
    """The place by which reserves are coming on."""


@saved("victory.fronts")
class Fronts(Part):
    """Which way the first side faces: along x (0) or y (1), and whether up that axis."""

    axis: int = 1
    rising: bool = True


@saved("mission.act")
class Act:
    """Something that one model did: it slew, claimed, or did a deed."""

    side: int
    model: str
    round: int
    what: str = ""


@saved("mission.record")
class Record(Part):
    """One goal's, by its id."""

    places: tuple[str, ...] | None = None
    """Those that count, where only some do."""
    acts: tuple[Act, ...] = ()
    paid: tuple[Act, ...] = ()
    """One for each time that it has paid."""
    keepers: tuple[tuple[str, int], ...] = ()
    """Each place that stays held, and by whom."""


@saved("mission.search")
class Search(Part):
    """For one kind of hidden token."""

    hidden: int = 0
    unsearched: tuple[str, ...] = ()


@saved("mission.claims")
class ClaimAttempts(Part):
    """Each attempt on a marker in this round. One with no model has closed the marker."""

    tries: tuple[Act, ...] = ()


@saved("mission.hauls")
class CarriedOff(Part):
    """The markers that have been carried off the table: `what` is each one's kind and id."""

    taken: tuple[Act, ...] = ()
