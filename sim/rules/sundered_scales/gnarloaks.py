"""Elder Gnarloaks, which sleep until the end of some round and then throw everyone off."""

from collections.abc import Iterator, Sequence
from functools import partial

import shapely

from sim.engine.battle import Battle, Step
from sim.engine.dice import Roll, roll_off
from sim.engine.events import Headline
from sim.engine.goals import Area, Avoid, Dangers
from sim.engine.offers import Preview
from sim.engine.parts import Marker, Model, Terrain
from sim.engine.queries.chances import Threat, Threats
from sim.engine.ranges import Range
from sim.engine.saved import saved
from sim.engine.table.heights import parts_of
from sim.engine.table.tremors import Tremor
from sim.engine.words import count, inches, listed, percent, signed
from sim.geometry.bases import Base, Footprint
from sim.geometry.plane import EPS
from sim.rules.sundered_scales.bridges import FallInOrder, anchors, collapse, riders
from sim.rules.sundered_scales.options import options
from sim.systems.warcry.harm import fall_damage, hurt
from sim.systems.warcry.hooks import RoundClosing
from sim.systems.warcry.measuring import from_point
from sim.systems.warcry.outcomes import D6, Blast, mean_of
from sim.systems.warcry.state import Standings
from sim.systems.warcry.tokens import place_token, spiral

WAKE = "gnarloak.wake"
FALL = "gnarloak.fall"
LASH = "gnarloak.lash"
AWAKE = "awake"


def slumbering(battle: Battle) -> list[Terrain]:
    return [tree for tree in battle.pieces("gnarloak") if not tree.has(AWAKE)]


def wakes_on(battle: Battle) -> int:
    """The highest roll that wakes a tree at the end of this round."""
    round = max(battle.clock.round, 1)  # While setting up, it is shown as for the first.
    return min(6, max(0, round + options(battle).wake_bonus))


async def roll_to_wake(battle: Battle, _: RoundClosing) -> None:
    battle.then(*(Wake(tree.id) for tree in slumbering(battle)))


def dangers(battle: Battle, _: Dangers) -> Sequence[Avoid]:
    """The decks and the bridges of trees that may wake. No ground is safe from the lash."""
    chance = wakes_on(battle) / 6

    def find() -> Iterator[Avoid]:
        for tree in slumbering(battle):
            for piece in (tree, *_bridges_of(battle, tree.id)):
                for deck in (part for part in piece.built if part.platform):
                    impact = mean_of(fall_damage(battle, deck.top, options(battle).impact_dice))
                    area = Area(deck.footprint, z=deck.top)
                    yield Avoid(tree.name, area, wounds=chance * impact, thrown_off=chance)

    return battle.remember(("tree dangers", chance), lambda: list(find()))


@saved("scales.wake")
class Wake(Step):
    tree: str

    async def run(self, battle: Battle) -> None:
        if not (tree := battle.terrain.get(self.tree)):
            return
        most = wakes_on(battle)
        odds = [f"it is round {max(battle.clock.round, 1)}"]
        if bonus := options(battle).wake_bonus:
            odds.append(f"{signed(bonus)} in this scenario")
        roll = await Roll(f"{tree.name} wakes on {most} or less", reasons=odds)
        wakes = roll <= most
        deed = "wakes" if wakes else "sleeps on"
        story = "It throws off whoever is on it, tears down its bridges and lashes out."
        if wakes and (bridges := _bridges_of(battle, tree.id)):
            battle.explain(f"Waking tears down {listed([bridge.name for bridge in bridges])}.")
        battle.record(
            "wake",
            f"{tree.name} {deed}.",
            tree.marked(AWAKE, wakes),
            rules=[WAKE],
            key=wakes,
            cues=[Tremor(tree.id, "thrash" if wakes else "stir", f"It {deed}")],
            headline=Headline(
                "Elder Gnarloak",
                f"{tree.name} {deed}",
                story if wakes else f"It wakes on {most} or less.",
            ),
        )
        if wakes:
            chooser = battle.state(Standings).initiative
            on_it = tuple(model.id for model in riders(battle, battle.terrain[tree.id]))
            battle.then(FallInOrder(on_it, chooser, FALL), ShedBridges(tree.id), Lash(tree.id))


