"""The Sundered Scales as the engine sees it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

from sim.engine.battle import Battle
from sim.engine.errors import BadInput
from sim.engine.goals import Dangers
from sim.engine.hooks import Hooks
from sim.engine.moments import TableLaid
from sim.engine.parts import Model, Terrain
from sim.engine.queries.chances import Threats
from sim.engine.queries.display import Condition, Conditions, Notes, Zone, Zones
from sim.engine.queries.rulings import Actions
from sim.engine.rule import Scenario
from sim.engine.words import count, inches, listed
from sim.geometry.bases import Footprint
from sim.rules.sundered_scales import bridges, gnarloaks, relics, swamps
from sim.rules.sundered_scales.options import Options
from sim.systems.warcry import stats
from sim.systems.warcry.hooks import (
    Abilities,
    ActionSites,
    Citation,
    DeadlyFloors,
    RoundClosing,
    StrengthChange,
    ToughnessChange,
)
from sim.systems.warcry.measuring import parts
from sim.systems.warcry.state import hand, tokens
from sim.systems.warcry.tokens import on_bridge

FEATURES = "scales.features"
_CITED = {"deadly": "briar.deadly", "hanging-bridge": "bridge.ladder", "tokens": "bridge.no-tokens"}
_USES = {relics.TROVE: "Ransack", swamps.PANEL: "Decipher", relics.IDOL: "Infuse"}
CONDITIONS = (
    Condition(swamps.ENERGISED, "Energised", "bolt", on_terrain=True),
    Condition(bridges.WEAKENED, "Weakened", "swords", on_terrain=True),
)


@dataclass(frozen=True)
class SunderedScales(Options):
    id: ClassVar[str] = "sundered-scales"
    title: ClassVar[str] = "Sundered Scales"
    clauses: ClassVar[Mapping[str, str]] = {
        FEATURES: "Each feature is built from parts: obstacles, platforms, deadly or unscalable "
        'parts. Parts under 1" high are stepped over.',
        swamps.STRENGTH: "A fighter on the floor and wholly in a swamp has −1 Strength in melee.",
        swamps.TOUGHNESS: "It also has −1 Toughness, against every attack.",
        relics.RANSACK: 'Within 1" of jars, spend a double and roll: D3 damage on 1–2, heal 3 on '
        "3–4, a wild die on 5–6.",
        _CITED["deadly"]: "Briars, and a gnarloak's trunk and struts, do D6 damage to whoever "
        'starts to climb them, or falls within 1".',
        swamps.SPAWNING: 'A swamp within 1" of a pylon is a spawning pool, dormant at first.',
        swamps.POOL_DEADLY: "An energised pool does D6 damage to whoever walks into it or about "
        'in it, or falls within 1".',
        swamps.RUSHED: "Within 1\" of a pylon's control panel, spend a double and roll: its pools "
        "are energised on 4+, and dormant on less.",
        swamps.CAUTIOUS: "With a triple, roll as many dice as its value, and pick one.",
        swamps.BACKLASH: "Energising a pool that was energised does D6 damage to the fighter.",
        gnarloaks.WAKE: "Before each round is scored, a sleeping gnarloak wakes on a D6 no higher "
        "than the round.",
        gnarloaks.FALL: "Everyone on its platforms and bridges then falls, with three impact "
        "dice, and those bridges are gone.",
        gnarloaks.LASH: 'A roll-off winner puts a token within 6" of the tree. Anyone up to 6" '
        "from the token takes D6 damage.",
        _CITED["tokens"]: "No objective, treasure or token lies on a rope bridge.",
        bridges.CUT: 'Within 1" of a bridge and not on it, an action rolls three dice for 6s. A '
        "monster, or a melee weapon of Strength 5, adds 1.",
        bridges.WEAKEN: "One success weakens the bridge, and a second such destroys it.",
        bridges.DESTROY: "Two successes destroy it. Those on it fall, with three impact dice.",
        _CITED["hanging-bridge"]: "A steep bridge is a ladder.",
        relics.INFUSE: 'Within 1" of the idol, spend a double: on 5+ (4+ for a Priest or Mystic) '
        "another of your sets takes any value.",
    }
    clause_needs: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "swamp.": ("swamp",),
        "trove.": (relics.TROVE,),
        "briar.": ("deadly",),
        "pool.": ("pylon",),
        "pylon.": ("pylon",),
        "gnarloak.": ("gnarloak",),
        "bridge.": ("bridge",),
        "idol.": (relics.IDOL,),
    }
    unrecorded_clauses: ClassVar[tuple[str, ...]] = (_CITED["tokens"],)

    def idle_clauses(self, scenario: Scenario) -> Iterator[str]:
        yield from super().idle_clauses(scenario)
        if not any(map(bridges.is_steep, scenario.terrain)):
            yield _CITED["hanging-bridge"]

    def check(self, scenario: Scenario) -> None:
        for piece in scenario.terrain:
            if piece.kind in ("bridge", "gnarloak", "pylon", "idol") and not piece.parts:
                raise BadInput(
                    f"terrain ({piece.id}): a {piece.kind} needs parts. Give it a `feature`."
                )
        if scenario.under_way:  # In play a bridge can lose its platform, or be carried over.
            return
        for piece in scenario.terrain:
            if piece.kind == "bridge" and (cause := bridges.why_loose(scenario.terrain, piece)):
                raise BadInput(
                    f"terrain ({piece.id}): {cause}. Each end of a bridge must be within "
                    f"{inches(bridges.SLACK, 2)} of a platform of its own height."
                )
        for token in scenario.markers:
            if bridge := on_bridge(scenario.terrain, token):
                raise BadInput(
                    f"markers ({token.id}): it lies on {bridge.id!r}, and no token may lie on a "
                    "rope bridge. Move it, or add `under = true`."
                )

    def install(self, hooks: Hooks) -> None:
        hooks.on(TableLaid, self._announce)
        hooks.on(RoundClosing, gnarloaks.roll_to_wake)
        hooks.answer(Citation, lambda battle, query: [_CITED[query.topic]])
        hooks.answer(StrengthChange, swamps.lower_strength)
        hooks.answer(ToughnessChange, swamps.lower_toughness)
        hooks.answer(DeadlyFloors, swamps.deadly_floors)
        hooks.answer(Actions, bridges.actions)
        hooks.answer(Conditions, lambda battle, _: CONDITIONS)
        hooks.answer(Notes, self._notes)
        hooks.answer(Zones, self._zones)
        hooks.answer(Threats, gnarloaks.threats)
        for abilities in (swamps.abilities, relics.abilities):
            hooks.answer(Abilities, abilities)
        for sites in (swamps.sites, bridges.sites):
            hooks.answer(ActionSites, sites)
        for dangers in (swamps.dangers, gnarloaks.dangers):
            hooks.answer(Dangers, dangers)

    async def _announce(self, battle: Battle, _: TableLaid) -> None:
        built = count(sum(bool(piece.parts) for piece in battle.terrain.values()), "feature")
        text = f"The Scales hold {built} and {count(len(battle.pieces('swamp')), 'swamp')}."
        battle.record("terrain", text, rules=[FEATURES])
        if pools := swamps.pools(battle):
            text = f"Spawning pools lie dormant: {listed([pool.name for pool in pools])}."
            marked = (pool.marked(swamps.POOL) for pool in pools)  # Only so that it can be drawn.
            battle.record("terrain", text, *marked, rules=[swamps.SPAWNING])

    def _notes(self, battle: Battle, query: Notes) -> Iterator[str]:
        piece = query.piece
        if not isinstance(piece, Terrain):
            return
        if piece.kind == "swamp":
            weaker = self.swamp_strength
            softer = self.swamp_toughness
            yield f"Wholly inside: −{weaker} melee Strength, −{softer} Toughness."
            if piece.has(swamps.ENERGISED):
                yield "Energised: D6 damage for walking here."
            elif any(pool.id == piece.id for pool in swamps.pools(battle)):
                yield "A dormant spawning pool. Its pylon can make it deadly."
        elif piece.kind == "gnarloak":
            if piece.has(gnarloaks.AWAKE):
                yield "Awake: it has struck, and will not again."
            else:
                yield f"Asleep: it wakes on {gnarloaks.wakes_on(battle)} or less this round."
        elif piece.kind == "bridge":
            if piece.has(bridges.WEAKENED):
                yield "Weakened: one more cut brings it down."
            else:
                yield "Two cuts bring it down."

    def _zones(self, battle: Battle, query: Zones) -> Iterator[Zone]:
        for token in tokens(battle, "lash"):
            yield Zone(Footprint(token.at, 0).offset(self.lash_reach), "D6 damage", "danger")
        model = query.selected
        if model and model.on_table and battle.clock.round:
            yield from self._things_to_use(battle, model)

    def _things_to_use(self, battle: Battle, model: Model) -> Iterator[Zone]:
        """The reach of each bridge, trove, panel and idol that is within one move."""
        far = stats.move(battle, model) + self.reach
        has_dice = bool(hand(battle, model.side or 0).sets)
        for piece, part in parts(battle):
            uses = [_USES[kind] for kind in part.types if kind in _USES]
            if piece.kind == "bridge":
                label = "Cut"
                height = part.top
            elif uses and has_dice:
                label = uses[0]
                height = part.bottom
            else:
                continue
            if not part.within(far, model.footprint, model.z):
                continue
            if part.bottom:
                label += f" from {inches(height)} up"
            region = part.footprint.offset(self.reach).simplify(0.01)
            there = part.within(self.reach, model.footprint, model.z)
            yield Zone(region, label, "active" if there else "good")
