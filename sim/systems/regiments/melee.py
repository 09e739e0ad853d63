"""One round of one combat: who strikes, in what order, and who has won."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from sim.engine.battle import Battle, Step
from sim.engine.hooks import Modifier, Tally
from sim.engine.saved import saved
from sim.engine.words import listed
from sim.geometry.blocks import Face
from sim.systems.regiments.aftermath import Aftermath
from sim.systems.regiments.fights import CONTACT, Fights, face_against, opponents
from sim.systems.regiments.harm import Attack, Hit, attack
from sim.systems.regiments.hooks import Initiative, ToHit
from sim.systems.regiments.nerve import fears, in_column, passes, rank_bonus, sources
from sim.systems.regiments.odds import blow, to_hit
from sim.systems.regiments.options import edition
from sim.systems.regiments.sight import all_round
from sim.systems.regiments.troops import Arm, Kit, Special, Troop, troop_of
from sim.systems.regiments.units import Mark, Regiment, regiment
from sim.systems.regiments.upkeep import close_gaps

Role = Literal["touching", "reaching", "supporting"]


@dataclass(frozen=True)
class Contact:
    """The stretch of one of a unit's sides that an enemy covers, and the side that it shows."""

    foe: str
    face: Face
    low: float
    high: float
    theirs: Face


def contacts(battle: Battle, unit: Regiment) -> list[Contact]:
    found = []
    for foe in opponents(battle, unit):
        face = face_against(unit, foe)
        span = [unit.block.local(corner)[bool(face % 180)] for corner in foe.block.corners]
        found.append(Contact(foe.id, face, min(span), max(span), face_against(foe, unit)))
    return sorted(found, key=lambda contact: contact.face)


def supporting_ranks(battle: Battle, unit: Regiment, charged: bool) -> int:
    spears = unit.troop.weapon == Kit.SPEAR and unit.troop.on_foot and not charged
    if edition(battle).whole_rank_fights:
        return spears + (unit.troop.on_foot and not charged and not unit.skirmishing)
    return 1 + spears + (unit.abreast >= 2 * edition(battle).ranks[unit.troop.arm][0])


def strikers(
    battle: Battle, unit: Regiment, met: Sequence[Contact]
) -> dict[str, tuple[Contact, Role]]:
    """The members that may strike, each with its enemy."""
    slots = {unit.slot(n): n for n in range(unit.size)}
    base, found = unit.troop.base, dict[int, tuple[Contact, Role]]()

    def line(contact: Contact) -> Iterator[tuple[float, int]]:
        """Those on the side that is fought, with how far each stands from the enemy."""
        sideways = bool(contact.face % 180)
        half = (base.depth if sideways else base.width) / 2
        for (rank, file), n in slots.items():
            outermost = {
                Face.FRONT: rank == 0,
                Face.REAR: (rank + 1, file) not in slots,
                Face.LEFT: file == 0,
                Face.RIGHT: file == unit.abreast - 1,
            }
            if outermost[contact.face]:
                spot = unit.spots[n][sideways]
                yield max(contact.low - spot - half, spot - half - contact.high, 0), n

    lines = [(contact, list(line(contact))) for contact in met]
    for contact, row in lines:
        nearest = min((gap for gap, _ in row), default=0)  # The ranks close up as they thin.
        for gap, n in row:
            if gap <= nearest + CONTACT:
                found.setdefault(n, (contact, "touching"))
    for contact, row in lines if edition(battle).whole_rank_fights else ():
        for gap, n in row:
            if gap <= unit.troop.stats.m:
                found.setdefault(n, (contact, "reaching"))
    deep = supporting_ranks(battle, unit, unit.has(Mark.CHARGED))
    for (rank, file), n in slots.items():
        ahead = found.get(slots.get((0, file), -1))
        if 0 < rank <= deep and ahead and ahead[0].face == Face.FRONT:
            found.setdefault(n, (ahead[0], "supporting"))
    return {unit.members[n]: post for n, post in found.items()}


