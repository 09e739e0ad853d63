"""What lists that were copied as text have in common."""

import re
from collections.abc import Iterator

from sim.engine.errors import BadInput
from sim.files.importing.listing import check_size
from sim.files.importing.names import LONGEST_TEXT

MOST_LINES = 5000

POINTS = r"\d{1,6}(?:[,. ]\d{3})?(?:[.,]\d{1,2})? ?(?:pts?|points?)\.?"


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    """Each line that says something, with its number, and without a chat's or a mail's quoting."""
    lines = text.splitlines()
    check_size(len(lines), MOST_LINES, "lines")
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_TEXT:
            raise BadInput(f"line {number}: it has over {LONGEST_TEXT:,} characters. Shorten it.")
        line = " ".join(line.split()).lstrip("> ")
        if line and not line.startswith("```"):
            yield number, line


def points_in(text: str) -> float:
    """`1,995 pts` and `57.5 pts`. No builder prints three decimal places."""
    figure = re.sub(r"[,. ](?=\d{3})", "", text.lower().partition("p")[0])
    return float(figure.replace(",", "."))
