"""A regiment: who stands in it, where, and in what state. Its models follow from that."""

import math
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cache, cached_property
from typing import Self

import numpy as np

from sim.engine.battle import Battle
from sim.engine.parts import Model, Part, Piece
from sim.engine.queries.display import Condition
from sim.engine.saved import saved
from sim.geometry.blocks import Block
from sim.geometry.plane import Floats, Point, tidy
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.row_effects import Clause, Effects
from sim.systems.regiments.rows import SKIRMISHERS, STANDARD, Spell, lasting_spells
from sim.systems.regiments.troops import Troop, effects_of, troop_of

SKIRMISH_GAP = 0.5

Quarters = tuple[float, float, float]
"""A place in a building, measured as `Regiment.spots` are, and the height of its floor."""


class Mark(StrEnum):
    """Saves hold the values, so those never change."""

    FLEEING = "fleeing"
    STUPID = "stupid"
    OAKEN_SHIELD = "oaken-shield"
    FLESH_TO_STONE = "flesh-to-stone"
    ARROW_ATTRACTION = "curse-of-arrow-attraction"
    CHARGED = "charged"
    """One more than the full inches that it moved. It lasts until the unit has fought."""
    LOCKED = "locked"
    """It has fought a round of its present combat."""
    STUBBORN_SPENT = "unbowed"
    FOLLOWED = "followed"
    """It has followed up, and has yet to fight again."""
    BEATEN = "beaten"
    """It has lost a round of combat, and has a rule which that ends."""
    BLESSED = "blessed"
    FIRST_CHARGE_SPENT = "blooded"
    SHIELDWALL_SPENT = "walled"
    BREATHED = "breathed"
    """One more than the turn in which it last used its breath."""
    JAMMED = "jammed"
    """The last round in which it cannot shoot."""
    HELD_BACK = "held-back"
    """It takes no part in the usual deployment."""
    AMBUSHING = "ambushing"
    BEGAN_AHEAD = "forward"
    """It began ahead of its army, and so cannot charge in round 1."""
    STANDARD_LOST = "colours-lost"
    PURSUED_OFF_TABLE = "away"
    GARRISON = "garrison"
    """The floors of the building that it is in."""
    POSTED = "posted"
    """It began the battle there."""
    # These last for one turn.
    DONE = "done"
    """Its move is over."""
    MOVED = "moved"
    MARCHED = "marched"
    ENEMY_NEAR = "watched"
    """It must pass a test before it marches."""
    CANNOT_MARCH = "slowed"
    PAUSED = "paused"
    """It has stopped on entering unexplored terrain, and may go on."""
    REFORMED = "reformed"
    REDRESSED = "redressed"
    """The files that it has gained or lost."""
    RALLIED = "rallied"
    DECLARED = "declared"
    REACTED = "reacted"
    SHOT = "shot"
    FOUGHT = "struck"
    EVADED = "evaded"
    TERRIFIED = "terrified"
    DISRUPTED = "disrupted"
    """By a First Charge."""
    VANGUARD = "vanguard"
    """It is making that move."""
    PURSUED = "pursued"
    """The inches that it rolled to pursue or overrun."""


FOR_ONE_TURN = tuple(Mark)[tuple(Mark).index(Mark.DONE) :]
# Marks on a model
SAPPED = "sapped"
"""The Toughness that it has lost."""
DRAINED = "drained"
"""The Levels that a wizard has lost."""
DAMAGED = "damaged"
"""The Wounds that a war machine itself has lost."""
CHARM_SPENT = "charm-spent"
"""Its ward against one wound is used."""

CONDITIONS = (
    Condition(Mark.FLEEING, "Fleeing", "flag"),
    Condition(Mark.STUPID, "Stupid", "stars"),
    Condition(Mark.OAKEN_SHIELD, "Oaken Shield", "ring"),
    Condition(Mark.FLESH_TO_STONE, "Flesh to Stone", "ring"),
    Condition(Mark.ARROW_ATTRACTION, "Arrow Attraction", "ring"),
    Condition(DAMAGED, "Machine damaged", "drop", most=9),
    Condition(SAPPED, "Toughness lost", "drop", most=9),
)
BADGES = Mark.FLEEING, Mark.STUPID, Mark.OAKEN_SHIELD, Mark.FLESH_TO_STONE, Mark.ARROW_ATTRACTION
"""A unit's marks that its ensign wears, for players to see and a referee to set."""