def initiative(battle: Battle, unit: Regiment, troop: Troop, mount: bool) -> tuple[int, Tally]:
    rules, tally = edition(battle), battle.tally(Initiative(unit))
    value = troop.mount.i if mount and troop.mount else troop.stats.i
    if (
        not mount
        and troop.weapon == Kit.GREAT_WEAPON
        and not (value := rules.great_weapon_initiative)
    ):
        return 0, tally
    if rules.charge_initiative and unit.has(Mark.CHARGED):
        aside = any(face_against(foe, unit) for foe in opponents(battle, unit))
        value += min(unit.count(Mark.CHARGED) - 1, 3 + aside)
    return max(1, min(10, value + tally.total)), tally


@dataclass(frozen=True)
class Wave:
    """One kind of fighter in a unit: its rank and file, a character, or their mounts."""

    unit: str
    troop: Troop
    mount: bool
    initiative: int


@saved("regiments.begin-combat")
class BeginCombat(Step):
    async def run(self, battle: Battle) -> None:
        battle.then(*map(Fight, battle.state(Fights).combats()))


@saved("regiments.fight")
class Fight(Step):
    units: tuple[str, ...]

    async def run(self, battle: Battle) -> None:
        fresh = {id for id in self.units if not regiment(battle, id).has(Mark.STRUCK)}
        if ids := next((c for c in battle.state(Fights).combats() if fresh & set(c)), None):
            await Melee(battle, [regiment(battle, id) for id in ids]).fight()


