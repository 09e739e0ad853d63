"""Paints art a step at a time, so that no frame waits for it, and keeps what it has painted."""

import math
import time
from collections import OrderedDict
from collections.abc import Callable, Generator, Hashable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import Any, Protocol, TypeVar

T = TypeVar("T")

Job = Generator[None, None, T]
"""Work that yields after each millisecond or so, and returns what it has made."""


class Art(Protocol):
    @property
    def bytes(self) -> int: ...


A = TypeVar("A", bound=Art)


def finished(job: Job[T]) -> T:
    try:
        while True:
            next(job)
    except StopIteration as end:
        made: T = end.value
        return made


def advanced(job: Job[T], seconds: float) -> T | None:
    """Work at a job for so long, and give what it has made if that finishes it."""
    deadline = time.perf_counter() + seconds
    try:
        while time.perf_counter() < deadline:
            next(job)
    except StopIteration as end:
        made: T = end.value
        return made
    return None


_HELPER = ThreadPoolExecutor(1, "art")


def off_thread(work: Callable[[], T]) -> Job[T]:
    """For one long call that cannot be cut into steps, such as decoding a picture.

    It must share no surface with the window, and let go of Python's lock for most of its time.
    """
    future = _HELPER.submit(work)
    while not wait([future], timeout=0.0005).done:
        yield
    return future.result()


class Gallery:
    """Finished art. What was wanted longest ago goes first."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._art: OrderedDict[Hashable, Art] = OrderedDict()
        self._bytes = 0

    def get(self, key: Hashable) -> Any:
        if art := self._art.get(key):
            self._art.move_to_end(key)
        return art

    def hang(self, key: Hashable, art: Art) -> None:
        if old := self._art.pop(key, None):
            self._bytes -= old.bytes
        self._art[key] = art
        self._bytes += art.bytes
        while self._bytes > self._most_bytes and len(self._art) > 1:
            self._bytes -= self._art.popitem(last=False)[1].bytes

    def cache_clear(self) -> None:
        self._art.clear()
        self._bytes = 0


GALLERY = Gallery(56 << 20)
"""Shared by every view."""


class Studio:
    """Paints for one view. Until `allow` limits it, it finishes whatever it is asked for."""

    def __init__(self) -> None:
        self.owing = False
        """In this frame, it has been asked for something that is not finished."""
        self.looks_ahead = False
        """It may be asked for art that is not in view yet."""
        self.recent = Gallery(10 << 20)
        """Pictures at this view's own scale."""
        self.rough = Gallery(10 << 20)
        """Those that stand in for them, while there is no time to make them."""
        self._seconds = math.inf
        self._under_way: dict[Hashable, Job[Any]] = {}
        self._asked: set[Hashable] = set()

    def begin_frame(self) -> None:
        """Work that the last frame did not ask for is dropped."""
        self._under_way = {key: job for key, job in self._under_way.items() if key in self._asked}
        self._asked = set()
        self.owing = False

    def allow(self, seconds: float) -> None:
        self._seconds = seconds

    def art(self, key: Hashable, paint: Callable[[], Job[A]]) -> A | None:
        """What `paint` makes, if it can be had in the time left. `key` names all that it reads."""
        art: A | None = GALLERY.get(key)
        if art:
            return art
        self._asked.add(key)
        if art := self.if_time(partial(self._work, key, paint)):
            del self._under_way[key]
            GALLERY.hang(key, art)
        self.owing |= art is None
        return art

    def if_time(self, work: Callable[[], T]) -> T | None:
        """Do something now, or owe it."""
        if self._seconds <= 0:
            self.owing = True
            return None
        start = time.perf_counter()
        seconds = self._seconds
        made = work()
        self._seconds = seconds - (time.perf_counter() - start)
        return made

    def _work(self, key: Hashable, paint: Callable[[], Job[A]]) -> A | None:
        if key not in self._under_way:
            self._under_way[key] = paint()
        return advanced(self._under_way[key], self._seconds)