@saved("regiments.regiment")
class Regiment(Piece):
    """`members` run rank by rank from the front left. With none it is gone, or has joined."""

    side: int
    troop: Troop
    members: tuple[str, ...]
    files: int
    started: int
    heroes: tuple[Troop, ...] = ()
    front: Point = (0.0, 0.0)
    facing: float = 0.0
    loose: bool = False
    placed: bool = False
    spent: float = 0.0
    """Inches moved this turn."""
    manoeuvre: str = ""
    crossed: tuple[str, ...] = ()
    tested: tuple[tuple[str, str], ...] = ()
    """The pieces and models for which dangerous terrain has been rolled this turn."""
    losses: tuple[str, int] = ("", 0)
    """The phase in which it last lost models, and how many it had when that began."""
    panicked: str = ""
    """The phase in which it last tested for Panic."""
    fled: str = ""
    """The phase in which it last fled or fell back."""
    opening_strength: tuple[str, int] = ("", 0)
    """The phase in which it last lost models, and its Unit Strength when that began."""
    building: str = ""
    """The one that it garrisons. Its block is then the rectangle of the `walls`."""
    walls: tuple[float, float] = (0.0, 0.0)
    quarters: tuple[Quarters, ...] = ()
    duellist: str = ""
    """The member that is fighting a challenge."""
    retired: tuple[str, ...] = ()
    """The members that have refused one, and do nothing for as long as the combat lasts."""
    own_spells: tuple[Spell, ...] = ()
    """Those cast on it that a roster wrote. Like any other, one holds while its mark does."""

    @cached_property
    def size(self) -> int:
        return len(self.members)

    @property
    def on_table(self) -> bool:
        return self.placed and bool(self.members)

    @cached_property
    def abreast(self) -> int:
        return max(1, min(self.files, self.size))

    @property
    def ranks(self) -> int:
        return max(1, math.ceil(self.size / self.abreast))

    @property
    def ensign(self) -> str:
        """The model that stands for the unit."""
        return self.members[(self.abreast - 1) // 2]

    @property
    def fleeing(self) -> bool:
        return Mark.FLEEING in self.marks

    @property
    def has_standard(self) -> bool:
        """Whether it has a standard still."""
        return self.troop.has(STANDARD) and Mark.STANDARD_LOST not in self.marks

    @property
    def fills_block(self) -> bool:
        """Whether its bases cover its whole rectangle."""
        return not self.loose and self.size % self.abreast == 0

    @property
    def lone_character(self) -> bool:
        return self.members == (self.troop.id,)

    @property
    def alone_in_a_challenge(self) -> bool:
        return self.members == (self.duellist,)

    @cached_property
    def skirmishing(self) -> bool:
        return self.troop.has(SKIRMISHERS)

    @cached_property
    def nimble(self) -> bool:
        """It moves any way and faces any way, without wheeling."""
        return self.skirmishing or bool(self.troop.fly) or self.troop.count == 1

    @cached_property
    def strength(self) -> int:
        """Unit Strength."""
        rank_and_file = (self.size - len(self.heroes)) * self.troop.strength
        return rank_and_file + sum(hero.strength for hero in self.heroes)

    @cached_property
    def notables(self) -> tuple[Troop, ...]:
        """Its champion, while he lives, and the characters that have joined it."""
        champion = self.troop.champion
        if champion and champion.model in self.members:
            return champion, *self.heroes
        return self.heroes

    @cached_property
    def troops(self) -> tuple[Troop, ...]:
        return self.troop, *self.notables

    @cached_property
    def active(self) -> tuple[Troop, ...]:
        """All its `troops` but those who have refused a challenge."""
        return self.troop, *(each for each in self.notables if each.model not in self.retired)

    @cached_property
    def rank_and_file(self) -> int:
        """How many are neither champion nor character."""
        ordinary = self.size - len(self.notables)
        return ordinary - 1 if self.troop.character else ordinary

    def troop_of(self, member: str) -> Troop:
        for troop in self.notables:
            if troop.model == member:
                return troop
        return self.troop

    # Its special rules as they stand

    @property
    def spells(self) -> list[Spell]:
        """Those that are on it."""
        known = lasting_spells()
        if self.own_spells:
            known = known | {spell.mark: spell for spell in self.own_spells}
        return [known[mark] for mark in self.marks if mark in known]

    @cached_property
    def _banners(self) -> tuple[Clause, ...]:
        return tuple(dict.fromkeys([clause for troop in self.active for clause in troop.banners]))

    @property
    def shared(self) -> tuple[Clause, ...]:
        """What banners and spells give to all its members."""
        if self.own_spells or not lasting_spells().keys().isdisjoint(self.marks):
            return *self._banners, *(clause for spell in self.spells for clause in spell.clauses)
        return self._banners

    def conditions(self, rules: Edition) -> frozenset[str]:
        """Those that last from one roll to the next."""
        return _conditions(rules.id, Mark.BEATEN in self.marks, Mark.BLESSED in self.marks)

    def effects(self, rules: Edition, troop: Troop | None = None) -> Effects:
        """Those of its rank and file, unless another of its troops is given."""
        if troop and troop is not self.troop:
            return effects_of(troop, self.conditions(rules), self.shared)
        # A copy with other marks keeps what was cached, so this is kept with the marks it is for.
        marks, edition, effects = vars(self).get("_effects", (None, None, None))
        if marks is not self.marks or edition is not rules:
            effects = effects_of(self.troop, self.conditions(rules), self.shared)
            vars(self)["_effects"] = self.marks, rules, effects
        return effects  # type: ignore[no-any-return]

    @cached_property
    def points(self) -> int:
        rank_and_file = (self.size - len(self.heroes)) * self.troop.points
        heroes = sum(hero.points for hero in self.heroes)
        return rank_and_file + heroes + sum(troop.extra_points for troop in self.troops)

    @property
    def _spacing(self) -> float:
        return SKIRMISH_GAP if self.loose else 0.0

    @cached_property
    def block(self) -> Block:
        if self.building:
            return Block(self.front, self.facing, *self.walls)
        base = self.troop.base
        gap = self._spacing
        width = self.abreast * (base.width + gap) - gap
        depth = self.ranks * (base.depth + gap) - gap
        return Block(self.front, self.facing, width, depth)

    def slot(self, number: int) -> tuple[int, int]:
        """A member's rank and file. A short last rank stands in the middle."""
        rank, file = divmod(number, self.abreast)
        empty_places = max(0, (rank + 1) * self.abreast - self.size)
        return rank, file + empty_places // 2

    @cached_property
    def slots(self) -> dict[tuple[int, int], int]:
        """Which member stands in each rank and file."""
        return {self.slot(number): number for number in range(self.size)}

    @cached_property
    def spots(self) -> list[Point]:
        """Each member's centre, right of and ahead of the middle of the front edge."""
        if self.building:
            return [(right, ahead) for right, ahead, _ in self.quarters[: self.size]]
        base = self.troop.base
        gap = self._spacing
        middle = (self.abreast - 1) / 2
        return [
            ((file - middle) * (base.width + gap), -rank * (base.depth + gap) - base.depth / 2)
            for rank, file in map(self.slot, range(self.size))
        ]

    @cached_property
    def cells(self) -> Floats:
        """The corners of each member's base, measured as `spots` are."""
        x, y = self.troop.base.width / 2, self.troop.base.depth / 2
        corners = np.array(((x, y), (-x, y), (-x, -y), (x, -y)))
        return np.asarray(np.array(self.spots).reshape(-1, 1, 2) + corners)

    def at(self, block: Block) -> Self:
        return self.but(front=tidy(block.front), facing=round(block.facing, 9) % 360, placed=True)

    def unmoved(self) -> Self:
        """With its whole move before it."""
        return self.but(spent=0.0, manoeuvre="", crossed=(), tested=())

    def formed(self, files: int, facing: float | None = None, loose: bool | None = None) -> Self:
        """With a new frontage about the same centre, and its characters in the front rank."""
        ids = [troop.model for troop in self.notables]
        rest = [id for id in self.members if id not in ids]
        middle = max(0, (min(files, self.size) - len(ids)) // 2)
        members = (*rest[:middle], *ids, *rest[middle:])
        unit = self.but(files=files, members=members, loose=self.loose if loose is None else loose)
        return unit.at(unit.block.centred(self.block.centre, facing)).but(placed=self.placed)

    def less(self, gone: Iterable[str]) -> Self:
        """Without some members. Those at the back step into their places."""
        members = list(self.members)
        heroes = self.heroes
        for id in gone:
            members[members.index(id)] = members[-1]
            members.pop()
            heroes = tuple(hero for hero in heroes if hero.id != id)
        if self.duellist and self.duellist not in members:
            return self.but(duellist="").less(m for m in self.members if m not in members)
        if heroes and len(members) == len(heroes):  # Only characters are left.
            lone = heroes[0]
            return self.but(
                members=tuple(members), heroes=heroes[1:], troop=lone, name=lone.name, started=1
            )
        return self.but(members=tuple(members), heroes=heroes)

    def does(self, deed: str) -> str:
        """`Orcs march 8"`, but `Bigboss marches 8"`."""
        return f"{self.name} {self.verb(deed)}"

    def verb(self, deed: str) -> str:
        if self.troop.count > 1:
            return deed
        verb, space, rest = deed.partition(" ")
        irregular = {"are": "is", "have": "has", "rally": "rallies", "fly": "flies"}
        ending = "es" if verb.endswith(("ch", "sh", "ss", "o")) else "s"
        return irregular.get(verb, verb + ending) + space + rest


@cache
def _conditions(edition: str, beaten: bool, blessed: bool) -> frozenset[str]:
    holding = {edition: True, "unbeaten": not beaten, "blessed": blessed}
    return frozenset(name for name, holds in holding.items() if holds)


def form_up(models: Sequence[Model]) -> list[Regiment]:
    """The regiments that some models make, off the table."""
    groups: dict[str, list[Model]] = {}
    for model in models:
        groups.setdefault(model.unit or model.id, []).append(model)
    units = []
    for id, group in groups.items():
        troop = min(map(troop_of, group), key=lambda each: (each.character, each.leads))
        heroes = tuple(t for t in map(troop_of, group) if t.character and t is not troop)
        members = tuple(model.id for model in group)
        side = group[0].side or 0
        unit = Regiment(troop.name, side, troop, members, troop.files, len(group), heroes, id=id)
        units.append(unit.formed(troop.files, loose=unit.skirmishing))
    return units


def every_regiment(battle: Battle) -> list[Regiment]:
    return [part for part in battle.states.values() if type(part) is Regiment]


def regiments(battle: Battle, side: int | None = None) -> list[Regiment]:
    """Those on the table, of one side or of both."""
    return [
        part
        for part in battle.states.values()
        if type(part) is Regiment and part.placed and part.members and side in (None, part.side)
    ]


def regiment(battle: Battle, id: str) -> Regiment:
    return battle.state(Regiment, id)


def regiment_of(battle: Battle, model: Model) -> Regiment | None:
    """The unit in which a model stands, once armies have formed up."""
    unit = battle.states.get((Regiment, model.unit or model.id))
    return unit if isinstance(unit, Regiment) and model.id in unit.members else None


def models_of(battle: Battle, unit: Regiment) -> list[Model]:
    return [battle.models[id] for id in unit.members]


def bases(battle: Battle, unit: Regiment, changed: Sequence[Model] = ()) -> list[Model]:
    """A unit's models as they stand in it. Those in `changed` replace the battle's own."""
    newer = {model.id: model for model in changed}
    block = unit.block
    ensign = unit.ensign
    models = []
    for number, (id, spot) in enumerate(zip(unit.members, unit.spots, strict=True)):
        model = newer.get(id) or battle.models[id]
        at = tidy(block.place(*spot))
        if at != model.at or unit.facing != model.facing or not model.on_table:
            model = model.moved(at, unit.facing)
        height = unit.quarters[number][2] if unit.building else 0.0
        if height != model.z:
            model = model.but(z=height)
        if model.marks:
            model = model.without(*BADGES)
        if id == ensign:
            for badge in BADGES:
                model = model.marked(badge, unit.count(badge))
        models.append(model)
    return models


def dressed(battle: Battle, unit: Regiment, changed: Sequence[Model] = ()) -> list[Part]:
    """What to record when a unit moves, shrinks, or gains or loses a badge."""
    return [unit, *bases(battle, unit, changed)]