class Melee:
    def __init__(self, battle: Battle, units: Sequence[Regiment]) -> None:
        self.battle, self.rules = battle, edition(battle)
        self.began = {unit.id: unit for unit in units}
        self.met = {unit.id: contacts(battle, unit) for unit in units}
        self.posts = {unit.id: strikers(battle, unit, self.met[unit.id]) for unit in units}
        self.afraid: set[str] = set()
        self.wounds = [0, 0]

    async def fight(self) -> None:
        battle, units = self.battle, list(self.began.values())
        for unit in units:
            if any(fears(battle, unit, foe) for foe in opponents(battle, unit)):
                brave = await passes(battle, unit, "Fear")
                self.afraid |= set() if brave else {unit.id}
                text = f"{unit.does('pass' if brave else 'fail')} a Fear test."
                battle.record("fear", text, side=unit.side)
        waves = [
            Wave(unit.id, troop, mount, initiative(battle, unit, troop, mount)[0])
            for unit in units
            for troop in unit.troops
            for mount in (False, True)[: 1 + bool(troop.mount)]
        ]
        for step in sorted({wave.initiative for wave in waves}, reverse=True):
            at_once = [b for wave in waves if wave.initiative == step for b in self._blows(wave)]
            for blows, foe, deed in at_once:
                if (target := regiment(battle, foe)).on_table:
                    scored = await attack(battle, blows, target, f"{deed} {target.name}")
                    self.wounds[blows.unit.side] += scored
        await self._settle()

    def _standing(self, unit: Regiment) -> Mapping[str, tuple[Contact, Role]]:
        """Who can still strike. Without stepping up, each casualty costs a place in the line."""
        if self.rules.step_up:
            return strikers(self.battle, unit, self.met[unit.id]) if unit.members else {}
        posts = {id: post for id, post in self.posts[unit.id].items() if id in unit.members}
        lost = self.began[unit.id].size - unit.size - (len(self.posts[unit.id]) - len(posts))
        fallen = [id for id in posts if not troop_of(self.battle.models[id]).character][:lost]
        return {id: post for id, post in posts.items() if id not in fallen}

    def _blows(self, wave: Wave) -> Iterator[tuple[Attack, str, str]]:
        battle, unit, troop = self.battle, regiment(self.battle, wave.unit), wave.troop
        fighter = troop.mount if wave.mount and troop.mount else troop.stats
        backing = 3 if troop.arm in (Arm.MONSTROUS_INFANTRY, Arm.MONSTROUS_CAVALRY) else 1
        most = {"touching": fighter.a, "reaching": 1, "supporting": backing * (not wave.mount)}
        posts = self._standing(unit)
        for contact in self.met[unit.id]:
            models = [
                id
                for id, (post, role) in posts.items()
                if post is contact and troop_of(battle.models[id]).id == troop.id
                for _ in range(min(fighter.a, most[role]))
            ]
            if not models:
                continue
            first, frontal = not unit.has(Mark.LOCKED), contact.theirs == Face.FRONT
            hit = blow(self.rules, troop, unit.has(Mark.CHARGED), first, frontal)
            if wave.mount:
                hit = Hit(fighter.s, 0, True, frontal)
            tally, skill = battle.tally(ToHit(unit, melee=True)), fighter.ws
            if unit.id in self.afraid and self.rules.fear_by_strength:
                tally += [Modifier("Fear", -1)]
            elif unit.id in self.afraid:
                skill = 1
            hatred = sources(battle, unit, Special.HATRED) if first else []
            against = regiment(battle, contact.foe).troop.stats.ws
            need = max(2, min(6, to_hit(self.rules, skill, against) - tally.total))
            poisoned = Special.POISON in troop.specials and not wave.mount
            who = f"The mounts of {troop.name} strike" if wave.mount else f"{troop.name} strike"
            deed = who + "s" * (troop.count == 1 and not wave.mount)
            blows = Attack(unit, models, need, hit, tally, poisoned, bool(hatred), hatred)
            yield blows, contact.foe, deed

    def _score(self, side: int, units: Sequence[Regiment]) -> Tally:
        battle = self.battle
        ours = [unit for unit in units if unit.side == side]
        theirs = [unit for unit in units if unit.side != side]
        struck = {
            contact.face.word
            for foe in theirs
            for contact in self.met[foe.id]
            if any(unit.id == contact.foe for unit in ours) and not all_round(battle, foe)
        }
        troops = [troop for unit in ours for troop in unit.troops]
        found = {
            "wounds": self.wounds[side],
            "ranks": max(rank_bonus(battle, unit) for unit in ours),
            "standard": any(unit.flies_colours for unit in ours),
            "battle standard": any(Special.BATTLE_STANDARD in t.specials for t in troops),
            "flank": "flank" in struck,
            "rear": 2 * ("rear" in struck),
        }
        if self.rules.order_bonuses:
            found["close order"] = sum(
                unit.strength >= 10 and not unit.nimble and not in_column(battle, unit)
                for unit in ours
            )
            more = sum(unit.strength for unit in ours) > sum(unit.strength for unit in theirs)
            found["numbers"] = more and any(u.troop.on_foot and u.size > 1 for u in ours)
        else:
            found["charge"] = any(unit.has(Mark.CHARGED) for unit in ours)
        return Tally([Modifier(name, int(value)) for name, value in found.items() if value])

    async def _settle(self) -> None:
        battle = self.battle
        left = [unit for id in self.began if (unit := regiment(battle, id)).on_table]
        charged = tuple(unit.id for unit in left if unit.has(Mark.CHARGED))
        tired = [u.without(Mark.CHARGED).marked(Mark.LOCKED).marked(Mark.STRUCK) for u in left]
        if len({unit.side for unit in left}) < 2:
            battle.note("The combat is over.", *tired)
            if left:
                battle.then(Aftermath(tuple(unit.id for unit in left), (), 0, charged))
            return
        scores = [self._score(side, left) for side in (0, 1)]
        drums = [any(Kit.MUSICIAN in u.troop.kit for u in left if u.side == s) for s in (0, 1)]
        if scores[0].total == scores[1].total and drums[0] != drums[1]:
            scores[drums.index(True)] += [Modifier("musician", 1)]
        side = int(scores[1].total > scores[0].total)
        won, lost = scores[side], scores[1 - side]
        winners = [unit for unit in left if unit.side == side]
        names = listed([unit.name for unit in winners])
        verb = winners[0].verb("win") if len(winners) == 1 else "win"
        text = f"{names} {verb} the combat" if won.total > lost.total else "The combat is drawn"
        text += f", {_sum(won)} to {_sum(lost)}."
        battle.record("combat", text, *tired, side=side if won.total > lost.total else None)
        await close_gaps(battle)
        if margin := won.total - lost.total:
            losers = tuple(unit.id for unit in left if unit.side != side)
            battle.then(Aftermath(tuple(unit.id for unit in winners), losers, margin, charged))


def _sum(score: Tally) -> str:
    parts = ", ".join(f"{modifier.name} {modifier.value}" for modifier in score.modifiers)
    return f"{score.total} ({parts})" if parts else "0"
