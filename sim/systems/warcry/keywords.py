"""Runemarks, abilities and weapons, each in a sentence for its card."""

from collections.abc import Iterator

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.engine.queries.display import Keyword, WeaponLine
from sim.engine.ranges import Range
from sim.engine.words import capital, inches
from sim.systems.warcry import stats, wording
from sim.systems.warcry.abilities import core
from sim.systems.warcry.fighters import Runemark, fighter
from sim.systems.warcry.hooks import Abilities
from sim.systems.warcry.state import SET_NAMES

COLUMNS = "Range", "A", "S", "Dmg"

RUNEMARKS = {
    Runemark.HERO: "It may use Inspiring Presence.",
    Runemark.FLY: "It moves over terrain and fighters, and takes no test to fall.",
    Runemark.BEAST: "It cannot carry treasure.",
    Runemark.MONSTER: "It cannot carry treasure, and cuts bridges more easily.",
    Runemark.MOUNT: "It climbs only stairs, and cannot Take Cover.",
    Runemark.PRIEST: "An idol answers it more readily.",
    Runemark.MYSTIC: "An idol answers it more readily.",
}
PLAIN_RUNEMARK = "A runemark that only says which of its faction's abilities it may have."


def keywords(battle: Battle, model: Model) -> Iterator[Keyword]:
    profile = fighter(model)
    for runemark in profile.runemarks:
        yield Keyword(capital(runemark), RUNEMARKS.get(runemark, PLAIN_RUNEMARK))
    for ability in core(battle, Abilities(model)):
        if ability.name in profile.talents or ability.range:
            about = f"For a {SET_NAMES[ability.size]}: {ability.about}."
            yield Keyword(ability.name, about, ability.range)
    for talent in profile.reactions:
        when = "once hurt by" if talent.bonus else "to"
        attack = "an attack" if talent.weapons == "any" else f"a {talent.weapons} attack"
        about = f"A reaction {when} {attack}, for an action: {wording.about(talent)}."
        yield Keyword(talent.name, about)


def weapons(battle: Battle, model: Model) -> Iterator[WeaponLine]:
    for weapon in fighter(model).weapons:
        least = f"{weapon.min_range:g}–" if weapon.min_range else ""
        figures = (
            least + inches(weapon.range),
            str(weapon.attacks),
            str(stats.strength(battle, model, weapon)[0]),
            f"{weapon.damage}/{weapon.critical}",
        )
        reach = Range(weapon.name, model.footprint, weapon.range)
        yield WeaponLine(capital(weapon.name), figures, range=reach)
