"""The Lustrian jungle: forest that hampers strangers, and is a mystery until someone walks in."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from statistics import fmean
from typing import ClassVar
from unicodedata import normalize

from sim.engine.battle import Battle, Step
from sim.engine.dice import Roll
from sim.engine.errors import BadInput
from sim.engine.events import Headline, Spotlight
from sim.engine.goals import Area, Avoid, Dangers
from sim.engine.hooks import Hooks, Modifier
from sim.engine.moments import TurnEnded
from sim.engine.parts import KINDS, Model, Terrain
from sim.engine.queries.display import Notes, Subtitle
from sim.engine.rule import Rule, Scenario, option
from sim.engine.saved import saved
from sim.engine.words import count
from sim.rules import shifting_paths
from sim.systems.regiments import field
from sim.systems.regiments.harm import batter, suffer, unsaved
from sim.systems.regiments.hits import Hit, Wounds
from sim.systems.regiments.hooks import (
    Casting,
    Cover,
    Entered,
    Fumbled,
    Grants,
    Hindrance,
    Hindrances,
    Initiative,
    Miscast,
    Peril,
    Perils,
    ToHit,
    Unexplored,
    Venom,
)
from sim.systems.regiments.rows import STUBBORN
from sim.systems.regiments.troops import Troop, troop_of
from sim.systems.regiments.units import Regiment, models_of, regiment, regiments

TANGLED, QUICKSAND, LOCUS, VINES, SWARM, SHIFTING = KINDS["jungle"].types

# Lustrian terrain, "Mysterious Jungle", by D6
MYSTERIOUS_JUNGLE = {1: TANGLED, 2: QUICKSAND, 3: LOCUS, 4: VINES, 5: SWARM, 6: SHIFTING}
TITLES = {
    TANGLED: "Tangled Undergrowth",
    QUICKSAND: "Quicksand Basin",
    LOCUS: "Geomantic Locus",
    VINES: "Serpent-Vine Thicket",
    SWARM: "Bloodswarm Canopy",
    SHIFTING: "Shifting Paths",
}
# Lustrian terrain, "Jungle Terrain": the four rules from which some units are exempt.
_HINDRANCES = {
    "march": ("jungle.no-march", "no marching in {}"),
    "charge": ("jungle.charge", "{}: one die only"),
    "swiftstride": ("jungle.swiftstride", "{}: no Swiftstride"),
    "flight": ("jungle.flight", "{} is dangerous"),
}


@cache
def _letters(name: str) -> str:
    """One spelling for `Lizardmen`, `LIZARDMEN.` and `Lizard-men`."""
    return "".join(filter(str.isalnum, normalize("NFKC", name).casefold()))


def _jungles(battle: Battle, unit: Regiment, type: str) -> list[Terrain]:
    return [piece for piece in field.within(battle, unit) if piece.type == type]


def _standing_in(battle: Battle, model: Model, type: str) -> list[Terrain]:
    pieces = battle.pieces("jungle")
    return [p for p in pieces if p.type == type and model.footprint.overlaps(p.footprint)]


def _is_unexplored(piece: Terrain) -> bool:
    return piece.kind == "jungle" and not piece.type


def _subtitle(battle: Battle, query: Subtitle) -> Iterator[str]:
    if query.piece.type in TITLES:
        yield TITLES[query.piece.type]


@dataclass(frozen=True)
class LustrianJungle(Rule):
    id: ClassVar[str] = "lustrian-jungle"
    title: ClassVar[str] = "Lustrian Jungle"
    clauses: ClassVar[Mapping[str, str]] = {
        "jungle.cover": "Jungle is forest that gives hard cover: −2 to hit.",
        "jungle.dangerous": "A dangerous terrain test in jungle fails on 5 or 6.",
        "jungle.no-march": "No march may start in, cross or end in jungle.",
        "jungle.charge": "A charge that touches jungle rolls one die.",
        "jungle.swiftstride": "Swiftstride does nothing for a move that touches jungle.",
        "jungle.flight": "Fleeing, pursuing or overrunning through jungle is dangerous.",
        "jungle.exempt": "Flyers, Striders, Skirmishers, Lizardmen and Amazons ignore the rules "
        "on marching, charging, Swiftstride and flight.",
        "jungle.reveal": "The first unit to enter a jungle rolls a D6 for what it is. One that "
        "moves by choice may stop there.",
        "jungle.tangled": "1, Tangled Undergrowth: −1 Initiative, and −1 to hit in combat.",
        "jungle.tangled-stubborn": "A unit wholly inside Tangled Undergrowth is Stubborn.",
        "jungle.quicksand": "2, Quicksand Basin: −1 Initiative. Dangerous terrain tests become "
        "Initiative tests, and a model that fails is lost.",
        "jungle.locus": "3, Geomantic Locus: wizards inside add 1 to casting rolls.",
        "jungle.locus-miscast": "A miscast there deals D6 Strength 4 hits to each unit within it.",
        "jungle.vines": "4, Serpent-Vine Thicket: models inside have Poisoned Attacks.",
        "jungle.vines-backlash": "Each 1 that they roll to hit wounds them, and if unsaved costs a "
        "point of Toughness for good.",
        "jungle.swarm": "5, Bloodswarm Canopy: after every turn each unit within it takes D3 "
        "Strength 2 hits.",
        "jungle.swarm-aim": "Units within a Bloodswarm Canopy shoot at −1.",
    }
    clause_needs: ClassVar[Mapping[str, tuple[str, ...]]] = {"jungle.": ("jungle",)}

    cover: int = option(2, "What jungle takes from shots", least=0, most=6)
    fails_on: int = option(5, "The least roll that fails a dangerous terrain test", least=1, most=7)
    natives: tuple[str, ...] = option(("Lizardmen", "Amazons"), "The armies that are exempt")
    tangle: int = option(1, "What undergrowth takes from Initiative and hits", least=0, most=6)
    sinking: int = option(1, "What quicksand takes from Initiative", least=0, most=6)
    locus: int = option(1, "What a locus adds to casting", least=0, most=10)
    locus_die: int = option(6, "The die of hits from a miscast there", least=1, most=100)
    locus_strength: int = option(4, "Their Strength", least=1, most=10)
    swarm_die: int = option(3, "The die of hits from a swarm", least=1, most=100)
    swarm_strength: int = option(2, "Their Strength", least=1, most=10)
    swarm_aim: int = option(1, "What a swarm takes from shooting", least=0, most=6)

    def check(self, scenario: Scenario) -> None:
        if not any(isinstance(rule, shifting_paths.ShiftingPaths) for rule in scenario.rules):
            raise BadInput(
                f"rules.{self.id}: any jungle may turn out to be Shifting Paths. Add "
                "[rules.shifting-paths], with moves-on = 7 if it should never move."
            )

    def install(self, hooks: Hooks) -> None:
        hooks.on(Entered, self._reveal)
        hooks.on(Fumbled, self._backlash)
        hooks.on(Miscast, self._overload)
        hooks.on(TurnEnded, self._swarms)
        hooks.answer(Subtitle, _subtitle)
        hooks.answer(Unexplored, lambda _, query: [_is_unexplored(query.terrain)])
        hooks.answer(Cover, self._cover)
        hooks.answer(Hindrances, self._hindrances)
        hooks.answer(Perils, self._perils)
        hooks.answer(Initiative, self._initiative)
        hooks.answer(ToHit, self._to_hit)
        hooks.answer(Grants, self._stubborn)
        hooks.answer(Casting, self._casting)
        hooks.answer(Venom, self._venom)
        hooks.answer(Notes, self._notes)
        hooks.answer(Dangers, self._dangers)

    # Every jungle

    def exempt(self, battle: Battle, unit: Regiment) -> bool:
        native = _letters(unit.troop.army) in map(_letters, self.natives)
        return native or bool(unit.troop.fly) or unit.skirmishing or field.strides(battle, unit)

    def _cover(self, battle: Battle, query: Cover) -> Iterator[Modifier]:
        if query.terrain.kind == "jungle":
            yield Modifier(f"hard cover of {query.terrain.name}", -self.cover, "jungle.cover")

    def _hindrances(self, battle: Battle, query: Hindrances) -> Iterator[Hindrance]:
        if query.terrain.kind == "jungle":
            clause, words = _HINDRANCES[query.topic]
            text = words.format(query.terrain.name)
            if self.exempt(battle, query.unit):
                yield Hindrance(text, "jungle.exempt", False)
            else:
                yield Hindrance(text, clause, True)

    def _perils(self, battle: Battle, query: Perils) -> Iterator[Peril]:
        if query.terrain.type == QUICKSAND:
            # The quicksand's own penalty counts once, whether or not the unit is in it yet.
            modifiers = battle.gather(Initiative(query.unit))
            others = [each for each in modifiers if each.rule != "jungle.quicksand"]
            change = sum(modifier.value for modifier in others) - self.sinking

            def sinks(model: Model) -> range:
                """The rolls that fail. A 1 always passes, and a 6 never does."""
                highest_pass = max(1, min(5, troop_of(model).stats.i + change))
                return range(highest_pass + 1, 7)

            yield Peril("Initiative test, or sink", sinks, True, ["jungle.quicksand"])
        elif query.terrain.kind == "jungle":
            label = f"dangerous terrain, fails on {self.fails_on}+"
            yield Peril(label, lambda _: range(self.fails_on, 7), rules=["jungle.dangerous"])

    async def _reveal(self, battle: Battle, moment: Entered) -> None:
        unit = regiment(battle, moment.unit)
        for piece in (battle.terrain[id] for id in moment.pieces):
            if _is_unexplored(piece):
                roll = await Roll("mysterious jungle", side=unit.side)
                type = MYSTERIOUS_JUNGLE[roll]
                title = TITLES[type]
                battle.explain(f"The first unit to enter rolls for its kind: {roll} is {title}.")
                battle.record(
                    "reveal",
                    f"{unit.does('explore')} {piece.name}: it is {title}.",
                    piece.but(type=type),
                    rules=["jungle.reveal"],
                    key=True,
                    cues=[Spotlight(piece.id, title)],
                    headline=Headline(
                        f"Mysterious jungle · {piece.name}", title, self.effect(type)
                    ),
                )

    # The six kinds

    def _initiative(self, battle: Battle, query: Initiative) -> Iterator[Modifier]:
        if _jungles(battle, query.unit, TANGLED):
            yield Modifier(TITLES[TANGLED], -self.tangle, "jungle.tangled")
        if _jungles(battle, query.unit, QUICKSAND):
            yield Modifier(TITLES[QUICKSAND], -self.sinking, "jungle.quicksand")

    def _to_hit(self, battle: Battle, query: ToHit) -> Iterator[Modifier]:
        if query.melee and _jungles(battle, query.unit, TANGLED):
            yield Modifier(TITLES[TANGLED], -self.tangle, "jungle.tangled")
        if not query.melee and _jungles(battle, query.unit, SWARM):
            yield Modifier(TITLES[SWARM], -self.swarm_aim, "jungle.swarm-aim")

    def _stubborn(self, battle: Battle, query: Grants) -> Iterator[str]:
        if query.special != STUBBORN:
            return
        for piece in _jungles(battle, query.unit, TANGLED):
            models = models_of(battle, query.unit)
            if all(model.footprint.wholly_in(piece.shape) for model in models):
                yield "jungle.tangled-stubborn"

    def _casting(self, battle: Battle, query: Casting) -> Iterator[Modifier]:
        if _standing_in(battle, query.wizard, LOCUS):
            yield Modifier(TITLES[LOCUS], self.locus, "jungle.locus")

    async def _overload(self, battle: Battle, moment: Miscast) -> None:
        hit = Hit(self.locus_strength)
        for piece in _standing_in(battle, moment.wizard, LOCUS):
            for unit in regiments(battle):
                if piece in field.within(battle, unit):
                    hits = await Roll("hits", sides=self.locus_die)
                    text = f"The locus lashes {unit.name}"
                    await batter(battle, unit, hits, hit, text, rules=["jungle.locus-miscast"])

    def _venom(self, battle: Battle, query: Venom) -> Iterator[tuple[str, str]]:
        for piece in _jungles(battle, query.unit, VINES):
            yield from ((id, "jungle.vines") for id in field.inside(battle, query.unit, piece))

    async def _backlash(self, battle: Battle, moment: Fumbled) -> None:
        unit = regiment(battle, moment.unit)
        if not (lashed := [id for id in moment.models if id in unit.members]):
            return
        hurt = []
        for id in lashed:
            lost, _ = await unsaved(battle, unit, battle.models[id], Wounds(1), Hit(0))
            if lost:
                hurt.append(id)
        text = f"The vines turn on {unit.name}: {count(len(lashed), 'lash', 'lashes')}"
        await suffer(battle, unit, hurt, text, saps=True, rules=["jungle.vines-backlash"])

    async def _swarms(self, battle: Battle, _: TurnEnded) -> None:
        for unit in regiments(battle):
            battle.then(*(Swarm(unit.id, piece.id) for piece in _jungles(battle, unit, SWARM)))

    # For the window and the computer

    def effect(self, type: str) -> str:
        return {
            TANGLED: f"Units within it have −{self.tangle} Initiative and −{self.tangle} to hit in "
            "combat. Those wholly inside are Stubborn.",
            QUICKSAND: f"Units within it have −{self.sinking} Initiative. Instead of dangerous "
            "terrain tests, models test Initiative or are lost.",
            LOCUS: f"Wizards inside add {self.locus} to casting. A miscast there deals "
            f"D{self.locus_die} Strength {self.locus_strength} hits to every unit within it.",
            VINES: "Models inside have Poisoned Attacks, but each 1 to hit wounds the attacker and "
            "saps its Toughness.",
            SWARM: f"Units within it shoot at −{self.swarm_aim}, and take D{self.swarm_die} "
            f"Strength {self.swarm_strength} hits after every turn.",
            SHIFTING: "After every turn it may move, carrying the units that are wholly inside.",
        }[type]

    def _notes(self, battle: Battle, query: Notes) -> Iterator[str]:
        piece = query.piece
        if isinstance(piece, Terrain) and piece.kind == "jungle":
            if not piece.type:
                yield "A mystery, until a unit enters it."
            elif piece.type != SHIFTING:
                yield f"{TITLES[piece.type]}: {self.effect(piece.type)}"
            yield "Hard cover. Strangers cannot march here, and charge with one die."

    def _dangers(self, battle: Battle, query: Dangers) -> Iterator[Avoid]:
        """An unexplored jungle is given the mean of what it may turn out to be."""
        for piece in battle.pieces("jungle"):
            types = [piece.type] if piece.type else list(MYSTERIOUS_JUNGLE.values())
            bites_a_round = 2 * (self.swarm_die + 1) / 2  # The mean roll, after each side's turn.
            hits = bites_a_round * types.count(SWARM) / len(types)
            penalty = fmean([self._penalty(type, troop_of(query.model)) for type in types])
            if hits or penalty:
                area = Area(piece.footprint)
                yield Avoid(piece.name, area, hits, self.swarm_strength, penalty=penalty)

    def _penalty(self, type: str, troop: Troop) -> int:
        """All that a kind of jungle takes from a troop's dice and characteristics."""
        return {
            TANGLED: 2 * self.tangle,  # From Initiative, and from hitting.
            QUICKSAND: self.sinking,
            LOCUS: -self.locus if troop.spells else 0,
            VINES: 1,
            SWARM: self.swarm_aim if troop.missile else 0,
        }.get(type, 0)


@saved("jungle.swarm")
class Swarm(Step):
    unit: str
    jungle: str

    async def run(self, battle: Battle) -> None:
        unit = regiment(battle, self.unit)
        rule = battle.scenario.rule(LustrianJungle)
        if unit.on_table:
            hits = await Roll("hits", sides=rule.swarm_die)
            text = f"The swarm bites {unit.name}"
            await batter(
                battle,
                unit,
                hits,
                Hit(rule.swarm_strength),
                text,
                rules=["jungle.swarm"],
                cues=[Spotlight(self.jungle, TITLES[SWARM])],
                headline=Headline(TITLES[SWARM], text, rule.effect(SWARM)),
            )
