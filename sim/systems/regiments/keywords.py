"""The special rules, spells and weapons on a model's card."""

from collections.abc import Iterator

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.engine.queries.display import Keyword, WeaponLine
from sim.engine.words import capital, inches
from sim.systems.regiments import magic
from sim.systems.regiments.arms import Arms, arms_of, conditions, hit_of, missile_arms
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.hits import parries
from sim.systems.regiments.options import edition
from sim.systems.regiments.row_effects import NO_SAVE
from sim.systems.regiments.rows import CLOSE_ORDER, Kit, Special
from sim.systems.regiments.sight import range_ahead
from sim.systems.regiments.troops import Troop, troop_of
from sim.systems.regiments.units import regiment_of
from sim.systems.regiments.wizards import level, spells_of
from sim.systems.regiments.wording import about, about_a_spell, effect_words, handling

COLUMNS = "Range", "S"
_OWN_LINES = "save", "save_bonus", "fly", "magic_resistance"
"""A row that sets only these is shown by the figure that it comes to."""
_IN_THE_LINE = "strength", "piercing", "armour_bane"


def _has_a_keyword(row: Special) -> bool:
    if row.name in (CLOSE_ORDER, "hand weapon"):
        return False
    if isinstance(row, Kit) and (row.is_weapon or row.range):
        return False
    return bool(row.about or row.includes or row.more or row.changes.keys() - set(_OWN_LINES))


def keywords(battle: Battle, model: Model) -> Iterator[Keyword]:
    rules = edition(battle)
    troop = troop_of(model)
    for row in filter(_has_a_keyword, troop.rows):
        yield Keyword(row.title, about(rules, row, bool(troop.mount)))
    yield from _protection(rules, troop)
    if troop.fly:
        yield Keyword(f'Fly {troop.fly}"', "It moves and charges over units and terrain.")
    if troop.leads:
        yield Keyword(
            "Champion", "It falls last, unless it is picked out. It may fight challenges."
        )
    if troop.wizard:
        yield Keyword(f"Level {level(model)}", "A higher Level helps it to cast and to dispel.")
    if troop.lore and not spells_of(model):
        yield Keyword(troop.lore.title(), "It rolls for its spells before the battle.")
    for spell in spells_of(model):
        plain, *boosted = magic.forms(rules, spell)
        words = about_a_spell(rules, plain)
        words += "".join(f" On {b.value}+: {b.hits} hits at {inches(b.range)}." for b in boosted)
        yield Keyword(spell.title, words, magic.range_of(model, plain))


def _protection(rules: Edition, troop: Troop) -> Iterator[Keyword]:
    if troop.save < NO_SAVE:
        worse = "each point of Strength over 3" if rules.strength_pierces else "piercing weapons"
        yield Keyword(f"Armour {troop.save}+", f"Its armour save, made worse by {worse}.")
    if parries(troop):
        gain = "a 6+ ward to its front" if rules.parry_is_ward else "1 better armour, up to 3+"
        yield Keyword("Parry", f"In combat, its hand weapon and shield give {gain}.")
    if troop.ward < NO_SAVE:
        yield Keyword(f"Ward {troop.ward}+", "A save after armour, which nothing worsens.")
    if troop.regeneration < NO_SAVE:
        yield Keyword(f"Regeneration {troop.regeneration}+", "A save against all but flames.")
    if resistance := troop.magic_resistance:
        effect = f"Enemy spells at its unit have −{resistance} to cast."
        if rules.resistance_is_ward:
            effect = f"Its unit's ward against spells is {resistance} better."
        yield Keyword(f"Magic Resistance {resistance}", effect)
    if machine := troop.machine:
        words = "Shots and spells strike the machine, and blows its crew."
        yield Keyword(f"Machine T{machine.t} W{machine.w}", words)


def weapons(battle: Battle, model: Model) -> Iterator[WeaponLine]:
    rules = edition(battle)
    troop = troop_of(model)
    standing = arms_of(rules, troop, conditions(rules), ())
    charging = arms_of(rules, troop, conditions(rules, charged=True), ())
    lances = [arms for arms in charging if arms.weapon and arms.weapon.charge_only]
    for arms in (*lances, *standing):
        if arms.mode == "combat" or arms.weapon:
            yield WeaponLine(_name(arms), ("melee", str(hit_of(arms, None).strength)), _of(arms))
    unit = regiment_of(battle, model)
    for item in filter(None, (troop.missile, troop.breath)):
        arms = missile_arms(rules, troop, item, conditions(rules), ())
        figures = inches(item.range), str(hit_of(arms, None).strength)
        reach = None
        if unit and unit.on_table:
            reach = range_ahead(battle, unit, item.stem, item.range, shooting=item.is_missile)
        yield WeaponLine(capital(item.stem), figures, _of(arms), reach)


def _name(arms: Arms) -> str:
    if arms.part == "rider":
        return capital(arms.weapon.stem if arms.weapon else "hand weapon")
    return capital(arms.part) + (f": {arms.weapon.stem}" if arms.weapon else "")


def _of(arms: Arms) -> tuple[Keyword, ...]:
    rules = arms.rules
    item = arms.weapon
    hit = hit_of(arms, None)
    found = []
    if arms.part != "rider":
        profile = f"WS{arms.profile.ws} I{arms.profile.i} A{arms.attacks}"
        found.append(Keyword(profile, "It fights with its own Weapon Skill and Initiative."))
    if hit.piercing and not rules.strength_pierces:
        found.append(Keyword(f"AP −{hit.piercing}", f"Armour saves are {hit.piercing} worse."))
    if bane := hit.armour_bane:
        found.append(Keyword(f"Armour Bane {bane}", f"On a 6 to wound, the save is {bane} worse."))
    if item:
        found += [Keyword(*each) for each in handling(rules, item)]
        shown = () if item.when or item.more else (*_IN_THE_LINE, "strength_bonus")
        lacks = f"Not played: {item.lacks}." if item.lacks else ""
        sentences = effect_words(rules, item, skipped=shown), item.about, lacks
        if words := " ".join(filter(None, sentences)):
            found.append(Keyword("Special rules", words))
    return tuple(found)
