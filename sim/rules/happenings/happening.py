"""What every row of the chart shares: its options, its state, its card and its victims."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.engine.battle import Battle
from sim.engine.events import Cue, Headline, Spotlight
from sim.engine.parts import Model, Part, Terrain
from sim.engine.rule import Inches, Rule, option
from sim.engine.saved import saved
from sim.engine.words import capital, count
from sim.systems.mordheim.harm import resolve, suffer
from sim.systems.mordheim.sight import WOODS
from sim.systems.mordheim.warriors import Mark
from sim.systems.mordheim.wounding import Hit, Outcome

ROLL = "happenings.roll"
REPEAT = "happenings.repeat"
CREATURES = "happenings.creatures"


@dataclass(frozen=True)
class Options(Rule):
    on: int = option(1, "The highest roll that brings a happening", least=0, most=6)
    repeat: bool = option(True, "Whether the rolls go on after the first happening")
    from_edge: Inches = option(6.0, "How near their table edge creatures arrive", least=0)
    from_warriors: Inches = option(12.0, "How far from every warrior they arrive", least=0)
    pack: Inches = option(2.0, "How near to one another they arrive", least=0.1)


@saved("happenings.find")
class Find:
    """Something for the players to settle after the game."""

    side: int
    name: str
    text: str


@saved("happenings.state")
class HappeningsState(Part):
    """`spells` are the effects on the whole table, each with the players' turns it has left."""

    happened: int = 0
    spells: Mapping[str, int] = field(default_factory=dict)
    finds: tuple[Find, ...] = ()

    def under(self, effect: str, turns: int) -> "HappeningsState":
        """With an effect that lasts for at least so many turns."""
        return self.but(spells={**self.spells, effect: max(turns, self.spells.get(effect, 0))})

    def with_find(self, side: int | None, name: str, text: str) -> "HappeningsState":
        assert side is not None
        return self.but(finds=(*self.finds, Find(side, name, text)))


def lasts(battle: Battle, effect: str) -> bool:
    """Whether an effect on the whole table is in force."""
    state = battle.states.get(
        (HappeningsState, "")
    )  # Asked for every roll, so no default is built.
    return isinstance(state, HappeningsState) and effect in state.spells


@dataclass(frozen=True)
class Happening:
    """One happening as it unfolds, in the turn of `side`."""

    battle: Battle
    side: int
    number: int
    title: str

    def tell(
        self,
        story: str,
        *parts: Part,
        on: Sequence[Terrain] = (),
        removed: Sequence[Terrain] = (),
        cues: Sequence[Cue] = (),
    ) -> None:
        """Announce it with its card, and count it. Each happening does so once."""
        state = next(
            (p for p in parts if isinstance(p, HappeningsState)), self.battle.state(HappeningsState)
        )
        self.battle.record(
            "happening",
            f"{self.title}: {story}",
            *(part for part in parts if part is not state),
            state.but(happened=state.happened + 1),
            removed=removed,
            key=True,
            rules=[ROLL, REPEAT if state.happened else ""],
            cues=[*(Spotlight(piece.id, self.title) for piece in on), *cues],
            headline=Headline(f"Random happening · {self.number}", self.title, capital(story)),
        )


@dataclass(frozen=True)
class ChartRow:
    """`run` gets all that `needs` finds. A row that finds nothing is rolled again."""

    title: str
    run: Callable[[Happening, Any], Awaitable[None]]
    needs: Callable[[Battle], Sequence[object]] = lambda battle: (True,)


def exposed(battle: Battle) -> list[Model]:
    """Every model that a happening can affect, creatures too. One down a well is safe."""
    return [model for model in battle.on_table() if not model.has(Mark.TRAPPED)]


def warriors(battle: Battle) -> list[Model]:
    return [model for model in exposed(battle) if model.side is not None]


def occupies(model: Model, piece: Terrain) -> bool:
    if piece.kind in WOODS:
        return model.footprint.deep_in(piece.shape)
    return piece.shape.holds(model.at)


def occupants(battle: Battle, piece: Terrain) -> list[Model]:
    return [model for model in exposed(battle) if occupies(model, piece)]


def marked(battle: Battle, mark: str) -> list[Terrain]:
    return [piece for piece in battle.terrain.values() if mark in piece.marks]


async def strike_each(
    battle: Battle, models: Sequence[Model], hit: Hit, cause: str, on: Terrain | None = None
) -> None:
    """One line and one handful of dice for all the hits, then a line for each model hurt."""
    if battle.result or not models:
        return
    harms = [await resolve(battle, model, [hit], None) for model in models]
    hurt = [harm for harm in harms if harm.outcome >= Outcome.WOUNDED]
    who = models[0].name if len(models) == 1 else count(len(models), "model")
    text = f"{cause} hits {who}{'' if hurt else ', and does no harm'}."
    cues = [Spotlight(on.id, f"S{hit.strength} hits")] if on else []
    battle.record("hazard", text, cues=cues)
    for harm in hurt:
        if not battle.result:
            text = f"{harm.victim.name} is {harm.outcome.label.lower()}."
            await suffer(battle, "hazard", text, harm)
