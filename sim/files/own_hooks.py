"""Checks on what a designer's rule hands the engine.

A wrong value would otherwise fail later, deep in Birnam, with no line of theirs to blame.
"""

from collections.abc import Awaitable, Callable, Iterable
from inspect import isawaitable
from numbers import Real
from pathlib import Path
from typing import Any, get_args, get_origin

from sim.engine.battle import Battle
from sim.engine.errors import BadInput
from sim.engine.hooks import Hooks, M, Moment, Q, Query


class CheckedHooks(Hooks):
    """Installs into `hooks`, and blames the file at `path` for what does not fit."""

    def __init__(self, hooks: Hooks, path: Path) -> None:
        super().__init__(hooks.by_type)
        self._path = path

    def on(self, moment: type[M], handler: Callable[[Battle, M], Awaitable[None]]) -> None:
        if not issubclass(moment, Moment):
            raise self._fault(handler, f"{moment.__name__} is no moment. A query takes `answer`")

        def checked(battle: Battle, now: M) -> Awaitable[None]:
            if not isawaitable(work := handler(battle, now)):
                raise self._fault(handler, "it acts at a moment, so write it as `async def`")
            return work

        super().on(moment, checked)

    def answer(self, query: type[Q], provider: Callable[[Battle, Q], Iterable[object]]) -> None:
        if not issubclass(query, Query):
            raise self._fault(provider, f"{query.__name__} is no query. A moment takes `on`")
        wanted = _answers_to(query)
        # NumPy's numbers, and whole ones, do as well as floats.
        accepted = Real if wanted is float else wanted

        def checked(battle: Battle, asked: Q) -> list[object]:
            given = provider(battle, asked)
            if isinstance(given, str) or not isinstance(given, Iterable):
                raise self._fault(provider, "write it as a plain `def` that yields its answers")
            for answer in (answers := list(given)):
                if not isinstance(answer, accepted):
                    mend = f"Yield {wanted.__name__}"
                    raise self._fault(
                        provider, f"{answer!r} is no answer to {query.__name__}. {mend}"
                    )
            return answers

        # Birnam's own providers stay themselves, since some are installed only once.
        ours = getattr(provider, "__module__", "").startswith("sim.")
        super().answer(query, provider if ours else checked)

    def _fault(self, culprit: object, cause: str) -> BadInput:
        return BadInput(f"{self._path}: {getattr(culprit, '__name__', 'a hook')}: {cause}.")


def _answers_to(query: type[Query[Any]]) -> type:
    """The class in `Query[...]`; `object` where that is something looser, such as a `Literal`."""
    hints = (hint for base in getattr(query, "__orig_bases__", ()) for hint in get_args(base))
    hint = next(hints, object)
    kind = get_origin(hint) or hint
    return kind if isinstance(kind, type) and kind.__module__ not in ("types", "typing") else object
