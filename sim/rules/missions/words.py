"""A mission in sentences, made from its data."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from sim.engine.battle import Battle
from sim.engine.rule import System
from sim.engine.table.places import same_name
from sim.engine.words import capital, count, inches, listed, spelt
from sim.rules.missions.format import (
    ANY,
    ANY_EDGE,
    CHOICE,
    DICE,
    EDGES,
    ENEMY_EDGE,
    ENEMY_ZONE,
    FEWER,
    MORE,
    OWN_EDGE,
    OWN_ZONE,
    ROLL_OFF,
    TABLE,
    GoalEntry,
    Handling,
    Reserves,
    Seat,
    Tokens,
)
from sim.rules.missions.plan import Layout, layout

Names = Mapping[str, str]

_PLACES = {
    **{edge: f"the {edge} edge" for edge in EDGES},
    ANY_EDGE: "any edge",
    TABLE: "the table",
    OWN_EDGE: "its own edge",
    ENEMY_EDGE: "the enemy's edge",
    OWN_ZONE: "its own zone",
    ENEMY_ZONE: "the enemy's zone",
}
_WHO = {
    ROLL_OFF: "the winner of a roll-off",
    CHOICE: "whichever side the winner of a roll-off names",
    FEWER: "the side with fewer models",
    MORE: "the side with more models",
}
_HOLDING = {
    "most": "more {models} than the enemy",
    "alone": "{models} and no enemy",
    "nearest": "the nearest of all {models}",
    "foothold": "the only {models} on it, or else more than the enemy,",
}


def _own_name(names: Names, place: str) -> str:
    """Empty if the word is a kind, and not one thing."""
    own = next((name for id, name in names.items() if same_name(id, place)), "")
    return own or _PLACES.get(spelt(place), "")


def place_words(names: Names, place: str, many: str = "any") -> str:
    """One thing by its name, and a kind as `any relic`."""
    return _own_name(names, place) or f"{many} {place}"


def _at(names: Names, entry: GoalEntry, many: str = "any") -> str:
    place = place_words(names, entry.place, many)
    if entry.nearest:
        place += f" among the {entry.nearest} nearest the centre"
    if entry.inside:
        return f"inside {place}"
    return f"within {inches(entry.distance)} of {place}" if entry.distance else f"at {place}"


def _plural(noun: str) -> str:
    return f"{noun[:-1]}ies" if re.search("[^aeiou]y$", noun) else f"{noun}s"


def _so_many(entry: GoalEntry, noun: str) -> str:
    """`2 standing models`, `50% of its models`, or `each model`."""
    noun = " ".join((*entry.only, noun)) if noun == "model" else noun
    if entry.count.endswith("%"):
        return f"{entry.count} of the {_plural(noun)}"
    if entry.count:
        return count(int(entry.count), noun, _plural(noun))
    return f"{'any' if entry.wins or entry.once else 'each'} {noun}"


def _deed(system: System, names: Names, entry: GoalEntry) -> str:
    """Follows `for`."""
    if entry.hold:
        how = _HOLDING[entry.by].format(models=" ".join((*entry.only, "models")))
        many = f"each of {entry.count} of every" if entry.count else "each"
        kept = ", which then stays held until the enemy takes it" if entry.stays_held else ""
        return f"having {how} {_at(names, entry, many)}{kept}"
    if entry.reach:
        return f"having {_so_many(entry, 'model')} {_at(names, entry)}"
    if entry.leave:
        way_out = place_words(names, entry.leave)
        return f"taking {_so_many(entry, 'model')} off the table by {way_out}"
    if entry.bring:
        load = _own_name(names, entry.bring) or _so_many(entry, entry.bring)
        if entry.off:
            return f"carrying {load} off the table by {place_words(names, entry.to)}"
        return f"carrying {load}" + (f" {_at(names, entry)}" if entry.to else "")
    if entry.break_:
        return f"leaving the enemy with less than {entry.break_} of its strength"
    if entry.slay:
        whom = "enemy" if same_name(entry.slay, ANY) else f"enemy {entry.slay}"
        words = f"putting {_so_many(entry, whom)} out of action"
        if entry.near:
            words += f" {_at(names, entry)}"
        if entry.contesting:
            words += ", from there too"
    elif entry.claim:
        words = f"claiming {_so_many(entry, entry.claim)}"
        if not entry.count:
            how = "an action and a roll" if entry.tested else "an action"
            words += f", by {how} from within {inches(entry.distance)}"
    elif entry.deed:
        words = system.deeds.get(spelt(entry.deed), entry.deed)
        if entry.count.isdecimal():
            words += f" {count(int(entry.count), 'time')}"
    else:
        return ""
    if entry.by_one:
        words += " with one model"
    if entry.in_one_round:
        words += " in one round"
    return words


def deed_words(battle: Battle, entry: GoalEntry) -> str:
    """What one model has just done."""
    if entry.slay and not entry.count:
        entry = replace(entry, count="1")
    return _deed(battle.scenario.system, layout(battle.scenario).names, entry)


def _when(entry: GoalEntry) -> str:
    whose = f"the {entry.turn_of}'s" if entry.turn_of else "a"
    words = {
        "at-once": "",
        "start-of-turn": f"as {whose} turn begins",
        "end-of-turn": f"as {whose} turn ends",
        "end-of-round": "as a round ends",
        "end-of-game": "when the game ends",
    }[entry.timing]
    rounds = ""
    if entry.until_round == entry.from_round:
        rounds = f"in round {entry.from_round}"
    elif entry.until_round:
        rounds = f"in rounds {entry.from_round} to {entry.until_round}"
    elif entry.from_round > 1:
        rounds = f"from round {entry.from_round}"
    return ", ".join(filter(None, (rounds, words)))


def goal_sentence(system: System, names: Names, entry: GoalEntry) -> str:
    who = f"the {entry.for_}" if entry.for_ else "a side"
    prizes = []
    if entry.wins:
        prizes.append("wins")
    if entry.points:
        prizes.append(f"scores {count(entry.points, 'point')}")
    if entry.reward:
        prizes.append(f"gains {entry.reward}")
    words = f"{who} {listed(prizes)}"
    if deed := _deed(system, names, entry):
        words += f" {'by' if entry.wins else 'for'} {deed}"
    if entry.once:
        words += ", once" if entry.for_ else ", if it is the first"
    if entry.at_most:
        words += f", at most {count(entry.at_most, 'time')}"
        if entry.timing != "end-of-game":
            words += " a round"
    return capital(", ".join(filter(None, (_when(entry), words)))) + "."


def _who(who: str) -> str:
    return _WHO.get(who) or f"the {who}"


def _seat_sentence(names: Names, seat: Seat) -> str:
    places = list(dict.fromkeys(place_words(names, place) for place in seat.deploy))
    where = f"within {inches(seat.within)} of" if seat.within else "in"
    terms = []
    if places:
        terms.append(f"{where} {listed(places, 'or')}".replace("in the table", "anywhere"))
    if seat.from_enemy:
        terms.append(f"{inches(seat.from_enemy)} from every enemy")
    if seat.from_edges:
        terms.append(f"{inches(seat.from_edges)} from every edge")
    if seat.apart:
        terms.append(f"{inches(seat.apart)} apart")
    if seat.garrison:
        building = place_words(names, seat.garrison)
        terms.append(f"with up to {seat.garrison_size} Core infantry in {building}")
    return f"deploys {', '.join(terms)}." if terms else ""


def set_up_sentences(mission: Layout) -> Iterator[str]:
    set_up = mission.set_up
    seats = mission.seats
    if set_up.first_seat and seats[0].role:
        yield capital(f"{_who(set_up.first_seat)} is the {seats[0].role}.")
    lines = [_seat_sentence(mission.names, seat) for seat in seats]
    if not any(seat.role for seat in seats) and all(len(seat.deploy) > 1 for seat in seats):
        yield f"Each side {lines[0][:-1]}, opposite the enemy."
    else:
        for seat, line, side in zip(seats, lines, ("first force", "second force"), strict=True):
            if line:
                yield f"The {seat.role or side} {line}"
    if set_up.deploys_first:
        yield capital(f"{_who(set_up.deploys_first)} deploys first.")
    if any(len(seat.deploy) > 1 for seat in seats):
        if set_up.picks_zone == DICE:
            yield "Dice pick the zone."
        else:
            picker = _who(set_up.picks_zone) if set_up.picks_zone else "the first to deploy"
            yield capital(f"{picker} picks the zone.")
    if set_up.seize_on:
        yield f"On {set_up.seize_on}+, the side that would go second says who goes first."


def _handling(handling: Handling) -> str:
    words = ""
    if handling.carried:
        who = " ".join(handling.only) or "model"
        words = f" Any {who} takes one by touching it, and a casualty drops it."
    if handling.heavy:
        words += " Its carrier moves at half speed, unless a friend is beside him as a turn begins."
    return words


def token_sentences(mission: Layout) -> Iterator[str]:
    for entry in mission.tokens:
        yield _tokens(mission.names, entry) + _handling(entry)
    alike: dict[Handling, list[str]] = {}
    for id, handling in mission.markers.items():
        alike.setdefault(handling, []).append(mission.names[id])
    for handling, names in alike.items():
        verb = "is" if len(names) == 1 else "are"
        fate = "to be carried"
        if handling.until_round:
            fate = f"gone after round {handling.until_round}"
        yield capital(f"{listed(names)} {verb} {fate}.{_handling(handling)}")


def _tokens(names: Names, entry: Tokens) -> str:
    if entry.hidden_in:
        return (
            f"The first to enter {place_words(names, entry.hidden_in)} outside both zones "
            f"searches it, and finds a {entry.kind} on {entry.found_on}+ with 2D6. There is "
            f"{entry.count} in all, and the last place to be searched holds one for certain."
        )
    who = "The players take turns to place" if entry.placed_by == "players" else "The seed places"
    return (
        f"{who} {entry.count} {entry.kind} tokens, over {inches(entry.from_edges)} from the edges "
        f"and {inches(entry.apart)} apart."
    )


def reserve_sentence(names: Names, entry: Reserves) -> str:
    whose = f"the {entry.for_}'s" if entry.for_ else "a side's"
    words = f"Each of {whose} units starts on the table on {entry.starts_on}+."
    if entry.at_most:
        words = f"At most {entry.at_most} of {whose} models start, and a large base counts twice."
    how = f"{entry.each_round} units arrive" if entry.each_round else "the rest arrive"
    if entry.arrives_on > 1:
        how += f" on {entry.arrives_on}+"
    if entry.may_wait:
        how += " when they like"
    places = listed([place_words(names, place) for place in entry.by], "or")
    words += f" From round {entry.from_round}, {how} by {places}"
    if entry.from_enemy:
        words += f", over {inches(entry.from_enemy)} from the enemy"
    if not entry.may_charge:
        words += ", and may not charge at once"
    return f"{words}."


def ending_sentences(mission: Layout) -> Iterator[str]:
    ending = mission.ending
    if ending.roll_from:
        yield (
            f"From round {ending.roll_from} on, the game ends with a round if a D6 and the round "
            f"come to {ending.ends_on}."
        )
    if ending.to_win:
        yield f"A side that ends a round ahead, with {count(ending.to_win, 'point')}, wins."
    if not ending.rout_tests:
        yield "Losses bring no test of nerve."
