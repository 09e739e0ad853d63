"""What an ability does, in a sentence made from its row."""

from collections.abc import Iterator
from functools import lru_cache

from sim.engine.words import count, faces, listed
from sim.systems.warcry.figures import amount, by_value, change_in_words, in_words
from sim.systems.warcry.talents import Talent

_NEEDS = {
    "nothing": "",
    "a takedown": "after taking an enemy down, ",
    "a wound": "after wounding an enemy, ",
    "first round": "in the first round, ",
    "half down": "with half its warband down, ",
    "enemy near": 'with an enemy within {}", ',
    "no enemy near": 'with no enemy within {}", ',
    "hurt friend near": 'with a hurt friend within {}", ',
}
_LASTS = {
    "activation": "this activation",
    "bonus actions": "for that",
    "round": "this round",
}
_BARS = {"move": "move", "disengage": "disengage", "ability": "use abilities", "reaction": "react"}


@lru_cache(maxsize=1024)
def about(talent: Talent) -> str:
    return talent.about or _NEEDS[talent.needs].format(talent.near) + _whom(talent) + effect(talent)


def effect(talent: Talent) -> str:
    words = [*_at_once(talent), *filter(None, [lingering(talent)])]
    gate = f"on {talent.on}+, " if talent.on and not talent.harm else ""
    return gate + "; ".join(words)


def _whom(talent: Talent) -> str:
    if talent.target == "self":
        return ""
    kind = "enemy" if talent.on_enemy else "friend"
    traits = ["visible" if talent.visible else "", talent.runemark or "", kind]
    reach = in_words(talent.within, "inches") if by_value(talent.within) else f'{talent.within}"'
    when = "after its next move, " if talent.after_move else ""
    many = "each" if talent.on_all else "one"
    return f"{when}{many} {' '.join(filter(None, traits))} within {reach}: "


def _at_once(talent: Talent) -> Iterator[str]:
    if talent.harm:
        yield _harm(talent)
    if talent.heal:
        yield f"heals {in_words(talent.heal, 'wounds')}"
    if talent.lowers:
        yield f"loses {in_words(talent.lowers, 'Move or Toughness')} this round"
    if talent.bonus:
        actions = ", then ".join(f"a bonus {action}" for action in talent.bonus)
        if talent.bonus_move:
            actions += f", moving up to {in_words(talent.bonus_move, 'inches')}"
        yield actions
    if talent.wild_dice:
        yield f"gains {count(talent.wild_dice, 'wild die', 'wild dice')}"
    if talent.plain_criticals:
        yield f"up to {count(talent.plain_criticals, 'critical')} count as hits"


def _harm(talent: Talent) -> str:
    words = in_words(talent.harm, "damage")
    if not talent.on:
        return words
    dice = "a die" if talent.dice == "1" else in_words(talent.dice, "dice")
    if not talent.high_on:
        return f"roll {dice}, for {words} on {talent.on}+"
    low, high = faces(range(talent.on, talent.high_on)), faces(range(talent.high_on, 7))
    high_words = in_words(talent.high_harm, "damage")
    return f"roll {dice}, for {words} on {low}, and {high_words} on {high}"


def lingering(talent: Talent) -> str:
    """The changes that last, and for how long."""
    kind = "" if talent.weapons == "any" else f"{talent.weapons} "
    nouns = {
        "move": "Move",
        "toughness": "Toughness",
        "attacks": f"{kind}Attacks",
        "strength": f"{kind}Strength",
        "damage": f"{kind}damage",
        "critical_damage": f"{kind}critical damage",
        "attacks_taken": f"{kind}Attacks against it",
        "damage_taken": f"damage from each {kind}hit",
        "critical_taken": f"damage from each {kind}critical",
    }
    for every, critical in (("damage", "critical_damage"), ("damage_taken", "critical_taken")):
        to_every_hit = amount(getattr(talent, every), 1)
        to_criticals = amount(getattr(talent, critical), 1)
        if to_every_hit and to_every_hit + to_criticals == 0:
            nouns[every] += " that is not critical"
            del nouns[critical]
    changes = [change_in_words(getattr(talent, name), nouns[name]) for name in talent.given(*nouns)]
    if talent.critical_on < 6:
        changes.append(f"{kind}criticals on {talent.critical_on}+")
    if talent.free_climbing:
        changes.append("free climbing")
    if talent.bars:
        changes.append(f"cannot {listed([_BARS[bar] for bar in talent.bars], 'or')}")
    if not changes or talent.cost == "reaction":
        return listed(changes)
    return f"{listed(changes)} {_against(talent)}{_duration(talent)}"


def _against(talent: Talent) -> str:
    if talent.against_wounds:
        return f"against {talent.against_wounds} Wounds or more "
    return "against that enemy " if talent.needs == "a wound" and talent.offensive else ""


def _duration(talent: Talent) -> str:
    if talent.target != "self":
        return "this round"
    if talent.lasts == "next action":
        return f"on the next {'attack' if talent.offensive else 'move'}"
    return _LASTS[talent.lasts]
