"""Warbands copied as text from Warcrier. They hold only names and points."""

import re
from collections import Counter

from sim.engine.errors import BadInput
from sim.files.importing.listing import MOST_UNITS, Item, Listing, Unit, check_size
from sim.files.importing.names import clean, key, pieces
from sim.files.importing.pasted import POINTS, lines_of, points_in
from sim.files.importing.supplied import ABILITIES, FIGHTERS, Shelf
from sim.files.importing.warcry_data import ABILITIES_FILE, FIGHTERS_FILE, WHERE_FROM

_TOTALS = re.compile(rf"(?i)({POINTS}) ?\| ?\d+ fighters?\b")
_FIGHTER = re.compile(rf"(?i)(?:[-–•*] ?)?(.+) \(({POINTS})(.*)\)")
_FRAME = re.compile(r"(?i)[-–—_ ]+|generated on warcrier.*")


def read(text: str, shelf: Shelf) -> Listing:
    heading: list[str] = []
    others: list[Item] = []
    listed: Counter[tuple[str, str, str]] = Counter()
    total = 0.0
    for _, line in lines_of(text):
        if totals := _TOTALS.match(line):
            total = points_in(totals[1])
        elif fighter := _FIGHTER.fullmatch(line):
            listed[fighter[1], fighter[2], fighter[3]] += 1
        elif _FRAME.fullmatch(line):
            continue
        elif total or listed:
            others.append(Item(clean(line.lstrip("-–•* "))))
        else:
            heading.append(clean(line.strip('"“”')))
    if not listed:
        raise BadInput("it has no line such as `- Clanrat (70pts)`. Copy the whole list again.")
    check_size(len(listed), MOST_UNITS, "units")
    name, warband = ["", "", *heading][-2:]
    units = [_unit(count, *line) for line, count in listed.items()]
    listing = Listing(name or warband, "warcry", units, warband, others)
    listing.other_points = max(0, total - sum(unit.points for unit in units))
    listing.mend = f"Use a newer {FIGHTERS_FILE}."
    _look_up(listing, shelf)
    return listing


def _unit(count: int, name: str, points: str, notes: str) -> Unit:
    tags = pieces(notes)
    items = [Item(tag) for tag in tags if key(tag) != "leader"]
    return Unit(clean(name), count, points_in(points) * count, items=items, tags=tags)


def _look_up(listing: Listing, shelf: Shelf) -> None:
    fighters = shelf.stats(FIGHTERS)
    if not fighters:
        raise BadInput(
            f"a list from Warcrier has no stat lines. Get {FIGHTERS_FILE} and {ABILITIES_FILE} "
            f"from {WHERE_FROM}, and import them or drop them on the window first, or name the "
            "first with --stats."
        )
    abilities = shelf.find(ABILITIES)
    rows = [fighters.fill(unit, listing.faction) for unit in listing.units]
    for unit, row in zip(listing.units, rows, strict=True):
        if row and abilities:
            unit.items += abilities.of(row, list(filter(None, rows)))
        elif row:
            unit.items.append(Item("any abilities of its faction"))
    if not abilities:
        listing.advice = (
            f"For its abilities, get {ABILITIES_FILE} from {WHERE_FROM}, and import it or drop it "
            "on the window."
        )
    # The text marks heroes, and not which of them leads.
    heroes = [unit for unit in listing.units if unit.tagged("hero") and not unit.tagged("ally")]
    if heroes and not any(unit.tagged("leader") for unit in listing.units):
        heroes[0].tags.append("leader")