@saved("scales.shed-bridges")
class ShedBridges(Step):
    tree: str

    async def run(self, battle: Battle) -> None:
        for bridge in _bridges_of(battle, self.tree):
            collapse(battle, bridge, battle.state(Standings).initiative, FALL)


def _bridges_of(battle: Battle, tree: str) -> list[Terrain]:
    pieces = battle.terrain.values()
    return [
        bridge
        for bridge in battle.pieces("bridge")
        if any(piece.id == tree for piece in anchors(pieces, bridge))
    ]


def threats(battle: Battle, query: Threats) -> Iterator[Threat]:
    """All the ground that the lash could reach, wherever its token is put."""
    tree = query.piece
    rule = options(battle)
    if isinstance(tree, Terrain) and tree in slumbering(battle):
        far = rule.lash_from + rule.lash_reach
        reaches = [part.footprint.offset(far) for part in parts_of(tree)]
        label = f"Lash {inches(far)}, {percent(wakes_on(battle) / 6)} to wake"
        yield Threat("terrain", tree.name, label, shapely.union_all(reaches).simplify(0.02))


def lashed(battle: Battle, token: Marker) -> list[Model]:
    reach = options(battle).lash_reach + EPS
    return [model for model in battle.on_table() if from_point(model, token.at, token.z) <= reach]


def _explain(battle: Battle, side: int, token: Marker) -> Preview:
    struck = lashed(battle, token)
    enemies = [model.name for model in struck if model.side != side]
    friends = listed([model.name for model in struck if model.side == side])
    return Preview(
        f"D6 damage to {count(len(enemies), 'enemy', 'enemies')}",
        [listed(enemies)] if enemies else [],
        warning=friends and f"It also lashes your own {friends}",
        blast=Range("Lash", Footprint(token.at, 0), options(battle).lash_reach),
    )


@saved("scales.lash")
class Lash(Step):
    tree: str

    async def run(self, battle: Battle) -> None:
        if not (tree := battle.terrain.get(self.tree)):
            return
        rule = options(battle)
        side = await roll_off("who aims the tree")

        def judge(token: Marker) -> str | None:
            centre = Footprint(token.at, 0)
            near = any(part.within(rule.lash_from, centre, token.z) for part in parts_of(tree))
            return None if near else f"It must be within {inches(rule.lash_from)} of {tree.name}"

        token = Marker("the lash", "lash", Base.round_mm(20), id=f"lash-{tree.id}")
        prompt = f"Aim {tree.name}: everyone within {inches(rule.lash_reach)} of the token takes D6"
        region = tree.footprint.offset(rule.lash_from - 0.3)
        spots = spiral(tree.at, rule.lash_from + tree.shape.heart)
        blast = Blast(rule.lash_reach, D6)
        explain = partial(_explain, battle, side)
        put = await place_token(
            battle,
            side,
            "lash",
            token,
            region,
            judge,
            spots,
            prompt=prompt,
            about=blast,
            explain=explain,
        )
        if not put:
            return
        text = f"{battle.scenario.side_name(side)} choose where {tree.name} lashes out."
        battle.explain(f"Everyone within {inches(rule.lash_reach)} of that spot takes D6 damage.")
        battle.record("lash", text, put, side=side, rules=[LASH])
        for model in lashed(battle, put):
            damage = await Roll("lash")
            hurt(battle, model.id, damage, f"{tree.name} lashes {model.name}", rules=[LASH])
        battle.record("lash", f"{tree.name} is still.", removed=[put], quiet=True)
