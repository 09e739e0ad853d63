"""The creatures of the wood."""

from dataclasses import dataclass

from sim.engine.battle import Battle
from sim.engine.parts import RESERVE, Model
from sim.geometry.bases import Base
from sim.systems.mordheim.warriors import Stats, Warrior

KEEPER = "keeper"
"""A creature acts just before one side's turn. This mark holds that side's number, plus 1."""


@dataclass(frozen=True)
class Creature:
    """`line` is M, WS, BS, S, T, W, I, A and Ld."""

    name: str
    initial: str
    line: tuple[int, ...]
    kit: tuple[str, ...] = ()
    specials: tuple[str, ...] = ()
    millimetres: int = 25
    save: int | None = None

    def new_model(self, battle: Battle, keeper: int) -> Model:
        """A new one, not yet on the table."""
        wild = battle.force(None)
        stats = Stats(*self.line)
        kin = sum(model.name.startswith(self.name) for model in wild)
        return Model(
            f"{self.name} {kin + 1}" if kin else self.name,
            None,
            Base.round_mm(self.millimetres),
            where=RESERVE,
            profile=Warrior(self.name, stats, self.kit, self.specials, save=self.save),
            wounds=stats.w,
            initial=self.initial,
            marks={KEEPER: keeper + 1},
            id=f"wild-{len(wild) + 1}",
        )


_ANIMAL = "animal"
_FEARLESS = "ignores psychology"

# Mordheim, "Random happenings"
BESTIARY = {
    "clay soldier": Creature(
        "Clay Soldier",
        "Cl",
        (4, 4, 0, 4, 4, 2, 3, 1, 10),
        ("sword", "shield"),
        ("no running", _FEARLESS),
    ),
    "bear": Creature(
        "Bear", "Be", (6, 3, 0, 5, 5, 2, 2, 2, 6), (), (_ANIMAL, "fear"), millimetres=40
    ),
    "boar": Creature("Boar", "Bo", (7, 3, 0, 3, 4, 1, 3, 1, 3), (), (_ANIMAL,)),
    "marauder": Creature("Marauder", "Ma", (4, 4, 3, 3, 3, 1, 4, 1, 7), ("axe", "shield")),
    "monkey warrior": Creature("Monkey Warrior", "Mo", (6, 4, 0, 3, 3, 1, 5, 2, 7)),
    "mad boar": Creature("Mad Boar", "MB", (7, 3, 0, 3, 4, 1, 3, 1, 3), (), (_ANIMAL, _FEARLESS)),
    "wolf": Creature("Wolf", "Wo", (6, 4, 0, 4, 3, 1, 4, 1, 5), (), (_ANIMAL,)),
    "champion": Creature(
        "Chaos Champion",
        "CC",
        (4, 7, 3, 5, 4, 2, 6, 4, 8),
        ("double-handed weapon", "helmet"),
        save=4,
    ),
    "oak": Creature(
        "Angry Oak", "Oa", (0, 3, 0, 4, 5, 4, 2, 4, 0), (), (_FEARLESS,), millimetres=40
    ),
    "plant": Creature("Snapping Plant", "Pl", (0, 2, 0, 2, 1, 2, 1, 3, 0), (), (_FEARLESS,)),
}
