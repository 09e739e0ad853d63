"""Each ability, each item and each of their keywords, in a sentence for its card."""

from collections.abc import Iterator

from sim.engine.parts import Model
from sim.engine.queries.display import Keyword, WeaponLine
from sim.engine.ranges import Range
from sim.engine.words import capital, count, inches, listed, signed
from sim.systems.trench_crusade.armoury import Battlekit
from sim.systems.trench_crusade.procedures import PROCEDURES
from sim.systems.trench_crusade.traits import FLAGS, Trait
from sim.systems.trench_crusade.troops import Mark, soldier

COLUMNS = "Range", "Dice"


def keywords(model: Model) -> Iterator[Keyword]:
    profile = soldier(model)
    if model.leader:
        yield Keyword("Leader", "While it stands, its warband has 1 more die for morale.")
    for trait in dict.fromkeys(Trait.called(profile.abilities, profile.own_abilities)):
        if trait.tough and model.has(Mark.TOUGH_SPENT):
            yield Keyword("Tough, spent", "It has been spared once, and will not be again.")
        else:
            yield Keyword(capital(trait.name), about_trait(trait), _reach(model, trait))
    for item in dict.fromkeys(profile.battlekit):
        if item.kind != "weapon":
            yield Keyword(capital(item.name), about_item(item))


def _reach(model: Model, trait: Trait) -> Range | None:
    if trait.within:
        return Range(trait.name.title(), model.footprint, trait.within)
    ranges = (PROCEDURES[rule].range_from(model) for rule in trait.rules)
    return next(filter(None, ranges), None)


def dice_in_words(number: int) -> str:
    return f"{signed(number)} {'die' if abs(number) == 1 else 'dice'}"


def about_trait(trait: Trait) -> str:
    near = f"within {inches(trait.within)}"
    effects = {
        f"{listed([name.title() for name in trait.negates])} cannot affect it": trait.negates,
        f"{dice_in_words(trait.shots_at_it)} to shoot it": trait.shots_at_it,
        f"{dice_in_words(trait.blows_at_it)} to strike it": trait.blows_at_it,
        f"{dice_in_words(trait.melee_injury_dice)} to injure in melee": trait.melee_injury_dice,
        f"its charge bonus is the best of {trait.charge_dice}D6": trait.charge_dice > 1,
        f"it starts with {count(trait.blessings, 'Blessing')}": trait.blessings,
        f"it sheds {trait.regenerates} Blood whenever it activates": trait.regenerates,
        f"enemies {near} roll at {dice_in_words(trait.enemy_dice)}": trait.enemy_dice,
        f"it and friends {near} ignore Fear": trait.steadies,
    }
    words = [about for flag, about in FLAGS.items() if getattr(trait, flag)]
    words += [PROCEDURES[rule].about for rule in trait.rules]
    words += [effect for effect, given in effects.items() if given]
    return trait.about or " ".join(f"{capital(each)}." for each in words)


def about_item(item: Battlekit) -> str:
    words = []
    if item.armour:
        words.append(f"{signed(item.armour)} on its injury rolls, shown in Armour.")
    if item.kind == "ammunition":
        words.append("For its first gun that has no blast, Fire, Gas or Shrapnel.")
    if item.dice:
        words.append(f"{dice_in_words(item.dice)} to hit.")
    words += [keyword.about for keyword in _of_item(item)]
    return item.about or " ".join(words) or "It has no rules."


def weapons(model: Model) -> Iterator[WeaponLine]:
    for weapon in dict.fromkeys(soldier(model).weapons):
        reach = Range(weapon.name, model.footprint, weapon.range) if weapon.range else None
        figures = inches(weapon.range) if reach else "melee", signed(weapon.dice)
        name = capital(weapon.name)
        if model.has(weapon.used_up):
            name += ", used"
        notes = [Keyword("Notes", weapon.about)] if weapon.about else []
        yield WeaponLine(name, figures, (*_of_item(weapon), *notes), reach)


def _of_item(item: Battlekit) -> Iterator[Keyword]:
    if item.automatic > 1:
        about = f"One Shoot action fires {item.automatic} shots, at targets close together."
        yield Keyword(f"Automatic {item.automatic}", about)
    if item.actions > 1:
        yield Keyword("Quick bursts", f"It may Shoot {item.actions} times in an activation.")
    if item.cleave > 1:
        yield Keyword(f"Cleave {item.cleave}", f"One Fight action strikes {item.cleave} blows.")
    if item.blast:
        about = f"It hits all within {inches(item.blast)} of its mark, friends too."
        yield Keyword(f"Blast {inches(item.blast)}", about)
    if more := item.injury_dice:
        yield Keyword(f"Injury {signed(more)}", f"Its injury rolls have {dice_in_words(more)}.")
    if more := item.short_injury_dice:
        about = f"Within half its range, its injury rolls have {dice_in_words(more)} besides."
        yield Keyword(f"Close up {signed(more)}", about)
    if more := item.injury_modifier:
        about = f"It adds {signed(more)} to the total of its injury rolls."
        yield Keyword(f"Injury total {signed(more)}", about)
    if item.piercing:
        yield Keyword(f"Piercing {item.piercing}", f"Armour is {item.piercing} weaker against it.")
    for keyword in item.keyword_rows:
        yield Keyword(capital(keyword.name), keyword.about)
    for trait in Trait.called(item.gives):
        yield Keyword(capital(trait.name), about_trait(trait))
