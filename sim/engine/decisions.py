"""A decision: everything that one side may do now."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import tee
from typing import Any, TypeVar

from sim.engine.dice import Request
from sim.engine.errors import Refused
from sim.engine.offers import Answer, Offer, Option
from sim.engine.parts import Model

T = TypeVar("T")


class Able(Sequence[str]):
    """The ids of the models that pass a test. Each is tested only when it is asked about.

    A side is asked again after every move, and the computer mostly wants the first that is able.
    """

    def __init__(self, models: Iterable[Model], test: Callable[[Model], object]) -> None:
        self._models = {model.id: model for model in models}
        self._test = test
        self._known: dict[object, bool] = {}

    def __contains__(self, id: object) -> bool:
        if id not in self._known:
            model = self._models.get(id) if isinstance(id, str) else None
            self._known[id] = bool(model and self._test(model))
        return self._known[id]

    def __iter__(self) -> Iterator[str]:
        return filter(self.__contains__, self._models)

    def __bool__(self) -> bool:
        return next(iter(self), None) is not None

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, index: Any) -> Any:
        return [id for id in self][index]  # noqa: C416 - `list` would ask for the length first

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)


@dataclass
class Decision(Request[T]):
    """General `offers`, and for each of `models` its own, which are built only when looked at.

    `key` names the question, for saves and for tactics. Whatever is offered and not barred has
    a legal answer.
    """

    side: int
    key: str
    prompt: str
    offers: Sequence[Offer[T]] = ()
    _: KW_ONLY
    models: Sequence[str] = ()
    menu: Callable[[str], Iterable[Offer[T]]] | None = None
    """May be asked about any of the side's models, to show why one cannot act.

    If it is a generator, it runs only as far as the offer that is looked for.
    """
    menu_part: Callable[[str, str], Iterable[Offer[T]] | None] | None = None
    """Given a model and a key, the part of its menu that would hold that offer, if it can tell."""
    about: object = None
    """Whatever the asking system's tactics need to know."""
    standing: str = ""
    """Names a question that recurs, so that a person can give one answer for all of them."""
    or_move: str = ""
    """The prompt for when a person may also answer with a move, which passes this question."""
    repeats: bool = False
    """It goes on with an attack, so a person's last target stands for as long as it is offered."""
    _menus: dict[str, Iterable[Offer[T]]] = field(default_factory=dict, repr=False, compare=False)
    _accepted: list[tuple[Answer, T]] = field(default_factory=list, repr=False, compare=False)
    """The last legal answer, which a player checks before giving it."""

    def shown(self, model: str | None = None) -> Sequence[Offer[T]]:
        """The offers to a model, or the general ones, barred ones too."""
        return list(self._listed(model))

    def _listed(self, model: str | None) -> Iterable[Offer[T]]:
        if model is None:
            return self.offers
        if model not in self._menus:
            self._menus[model] = self.menu(model) if self.menu else ()
        # One copy is kept at the start, so a menu that is a generator can be read again.
        self._menus[model], reader = tee(self._menus[model])
        return reader

    def open(self, model: str | None = None) -> list[Offer[T]]:
        if model is not None and model not in self.models:
            return []
        return [offer for offer in self._listed(model) if not offer.barred]

    def offer(self, key: str, model: str | None = None) -> Offer[T] | None:
        """The offer with this key, unless it is barred."""
        if model is None or model in self.models:
            for offer in self._part(key, model) or self._listed(model):
                if offer.key == key:
                    return None if offer.barred else offer
        return None

    def _part(self, key: str, model: str | None) -> Iterable[Offer[T]] | None:
        if self.menu_part and model is not None and model not in self._menus:
            return self.menu_part(model, key)
        return None

    @property
    def passing(self) -> Option[T] | None:
        return next((o for o in self.open() if isinstance(o, Option) and o.passes), None)

    def only_answer(self) -> Answer | None:
        """The answer, if there is nothing to decide."""
        offers = [] if self.models else self.open()
        return Answer(offers[0].key) if len(offers) == 1 and isinstance(offers[0], Option) else None

    def accept(self, answer: Answer) -> T:
        if self._accepted and self._accepted[0][0] is answer:
            return self._accepted[0][1]
        numbers = [answer.amount, answer.facing or 0, *(n for point in answer.path for n in point)]
        if not all(map(math.isfinite, numbers)):
            raise Refused("That is not a place on the table")
        if offer := self.offer(answer.offer, answer.model):
            value = offer.accept(answer)
            self._accepted[:] = [(answer, value)]
            return value
        if answer.model in self.models or answer.model is None:
            for offer in self.shown(answer.model):
                if offer.key == answer.offer:
                    raise Refused(f"{offer.label}: {offer.barred}")
            raise Refused(f"{answer.offer!r} is not on offer")
        raise Refused(f"That model cannot act now. {self.prompt}")

    def allows(self, answer: Answer) -> bool:
        try:
            self.accept(answer)
        except Refused:
            return False
        return True
