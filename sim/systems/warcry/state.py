"""What Warcry remembers between steps."""

from sim.engine.battle import Battle
from sim.engine.parts import Marker, Model, Part
from sim.engine.saved import saved
from sim.engine.scoring import SetsTheGoals
from sim.engine.table.carrying import carried_by
from sim.systems.warcry.options import options

SET_NAMES = {1: "single", 2: "double", 3: "triple", 4: "quad"}
OBJECTIVE = "objective"
TREASURE = "treasure"


@saved("warcry.hand")
class Hand(Part):
    """A side's dice. Each set is a size and a value; a size of 1 is a single."""

    sets: tuple[tuple[int, int], ...] = ()
    wild: int = 0
    extra_singles: int = 0

    @property
    def singles(self) -> int:
        return sum(size == 1 for size, _ in self.sets) + self.extra_singles

    def spent(self, number: int) -> "Hand":
        """Without a set, counting from 1."""
        return self.but(sets=self.sets[: number - 1] + self.sets[number:])

    def without_singles(self) -> "Hand":
        """They pay for nothing, so they go once the initiative is settled."""
        sets = tuple((size, value) for size, value in self.sets if size > 1)
        return self.but(sets=sets, extra_singles=0)


def hand(battle: Battle, side: int) -> Hand:
    return battle.state(Hand, str(side))


def set_name(size: int, value: int) -> str:
    return f"{SET_NAMES[size]} {value}"


@saved("warcry.activation")
class Activation(Part):
    """`bonus` lists the bonus actions to come, each as the kinds of action that it may be."""

    model: str = ""
    actions: int = 0
    may_wait: bool = False
    used_ability: bool = False
    bonus: tuple[tuple[str, ...], ...] = ()
    bonus_reach: int = 0
    damaged: tuple[str, ...] = ()
    inspired: str = ""
    felled: bool = False
    """One of its attacks has taken an enemy down."""


@saved("warcry.standings")
class Standings(Part):
    """`lost` is the points' worth of fighters that each side has had taken down this round."""

    attacker: int = 0
    initiative: int = 0
    points: tuple[int, int] = (0, 0)
    lost: tuple[int, int] = (0, 0)


def tokens(battle: Battle, kind: str) -> list[Marker]:
    """Those of the game's own victory conditions. A mission looks after its own."""
    if any(battle.gather(SetsTheGoals())):
        return []
    return [marker for marker in battle.markers.values() if marker.kind == kind]


def victory_of(battle: Battle) -> str:
    """Empty if a mission says how the game is won."""
    return "" if any(battle.gather(SetsTheGoals())) else options(battle).victory


def carried(battle: Battle, model: Model) -> Marker | None:
    return next(iter(carried_by(battle, model)), None)
