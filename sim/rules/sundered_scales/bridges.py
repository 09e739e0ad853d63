"""Rope bridges: what they hang from, who is on them, and cutting them down."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations
from math import comb

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Handful
from sim.engine.events import Headline
from sim.engine.goals import Area
from sim.engine.moments import Displaced
from sim.engine.offers import Offer, Option, Preview, barred
from sim.engine.parts import Model, Terrain
from sim.engine.queries.rulings import Actions
from sim.engine.saved import saved
from sim.engine.table.heights import bearer, parts_of
from sim.engine.table.tremors import Tremor
from sim.engine.words import count, percent
from sim.geometry.bases import Footprint
from sim.geometry.prisms import LADDER, PLATFORM
from sim.rules.sundered_scales.options import options
from sim.systems.warcry.fighters import Runemark, fighter, side_of
from sim.systems.warcry.harm import Fall, fall_damage
from sim.systems.warcry.hooks import ActionSite, ActionSites
from sim.systems.warcry.measuring import ladder_of
from sim.systems.warcry.outcomes import HelpsNextTry, MakesFall, Outcome, OutcomeOption, at_least

CUT = "bridge.cut"
WEAKEN = "bridge.weaken"
DESTROY = "bridge.destroy"
WEAKENED = "weakened"
SLACK = 0.25
"""How near a platform the end of a bridge must be to hang from it."""
HEAVY = 5
"""A melee weapon of this Strength adds 1 to each die for cutting."""
CUTS_TO_DESTROY = 2


def _holds(pieces: Iterable[Terrain], bridge: Terrain) -> list[tuple[Terrain, Footprint]]:
    """Each platform that a bridge hangs from, with the piece that it is part of."""
    return [
        (piece, deck.footprint)
        for piece in pieces
        if piece.kind != "bridge"
        for deck in parts_of(piece)
        if deck.has(PLATFORM)
        and any(
            abs(deck.top - part.top) <= SLACK and deck.footprint.within(SLACK, part.footprint)
            for part in bridge.built
        )
    ]


def anchors(pieces: Iterable[Terrain], bridge: Terrain) -> list[Terrain]:
    return [piece for piece, _ in _holds(pieces, bridge)]


def is_steep(piece: Terrain) -> bool:
    return piece.kind == "bridge" and any(part.has(LADDER) for part in piece.built)


def why_loose(pieces: Iterable[Terrain], bridge: Terrain) -> str:
    """A bridge hangs from a platform at each end, or from one if it is steep."""
    if not (holds := _holds(pieces, bridge)):
        return "it is attached to nothing"
    spanned = any(a.gap(b) > bridge.shape.radius for (_, a), (_, b) in combinations(holds, 2))
    if spanned or is_steep(bridge):
        return ""
    return f"one end hangs from {holds[0][0].id!r}, and the other from nothing"


def riders(battle: Battle, piece: Terrain) -> list[Model]:
    """Those with their centre on a piece's platforms, or climbing it if it is a steep bridge."""

    def rides(model: Model) -> bool:
        if any(part.bears(model.at, model.z) for part in parts_of(piece)):
            return bearer(battle.terrain.values(), model.at, model.z) is piece
        return is_steep(piece) and ladder_of(battle, model) is piece

    return [
        model
        for model in battle.on_table()
        if model.z and piece.shape.near(model.at, 2 * model.footprint.radius) and rides(model)
    ]


def _need(battle: Battle, model: Model) -> int:
    profile = fighter(model)
    heavy = any(weapon.melee and weapon.strength >= HEAVY for weapon in profile.weapons)
    bonus = 1 if heavy or profile.has(Runemark.MONSTER) else 0
    return options(battle).cut_on - bonus


def _cuts_left(bridge: Terrain) -> int:
    return CUTS_TO_DESTROY - 1 if bridge.has(WEAKENED) else CUTS_TO_DESTROY


def _chance(battle: Battle, model: Model, bridge: Terrain) -> float:
    """That one action destroys it."""
    dice = options(battle).cut_dice
    each = at_least(_need(battle, model))
    least = _cuts_left(bridge)
    return sum(comb(dice, n) * each**n * (1 - each) ** (dice - n) for n in range(least, dice + 1))


def in_reach(battle: Battle, model: Model) -> list[Terrain]:
    reach = options(battle).reach
    return [
        bridge
        for bridge in battle.pieces("bridge")
        if any(part.within(reach, model.footprint, model.z) for part in bridge.built)
    ]


def actions(battle: Battle, query: Actions) -> Iterator[Offer[Step]]:
    model = query.model
    if query.time != "action":
        return
    for bridge in in_reach(battle, model):
        key = f"cut {bridge.id}"
        label = f"Cut {bridge.name}"
        on_it = riders(battle, bridge)
        if any(rider.id == model.id for rider in on_it):
            yield barred(key, "Cut the ropes", "standing on it")
            continue
        dice = f"{count(options(battle).cut_dice, 'die', 'dice')}, needing {_need(battle, model)}+"
        chance = percent(_chance(battle, model, bridge))
        lines = [f"{chance} to bring it down", f"{count(len(on_it), 'fighter')} would fall"]
        yield OutcomeOption(
            key,
            label,
            Cut(model.id, bridge.id),
            _outcomes(battle, model, bridge, on_it),
            hint=chance,
            explain=partial(Preview, dice, lines),
        )


