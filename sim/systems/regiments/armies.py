"""The roster file of an army. One file serves both editions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace

from sim.engine.books import names_of
from sim.engine.errors import BadInput
from sim.engine.looks import Look
from sim.engine.parts import RESERVE, Model
from sim.engine.rule import option
from sim.engine.words import listed, suggest
from sim.geometry.bases import Base
from sim.geometry.plane import EPS, MM
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.row_effects import NO_SAVE
from sim.systems.regiments.rows import (
    BATTLE_STANDARD,
    INSIGNIFICANT,
    LONER,
    SHIELD,
    Kit,
    Special,
    Spell,
    lores,
)
from sim.systems.regiments.troops import (
    Category,
    Machine,
    Mount,
    Stats,
    Troop,
    TroopType,
    effects_of,
)

MOST_MODELS = 600
MOST_UNITS = 40
MOST_IN_A_UNIT = 100
USUAL_BASE = Base("square", 25 * MM, 25 * MM)
USUAL_FILES = 5


@dataclass(frozen=True, kw_only=True)
class Figures:
    """A stat line in which anything may be left out."""

    m: int | None = option(None, "Movement", least=0, most=20)
    ws: int | None = option(None, "Weapon Skill", least=0, most=10)
    bs: int | None = option(None, "Ballistic Skill", least=0, most=10)
    s: int | None = option(None, "Strength", least=0, most=10)
    t: int | None = option(None, "Toughness", least=1, most=10)
    w: int | None = option(None, "Wounds", least=1, most=10)
    i: int | None = option(None, "Initiative", least=1, most=10)
    a: int | None = option(None, "Attacks", least=0, most=10)
    ld: int | None = option(None, "Leadership", least=2, most=10)


@dataclass(frozen=True, kw_only=True)
class Champion:
    """One of the unit's models, and how it differs from the rest."""

    name: str = option("Champion", "What it is called")
    stats: Figures = field(default_factory=Figures)
    equipment: tuple[Kit, ...] = ()
    special: tuple[Special, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Details:
    """What a unit's entry says, and what one edition may say instead."""

    count: int | None = option(None, "How many models", least=1, most=MOST_IN_A_UNIT)
    files: int | None = option(None, "How many abreast", least=1, most=MOST_IN_A_UNIT)
    points: int | None = option(None, "The cost of one model", least=0, most=5000)
    extra_points: int | None = option(None, "What the unit pays once", least=0, most=5000)
    base: Base | None = None
    stats: Figures = field(default_factory=Figures)
    save: int | None = option(None, "Armour, with shield and mount; 7 is none", least=1, most=7)
    ward: int | None = option(None, "A ward save", least=2, most=7)
    regeneration: int | None = option(None, "A Regeneration save", least=2, most=7)
    piercing: int | None = option(None, "How much its blows worsen armour", least=0, most=6)
    armour_bane: int | None = option(None, "Armour Bane, besides its weapon's", least=0, most=6)
    fly: int | None = option(None, "Inches that it flies", least=0, most=20)
    magic_resistance: int | None = option(None, "Magic Resistance", least=0, most=5)
    equipment: tuple[Kit, ...] | None = None
    special: tuple[Special, ...] | None = None
    spells: tuple[Spell, ...] | None = None
    level: int | None = option(None, "A wizard's Level", least=1, most=4)
    lore: str | None = option(None, "What a wizard with no spells rolls for them from")
    champion: Champion | None = None
    machine: Machine | None = None
    impact_strength: int | None = option(None, "A chariot's own Strength", least=1, most=10)


@dataclass(frozen=True, kw_only=True)
class Entry(Details):
    name: str
    category: Category = Category.CORE
    type: TroopType = TroopType.INFANTRY
    mount: Mount | None = None
    crew: tuple[Mount, ...] = ()
    general: bool = False
    joins: str = option("", "The unit in which a character starts")
    initial: str = option("", "One or two letters for its bases")
    look: Look = option((), "Its miniature's body, mount and weapons; guessed if left out")
    reminders: tuple[str, ...] = option((), "What Birnam does not play, to show on its card")
    old_world: Details = field(default_factory=Details)
    fantasy_8th: Details = field(default_factory=Details)

    def troop(self, id: str, army: str, edition: Edition) -> Troop:
        changes: Details = getattr(self, edition.id.replace("-", "_"))
        stats = replace(Stats(), **_given(self.stats) | _given(changes.stats))
        entry = replace(self, **_given(changes))  # type: ignore[arg-type]
        count = entry.count or 1
        spells = entry.spells or ()
        machine = entry.machine
        if self.type == TroopType.WAR_MACHINE and not machine:
            machine = Machine()
        troop = Troop(
            id=id,
            name=self.name,
            army=army,
            category=self.category,
            arm=self.type,
            base=replace(entry.base or USUAL_BASE, shape="square"),
            stats=stats,
            count=count,
            files=min(count, entry.files or USUAL_FILES),
            points=entry.points or 0,
            extra_points=entry.extra_points or 0,
            save=entry.save or NO_SAVE,
            ward=entry.ward or NO_SAVE,
            regeneration=entry.regeneration or NO_SAVE,
            piercing=entry.piercing or 0,
            armour_bane=entry.armour_bane or 0,
            fly=entry.fly or 0,
            magic_resistance=entry.magic_resistance or 0,
            spells=tuple(dict.fromkeys(names_of(spells))),
            level=entry.level or 0,
            lore=(entry.lore or "").casefold(),
            own=tuple(spell for spell in spells if not spell.bundled),
            mount=self.mount,
            crew=self.crew,
            impact_strength=entry.impact_strength or 0,
            machine=machine,
        )
        troop = _with_rows(troop, entry.equipment or (), entry.special or (), edition)
        troop = replace(troop, save=entry.save or armour_of(troop, edition))
        if entry.champion:
            return replace(troop, champion=_champion(troop, entry.champion, edition))
        return troop


def _with_rows(
    troop: Troop, equipment: Sequence[Kit], special: Sequence[Special], edition: Edition
) -> Troop:
    """The figures that never change in a battle are worked out here, once."""
    troop = replace(
        troop,
        kit=(*troop.kit, *names_of(equipment)),
        specials=(*troop.specials, *names_of(special)),
        own=(*troop.own, *(row for row in (*equipment, *special) if not row.bundled)),
    )
    effects = effects_of(troop, frozenset([edition.id]))
    resistance = max(troop.magic_resistance, effects.magic_resistance)
    return replace(troop, fly=max(troop.fly, effects.fly), magic_resistance=resistance)


def armour_of(troop: Troop, edition: Edition) -> int:
    """The save of an entry that gives none. A shield alone gives only its parry."""
    effects = effects_of(troop, frozenset([edition.id]))
    if effects.save == NO_SAVE and set(effects.sources.get("save_bonus", ())) <= {SHIELD}:
        return NO_SAVE
    save = effects.save - effects.save_bonus
    if troop.mounted and edition.riders_save_better:
        save -= 1
    return max(1, save)


def _champion(troop: Troop, champion: Champion, edition: Edition) -> Troop:
    """With no figures of its own it has one more Attack."""
    figures = _given(champion.stats) or {"a": min(10, troop.stats.a + 1)}
    leader = replace(troop, name=champion.name, stats=replace(troop.stats, **figures), leads=True)
    leader = _with_rows(leader, champion.equipment, champion.special, edition)
    if armour_of(leader, edition) < armour_of(troop, edition):
        leader = replace(leader, save=min(troop.save, armour_of(leader, edition)))
    return leader


def _given(table: Figures | Details) -> dict[str, int]:
    values = {each.name: getattr(table, each.name) for each in fields(table)}
    return {name: value for name, value in values.items() if value is not None}


def why_not_join(hero: Troop, host: Troop) -> str:
    if host.character or host.monster or host.war_machine:
        return f"{host.name} is not a regiment"
    if hero.has(LONER) != host.has(LONER):
        return "Loners keep only the company of Loners"
    if host.has(INSIGNIFICANT) and not hero.has(INSIGNIFICANT):
        return f"{host.name} are beneath its notice"
    sizes = (hero.base.width, host.base.width), (hero.base.depth, host.base.depth)
    if any(abs(ours - theirs) > EPS for ours, theirs in sizes):
        return f"its {hero.base} base does not rank up with their {host.base}"
    return "only a flyer joins flyers" if host.fly and not hero.fly else ""


@dataclass(frozen=True)
class Army:
    units: tuple[Entry, ...]
    army: str = option("", "Its army list, which some rules ask about")

    def models(self, side: int, edition: Edition) -> Iterator[Model]:
        if not 1 <= len(self.units) <= MOST_UNITS:
            raise BadInput(f"units: there are {len(self.units)}. Field 1 to {MOST_UNITS}.")
        troops = [
            entry.troop(f"{'ab'[side]}{n}", self.army, edition)
            for n, entry in enumerate(self.units, 1)
        ]
        if (total := sum(troop.count for troop in troops)) > MOST_MODELS:
            raise BadInput(
                f"units: there are {total} models, and the limit is {MOST_MODELS}. Remove some."
            )
        general = _general(self.units, troops)
        for n, (entry, troop) in enumerate(zip(self.units, troops, strict=True), 1):
            place = f"units[{n}] ({entry.name})"
            _check(place, entry, troop, edition)
            unit = _host(place, entry, troop, troops) if entry.joins else None
            for number in range(1, troop.count + 1):
                profile = troop.champion if troop.champion and number == troop.count else troop
                yield Model(
                    troop.name,
                    side,
                    troop.base,
                    where=RESERVE,
                    unit=unit if troop.character else troop.id,
                    profile=profile,
                    wounds=profile.stats.w,
                    leader=entry is general,
                    initial=entry.initial[:2],
                    look=entry.look,
                    reminders=entry.reminders,
                    id=troop.id if troop.character else f"{troop.id}-{number}",
                )


def _general(entries: Sequence[Entry], troops: Sequence[Troop]) -> Entry | None:
    """The one that is marked, or the first character that may be, or else any character."""
    marked = [entry for entry in entries if entry.general]
    if len(marked) > 1:
        names = listed([entry.name for entry in marked])
        raise BadInput(f"units: {names} are all marked as general. Keep one.")
    characters = [pair for pair in zip(entries, troops, strict=True) if pair[1].character]
    characters.sort(key=lambda pair: pair[1].has(LONER) or pair[1].has(BATTLE_STANDARD))
    return next(iter([*marked, *(entry for entry, _ in characters)]), None)


def _check(place: str, entry: Entry, troop: Troop, edition: Edition) -> None:
    if troop.character and troop.count > 1:
        raise BadInput(f"{place}.count: a character is one model. Give each its own entry.")
    for key, given in (
        ("general", entry.general),
        ("joins", entry.joins),
        ("spells", troop.spells),
        ("lore", troop.lore),
    ):
        if given and not troop.character:
            raise BadInput(f'{place}.{key}: that is for characters. Add category = "character".')
    if entry.general and troop.has(LONER):
        raise BadInput(f"{place}.general: a Loner is never the General. Mark another.")
    if troop.champion and troop.count == 1:
        raise BadInput(f"{place}.champion: one model has nobody to lead. Raise the count.")
    if troop.war_machine and troop.count > 1:
        raise BadInput(f"{place}.count: a war machine is one model. Give each its own entry.")
    if troop.machine and not troop.war_machine:
        raise BadInput(f'{place}.machine: that is for war machines. Add type = "war machine".')
    _check_magic(place, troop, edition)


def _check_magic(place: str, troop: Troop, edition: Edition) -> None:
    if troop.lore:
        known = [
            n for n, lore in lores().items() if all(s.plays_in(edition.id) for s in lore.values())
        ]
        if troop.lore not in known:
            mend = suggest(troop.lore, known) if known else "List its spells instead."
            raise BadInput(f"{place}.lore: {edition.id} has no lore {troop.lore!r}. {mend}")
        if troop.spells:
            raise BadInput(f"{place}.lore: it has both a lore and spells. Keep one.")
    if troop.level and not troop.wizard:
        raise BadInput(f"{place}.level: that is for wizards. Add spells, or remove it.")
    if 0 < troop.level < len(troop.spells):
        raise BadInput(
            f"{place}.level: a wizard knows one spell a Level, and this one has "
            f"{len(troop.spells)}. Raise the Level, or remove a spell."
        )
    for name in troop.spells:
        if (spell := troop.spell(name)) and not spell.plays_in(edition.id):
            names = listed([s.name for s in Spell.book().values() if s.plays_in(edition.id)], "or")
            raise BadInput(f"{place}.spells: {edition.id} has no {name}. Use {names}.")


def _host(place: str, entry: Entry, hero: Troop, troops: list[Troop]) -> str:
    named = [troop for troop in troops if troop.name.casefold() == entry.joins.casefold()]
    if not named:
        mend = suggest(entry.joins, [troop.name for troop in troops if not troop.character])
        raise BadInput(f"{place}.joins: there is no unit called {entry.joins!r}. {mend}")
    if reason := why_not_join(hero, named[0]):
        raise BadInput(f"{place}.joins: {reason}. Pick another unit, or field it alone.")
    return named[0].id
