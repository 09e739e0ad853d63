"""What games share in which the sides take turns with one model each."""

from collections.abc import Callable, Sized

from sim.engine.decisions import Decision
from sim.engine.offers import Option


def first_or_second(side: int) -> list[Option[int]]:
    """Offers to a side. The value of each is the side that then goes first."""
    return [
        Option("first", "Go first", side, passes=True),
        Option("second", "Go second", 1 - side),
    ]


async def choose_starter(leader: int) -> int:
    """The side that activates first, as the side with the initiative chooses."""
    prompt = "You have the initiative: who activates first?"
    offers = first_or_second(leader)
    return await Decision(leader, "initiative", prompt, offers, standing="Who activates first")


def next_to_go(side: int, waiting: Callable[[int], Sized]) -> int | None:
    """This side, or its enemy if it has nobody waiting; None when neither has."""
    return next((each for each in (side, 1 - side) if len(waiting(each))), None)
