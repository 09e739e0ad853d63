"""Each special rule, spell and piece of equipment, in a sentence for its card."""

from collections.abc import Iterator

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.engine.queries.display import Keyword, WeaponLine
from sim.engine.ranges import Range
from sim.engine.words import capital, inches, signed
from sim.systems.mordheim.abilities import FIGHTING, SHOOTING, Case
from sim.systems.mordheim.aiming import range_of, used_mark
from sim.systems.mordheim.charts import NO_ROLL
from sim.systems.mordheim.checks import leader_range, stat
from sim.systems.mordheim.equipment import ABOUT, NATURAL, Item
from sim.systems.mordheim.situations import situation
from sim.systems.mordheim.specials import Effect
from sim.systems.mordheim.spells import title_of
from sim.systems.mordheim.spent import is_spent
from sim.systems.mordheim.warriors import warrior
from sim.systems.mordheim.wounding import defence_of, hit_of

COLUMNS = "Range", "S"

# A weapon's flags, as its card labels them. Their sentences are in `equipment.py`.
LABELS = {
    "parries": "Parry",
    "stuns": "Stuns",
    "unparried": "No parry",
    "no_criticals": "No criticals",
    "strikes_first": "First",
    "strikes_last": "Last",
    "whipcrack": "Whipcrack",
    "one_attack": "One attack",
    "extra": "Extra",
    "two_handed": "Two hands",
    "pair": "Pair",
    "alone": "Unwieldy",
    "difficult": "Difficult",
    "reloads": "Reload",
    "pistol": "Pistol",
    "move_or_fire": "Move or fire",
    "rapid": "Two shots",
    "repeater": "Repeater",
    "thrown": "Thrown",
    "once": "Once",
    "any_target": "Any target",
    "line": "Line",
    "entangles": "Entangles",
    "stealthy": "Stealthy",
    "opening_shot": "Opening shot",
}


def keywords(battle: Battle, model: Model) -> Iterator[Keyword]:
    profile = warrior(model)
    if model.leader:
        voice = Range("Leader", model.footprint, leader_range(model))
        about = f"While it stands, friends within {inches(voice.inches)} may use its Leadership."
        yield Keyword("Leader", about, voice)
    for rule in profile.rules:
        about = rule.about or rule.words or "It does nothing, but other rules may name it."
        if rule.about and rule.against and rule.bracket == "against":
            about += f" Only against {', '.join(rule.against)}."
        yield Keyword(_label(battle, model, rule.name, rule), about)
    yield from _magic(model)
    yield from _save(battle, model)
    yield from _gear(battle, model)


def _magic(model: Model) -> Iterator[Keyword]:
    """The spells that it knows, and those that it is under."""
    for spell in warrior(model).magic:
        reach = Range(spell.title, model.footprint, spell.range) if spell.range else None
        yield Keyword(f"{spell.title} {spell.difficulty}+", spell.words, reach)
    for enchantment in warrior(model).enchantments:
        about = f"{enchantment.effect.words} It lasts {enchantment.lasts}."
        yield Keyword(f"Under {title_of(enchantment.name)}", about.strip())


def _save(battle: Battle, model: Model) -> Iterator[Keyword]:
    profile = warrior(model)
    save = defence_of(profile, situation(battle, model) - FIGHTING).armour
    if save >= NO_ROLL:
        return
    worn = ", ".join(item.name for item in profile.items if item.save or item.adds_to_saves)
    about = f"A wound is saved on {save}+, made 1 worse by each point of Strength over 3."
    yield Keyword(f"Save {save}+", f"{capital(worn)}. {about}" if worn else about)


def _gear(battle: Battle, model: Model) -> Iterator[Keyword]:
    """Whatever is no weapon, and does more than give a save."""
    for item in _distinct(warrior(model).items):
        if item.in_melee or item.range:
            continue
        if item.about or item.gives:
            yield Keyword(_label(battle, model, item.name, item.gives), _about(item))
        elif item.parries:
            yield Keyword(capital(item.name), f"{ABOUT['parries']}.")


def _about(item: Item) -> str:
    return item.about or (item.gives.words if item.gives else "")


def _distinct(items: tuple[Item, ...]) -> list[Item]:
    return list({item.name: item for item in items}.values())


def _label(battle: Battle, model: Model, name: str, effect: Effect | None) -> str:
    """It says if the battle has taken the effect away, or used it up."""
    keys = effect.keys if effect else ()
    if any(key in warrior(model).lost for key in keys):
        return f"{capital(name)} (lost)"
    used = any(is_spent(battle, model, key) for key in keys)
    return f"{capital(name)} (used)" if used else capital(name)


def weapons(battle: Battle, model: Model) -> Iterator[WeaponLine]:
    """The main weapon comes first, and missile weapons last."""
    profile = warrior(model)
    strength = stat(battle, model, "s")
    carried = [item for item in _distinct(profile.items) if item.in_melee]
    carried.sort(key=lambda weapon: weapon.name != profile.hands.main.name)
    if profile.hands.main is NATURAL:
        carried.insert(0, NATURAL)
    for weapon in carried:
        hit = hit_of(profile, strength, Case(FIGHTING, weapon))
        figures = "melee", str(hit.strength)
        yield WeaponLine(_counted(model, weapon), figures, tuple(_of_weapon(weapon)))
    for missile in profile.missiles:
        reach = Range(missile.name, model.footprint, range_of(battle, model, missile))
        hit = hit_of(profile, strength, Case(SHOOTING, missile))
        figures = inches(reach.inches), "–" if missile.entangles else str(hit.strength)
        name = _counted(model, missile)
        if model.has(used_mark(missile)):
            name += " (used)"
        yield WeaponLine(name, figures, tuple(_of_weapon(missile)), reach)


def _counted(model: Model, weapon: Item) -> str:
    number = warrior(model).kit.count(weapon.name)
    return f"{capital(weapon.name)} ×{number}" if number > 1 else capital(weapon.name)


def _of_weapon(weapon: Item) -> Iterator[Keyword]:
    for key, label in LABELS.items():
        if getattr(weapon, key):
            yield Keyword(label, f"{ABOUT[key]}.")
    if pierce := weapon.pierce:
        about = f"Saves against it are {abs(pierce)} {'worse' if pierce > 0 else 'better'}."
        yield Keyword(f"Save {signed(-pierce)}", about)
    if more := weapon.to_hit:
        yield Keyword(f"{signed(more)} to hit", f"Its rolls to hit have {signed(more)}.")
    if more := weapon.initiative:
        yield Keyword(f"{signed(more)} I", f"It strikes with {signed(more)} Initiative.")
    if more := weapon.first_round_strength:
        yield Keyword("Heavy", f"It has +{more} Strength in the first round of a fight.")
    if more := weapon.charge_strength:
        yield Keyword("Cavalry", f"It has +{more} Strength when a mounted warrior charges.")
    if about := _about(weapon):
        yield Keyword("Special", about)
