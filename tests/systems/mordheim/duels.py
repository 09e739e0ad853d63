"""One warrior's blows or shots at another, with scripted dice."""

from sim.systems.mordheim.melee import Strike
from sim.systems.mordheim.shooting import ChooseShots, aims
from tests.systems.mordheim.skirmish import man, play, skirmish, state

FAR = man(45, 45)
KILL = "4 4 5"
"""Between two plain men: a hit, a wound, and out of action."""


def us(*kit, **more):
    return man(10, 10, *kit, **more)


def them(*kit, gap=0, **more):
    return man(10, 11 + gap, *kit, **more)


def fight(attacker, victim=None, terrain=()):
    return skirmish([attacker], [victim or them(), FAR], terrain, fights=["a1 b1"])


def strike(attacker, victim, dice, terrain=()):
    """How the victim is left. Every die must be used."""
    battle = fight(attacker, victim, terrain)
    play(battle, Strike("a1"), dice=dice)
    return state(battle, "b1")


def shot_at(shooter, target, terrain=()):
    battle = skirmish([shooter], [target, FAR], terrain)
    return next(aims(battle, battle.models["a1"]), None)


def shoot(battle, dice, offer="shoot b1"):
    play(battle, ChooseShots(0), answers=[f"{offer} by a1"], dice=dice)
    return state(battle, "b1")


def strikers(battle):
    """Who has attacked, in order."""
    cues = (cue for event in battle.events for cue in event.cues)
    return [cue.source for cue in cues if hasattr(cue, "source")]
