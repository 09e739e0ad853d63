"""A row in words, from its keys, so that its card can never disagree with what it does."""

from collections.abc import Iterator
from typing import Any

from sim.engine.words import capital, inches, listed, signed
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.row_effects import LONG_CHARGE, STRONG_HIT, Clause
from sim.systems.regiments.rows import HARMFUL, Kit, Special, Spell

UNUSED = "It has no effect in this edition."

_CONDITIONS = {
    "combat": "in combat",
    "shooting": "for shots",
    "impact hits": "for Impact Hits",
    "stomps": "for Stomps",
    "charging": "on the charge",
    "long charge": f'after a charge of {LONG_CHARGE}" or more',
    "not charging": "unless it has charged",
    "followed up": "after following up",
    "first round": "in a first round",
    "charged in front": "when charged in front",
    "hand weapon": "with one plain hand weapon",
    "on foot": "on foot",
    "unbeaten": "until it loses a round",
    "blessed": "while blessed",
    "under the centre": "under the centre of the blast",
    "strong hit": f"against Strength {STRONG_HIT} or more",
    "mundane hit": "against hits that are not magical",
}
_WHOSE = {"rider": "not for a mount", "mount": "for the mount", "unit": "for the whole unit"}

# `{}` is the key's value, and `{signed}` the same with its sign.
_KEYS = {
    "strength": "Strength {}",
    "strength_bonus": "{signed} Strength",
    "piercing": "armour saves against it are {} worse",
    "armour_bane": "on a 6 to wound the save is {} worse",
    "armour_piercing": "armour saves against it are 1 worse",
    "ignores_armour": "no armour save is allowed",
    "attacks": "{signed} Attacks",
    "initiative": "{signed} Initiative",
    "to_hit": "{signed} to hit",
    "strikes_first": "it strikes at Initiative 10",
    "strikes_last": "it strikes at Initiative 1",
    "extra_rank": "one more rank fights",
    "reroll_hits": "it re-rolls {} to hit",
    "reroll_wounds": "it re-rolls {} to wound",
    "poisoned": "a 6 to hit has +2 to wound",
    "killing_blow": "a 6 to wound slays infantry or cavalry, unless a ward saves it",
    "monster_slayer": "a 6 to wound slays a monster, unless a ward saves it",
    "multiple_wounds": "each unsaved wound costs {} Wounds",
    "magical": "its hits are magical",
    "flaming": "its hits are flaming",
    "ignores_cover": "cover takes nothing from its shots",
    "impact_hits": 'after charging 3" or more, each model in contact first makes {} hit(s)',
    "stomps": "after all blows, each model in contact makes {} hit(s)",
    "piercing_by_ranks": "its rank bonus worsens armour saves",
    "supports_all_round": "it makes supporting attacks to its flanks and rear too",
    "save": "an armour save of {}+",
    "save_bonus": "its armour save is {} better",
    "ward": "a ward save of {}+",
    "one_ward": "a ward save of {}+ against the first wound that gets through",
    "regeneration": "a Regeneration save of {}+",
    "magic_resistance": "Magic Resistance {}",
    "toughness": "{signed} Toughness",
    "weakens": "hits on it have −{} Strength",
    "flammable": "it cannot regenerate flaming wounds",
    "ethereal": "only magical hits wound it",
    "unstompable": "it cannot be stomped",
    "draws_fire": "shots at it re-roll 1s to hit",
    "large": "it has no cover, sees and is seen over others, and one more rank may shoot it",
    "fear": "a weaker enemy tests Leadership to charge it, and in combat or has −1 to hit",
    "terror": "a unit that it charges must test or flee, and one that it beats has −1 Leadership",
    "fearless": "it ignores Fear, Panic and Terror, and cannot flee from a charge",
    "reroll_tests": "it re-rolls failed tests for {}",
    "cold_blooded": "it takes the lowest two of three dice for {}",
    "ranks_embolden": "it adds its rank bonus to Leadership",
    "unled": "no General or battle standard helps it",
    "follows": 'it may use the Leadership of any within 6" of this kind: {}',
    "ignores_panic_from": "it never panics for the fate of {}",
    "panics_only": "its own fate panics only {}",
    "combat_result": "{signed} combat result",
    "rank_bonus": "its rank bonus can be {} higher",
    "unstable": "it loses a Wound for each point by which it loses a combat",
    "indomitable": "being Unstable costs it {} fewer",
    "shieldwall": "once, when charged, it Gives Ground where it would Fall Back",
    "first_charge": "if its first charge of the game connects, the target has no rank bonus",
    "fly": 'it moves and charges {}" over units and terrain',
    "movement": "{signed} Movement",
    "swift": "it adds a D6 to charge, flee and pursue",
    "strides": "difficult terrain does not slow it, and it re-rolls tests for dangerous terrain",
    "reroll_charges": "it re-rolls failed charges",
    "reroll_slow_dice": "it re-rolls 1s to charge, flee and pursue",
    "impetuous": "if it could charge, it must, unless it passes a Leadership test",
    "must_charge": "if it could charge, it must",
    "must_pursue": "it cannot restrain",
    "cannot_march": "it cannot march, unless it flies",
    "open_order": "after a move that is no march it may pivot up to 90°",
    "fast": "in Open Order it may pivot after a march too",
    "drilled": "it redresses for nothing before it moves, and marches near enemies with no test",
}
# Where a key reads otherwise in 8th edition. With no words, it does nothing there.
_IN_8TH = {
    "piercing": "",
    "armour_bane": "",
    "piercing_by_ranks": "",
    "fast": "",
    "strikes_first": "it strikes before everyone, and re-rolls misses unless the enemy is quicker",
    "strikes_last": "it strikes after everyone else",
    "poisoned": "a 6 to hit wounds with no roll",
    "impact_hits": "after charging, each model in contact first makes {} hit(s)",
    "stomps": "after all blows, each model in contact makes {} hit(s) on infantry or war beasts",
    "flammable": "flaming wounds cost it double",
    "large": 'as a General or a battle standard, its range is 6" more',
    "fear": "an enemy in combat with it tests Leadership, or fights at Weapon Skill 1",
    "terror": "a unit that it charges must test or flee",
    "swift": "it charges, flees and pursues on the best two of three dice",
    "strides": "it takes no tests for dangerous terrain",
}
_SHAPES = {
    "missile": "An enemy in sight within {far} takes {hits} hits.",
    "assailment": "In combat, an enemy that the wizard fights takes {hits} hits.",
    "vortex": 'A 3" template within {far}, which stays in play as difficult terrain and wanders '
    'D6" each turn. An enemy that meets it takes {hits} hits.',
    "conveyance": "A friend within {far} that has moved may move again.",
    "enchantment": "On a friend within {far}, until the wizard's next turn.",
    "hex": "On an enemy within {far}.",
}