def _outcomes(
    battle: Battle, model: Model, bridge: Terrain, on_it: Sequence[Model]
) -> list[Outcome]:
    def falls(chance: float) -> list[Outcome]:
        dice = options(battle).impact_dice
        return [
            MakesFall(rider, fall_damage(battle, rider.z, dice), chance=chance) for rider in on_it
        ]

    gives_way = _chance(battle, model, bridge)
    any_cut = _chance(battle, model, bridge.marked(WEAKENED))
    return [*falls(gives_way), HelpsNextTry(falls(any_cut), chance=any_cut - gives_way)]


def sites(battle: Battle, query: ActionSites) -> Iterator[ActionSite]:
    model = query.model
    reach = options(battle).reach
    for bridge in battle.pieces("bridge"):
        if not bridge.shape.near(model.at, query.within + reach + model.footprint.radius):
            continue
        if on_it := [rider for rider in riders(battle, bridge) if rider.id != model.id]:
            area = Area(bridge.footprint, reach, bridge.built[0].top)
            outcomes = _outcomes(battle, model, bridge, on_it)
            yield ActionSite(f"cut {bridge.name}", area, outcomes)


def collapse(battle: Battle, bridge: Terrain, chooser: int, rule: str) -> None:
    on_it = tuple(model.id for model in riders(battle, bridge))
    battle.then(FallInOrder(on_it, chooser, rule, (bridge.id,)), RemoveBridge(bridge.id, rule))


@saved("scales.cut")
class Cut(Step):
    model: str
    bridge: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        bridge = battle.terrain[self.bridge]
        need = _need(battle, model)
        rule = options(battle)
        reasons = ["+1 for a monster or a heavy weapon"] if need < rule.cut_on else []
        rolls = await Handful(
            "cutting the ropes", rule.cut_dice, side=model.side, need=need, reasons=reasons
        )
        cuts = sum(roll >= need for roll in rolls)
        gives_way = cuts >= _cuts_left(bridge)
        before = ", and one was cut before" if bridge.has(WEAKENED) else ""
        battle.explain(f"Each {need}+ cuts a rope, and two bring it down{before}.")
        rules = [CUT]
        outcome = "holds"
        if cuts == 1:
            rules.append(WEAKEN)
            outcome = "is weakened"
        if gives_way:
            rules.append(DESTROY)
            outcome = "gives way"
        battle.record(
            "cut",
            f"{model.name} hacks at {bridge.name}, which {outcome}.",
            bridge.marked(WEAKENED) if cuts else bridge,
            side=model.side,
            rules=rules,
            cues=[Tremor(bridge.id, "thrash" if cuts else "stir", f"It {outcome}")],
            headline=Headline(
                "Cutting the ropes", f"{bridge.name} {outcome}", f"{count(cuts, 'rope')} cut."
            ),
        )
        if gives_way:
            collapse(battle, battle.terrain[bridge.id], side_of(model), DESTROY)


@saved("scales.topple")
class FallInOrder(Step):
    """Fighters fall one after another, in the order that `chooser` picks."""

    models: tuple[str, ...]
    chooser: int
    rule: str
    gone: tuple[str, ...] = ()

    async def run(self, battle: Battle) -> None:
        left = [battle.models[id] for id in self.models if battle.models[id].on_table]
        if not left:
            return
        offers = [
            Option(f"fall {n}", model.name, model.id, target=model.id)
            for n, model in enumerate(left, 1)
        ]
        first = await Decision(
            self.chooser, "fall-order", "Who falls next?", offers, standing="The order of falls"
        )
        rest = tuple(model.id for model in left if model.id != first)
        bridges = [battle.terrain[id].name for id in self.gone if id in battle.terrain]
        cause = f"{bridges[0]} gives way under it." if bridges else "The waking tree throws it off."
        dice = options(battle).impact_dice
        fall = Fall(first, dice, doomed=True, gone=self.gone, rules=(self.rule,), cause=cause)
        battle.then(fall, FallInOrder(rest, self.chooser, self.rule, self.gone))


@saved("scales.remove-bridge")
class RemoveBridge(Step):
    bridge: str
    rule: str

    async def run(self, battle: Battle) -> None:
        if bridge := battle.terrain.get(self.bridge):
            battle.record(
                "collapse",
                f"{bridge.name} falls away.",
                removed=[bridge],
                rules=[self.rule],
                cues=[Tremor(bridge.id, "collapse")],
            )
            await battle.fire(Displaced((), self.rule))
