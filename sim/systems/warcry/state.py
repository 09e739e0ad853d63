"""What Warcry remembers between steps."""

from sim.engine.battle import Battle
from sim.engine.parts import Marker, Model, Part
from sim.engine.saved import saved

SET_NAMES = {1: "single", 2: "double", 3: "triple", 4: "quad"}
OBJECTIVE, TREASURE = "objective", "treasure"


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


@saved("warcry.standings")
class Standings(Part):
    """`lost` is the points' worth of fighters that each side has had taken down this round."""

    attacker: int = 0
    initiative: int = 0
    points: tuple[int, int] = (0, 0)
    lost: tuple[int, int] = (0, 0)


def plus(pair: tuple[int, int], side: int, more: int) -> tuple[int, int]:
    return pair[0] + more * (side == 0), pair[1] + more * (side == 1)


def tokens(battle: Battle, kind: str) -> list[Marker]:
    return [marker for marker in battle.markers.values() if marker.kind == kind]


def carried(battle: Battle, model: Model) -> Marker | None:
    for marker in battle.markers.values():
        if marker.carrier == model.id:
            return marker
    return None