def _phrase(rules: Edition, key: str, value: Any) -> str:
    words = _KEYS[key]
    if rules.strength_pierces:
        words = _IN_8TH.get(key, words)
    elif key == "armour_piercing":
        return ""
    words = words.replace("hit(s)", "hit" if value == "1" else "hits")
    if isinstance(value, tuple):
        value = listed(value)
    sign = signed(value) if isinstance(value, int) else ""
    words = words.format("1s" if value == "ones" else value, signed=sign)
    return words.replace("only nobody", "nobody")


def _sentence(rules: Edition, clause: Clause, mounted: bool, skipped: tuple[str, ...]) -> str:
    other_edition = {"old-world", "fantasy-8th"} - {rules.id}
    if clause.when & other_edition:
        return ""
    changes = ((key, value) for key, value in clause.changes.items() if key not in skipped)
    phrases = [phrase for key, value in changes if (phrase := _phrase(rules, key, value))]
    if not phrases:
        return ""
    limits = [words for name, words in _CONDITIONS.items() if name in clause.when]
    if clause.against:
        limits.append(f"against {clause.against}")
    if clause.who in _WHOSE and (mounted or clause.who == "unit"):
        limits.append(_WHOSE[clause.who])
    opening = f"{', '.join(limits)}: " if limits else ""
    return f"{capital(opening + '; '.join(phrases))}."


def effect_words(
    rules: Edition, row: Special, mounted: bool = False, skipped: tuple[str, ...] = ()
) -> str:
    return " ".join(filter(None, (_sentence(rules, c, mounted, skipped) for c in row.clauses)))


def about(rules: Edition, row: Special, mounted: bool = False) -> str:
    """All that a card says of a rule or an item."""
    if not row.plays_in(rules.id):
        return UNUSED
    sentences = [effect_words(rules, row, mounted), row.about]
    if row.includes:
        sentences.append(f"It includes {listed([name.title() for name in row.includes])}.")
    if row.lacks:
        sentences.append(f"Not played: {row.lacks}.")
    return " ".join(filter(None, sentences)) or UNUSED


def about_a_spell(rules: Edition, spell: Spell) -> str:
    shape = _SHAPES[spell.shape].format(far=inches(spell.range), hits=spell.hits)
    if spell.shape == "enchantment" and not spell.range:
        shape = "On the wizard's own unit, until his next turn."
    sentences = [f"Cast on {spell.value}+.", shape, effect_words(rules, spell), spell.about]
    if spell.panics and spell.shape not in HARMFUL:
        sentences.append("It tests for Panic. One that never panics Gives Ground if it fails.")
    return " ".join(filter(None, sentences))


def handling(rules: Edition, item: Kit) -> Iterator[tuple[str, str]]:
    """A keyword and its sentence for each way in which a weapon is used."""
    slow = "cannot shoot" if rules.ponderous_bars_shooting else "has −2 to hit"
    for holds, name, words in (
        (item.two_handed, "Two hands", "No shield can be used with it in combat."),
        (item.charge_only, "Charge only", "It is used only in the turn of a charge."),
        (item.one_attack, "One attack", "Exactly one of the model's attacks is made with it."),
        (
            item.last_hits,
            "Extra hit",
            f"After Stomps, each model in contact makes {item.last_hits}.",
        ),
        (item.min_range, "Least range", f'It cannot shoot within {item.min_range}".'),
        (item.shots > 1, f"Shots {item.shots}", "It fires them all at −1, if that would hit more."),
        (item.volley, "Volley", "If it has not moved, half of each further rank shoots too."),
        (item.quick, "Quick", "It has no penalty for moving, and can meet a charge however close."),
        (item.ponderous, "Ponderous", f"After moving, it {slow}."),
        (item.move_or_shoot, "Move or shoot", "It cannot shoot after moving."),
        (item.march_and_shoot, "Move & shoot", "It can shoot even after marching."),
        (item.fires == "cannon", "Cannon", "The ball lands long, bounces, and hits one a rank."),
        (item.fires == "stone thrower", "Blast", f'A {item.blast}" template, which may scatter.'),
        (item.fires == "bolt thrower", "Bolt", "It hits one a rank, each with 1 less Strength."),
        (item.fires == "breath", "Breath", "It hits those under a teardrop, with no roll."),
    ):
        if holds:
            yield name, words
