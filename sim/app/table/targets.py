"""Options that differ only in their target are one action, whose target is picked on the table."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sim.engine.battle import Battle
from sim.engine.offers import Offer, Option
from sim.engine.queries.display import Formations

BLANK = "…"


@dataclass(frozen=True)
class Targets:
    """Two or more options of one action."""

    action: str
    options: list[Option[Any]]

    @property
    def label(self) -> str:
        return "Choose" if self.action == BLANK else self.action.replace(f" {BLANK}", BLANK)


def action_of(battle: Battle, offer: Offer[Any]) -> str:
    """Its label with a blank for its target, as in `Shoot … (rifle)`; or else nothing."""
    if not isinstance(offer, Option) or not offer.target:
        return ""
    id = offer.target
    target = battle.models.get(id) or battle.markers.get(id) or battle.terrain.get(id)
    names = [target.name if target else "", _unit_names(battle).get(id, "")]
    for name in sorted(filter(None, names), key=len, reverse=True):
        before, found, after = offer.label.rpartition(name)
        if found:
            return f"{before}{BLANK}{after}"
    return ""


def _unit_names(battle: Battle) -> dict[str, str]:
    def work() -> dict[str, str]:
        units = battle.gather(Formations())
        return {id: unit.name for unit in units for id in unit.everyone}

    return battle.for_now("unit names", work)


def gathered(battle: Battle, offers: Iterable[Offer[Any]]) -> list[Offer[Any] | Targets]:
    """Each action stands where its first option did."""
    rows: dict[tuple[str, str], list[Any]] = {}
    for offer in offers:
        action = action_of(battle, offer)
        rows.setdefault((action, "" if action else offer.key), []).append(offer)
    return [
        Targets(action, alike) if alike[1:] else alike[0] for (action, _), alike in rows.items()
    ]
