"""Long work for the window, in a spawned process: a thread of ours would cost it frames."""

import multiprocessing
import os
import signal
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from multiprocessing.connection import Connection
from threading import Lock, Thread
from typing import Any, TypeVar

T = TypeVar("T")


class Worker:
    """Does one job at a time. Its process starts with the first, and dies with the window."""

    def __init__(self) -> None:
        self._line: tuple[Any, Lock] | None = None
        self._kill: Callable[[], object] = lambda: None

    def submit(self, job: Callable[..., T], *arguments: object) -> Future[T]:
        """Never waits. A future that is cancelled before its turn is never worked on."""
        future: Future[T] = Future()
        pipe, turn = line = self._line or self._start()

        def errand() -> None:
            with turn:
                if not future.set_running_or_notify_cancel():
                    return
                try:
                    pipe.send((job, arguments))
                    answer, error = pipe.recv()
                except Exception as trouble:
                    answer = None
                    error = f"The worker process stopped. {trouble}"
                    if self._line is line:
                        self.stop()
            future.set_exception(RuntimeError(error)) if error else future.set_result(answer)

        Thread(target=errand, daemon=True).start()
        return future

    def stop(self) -> None:
        """At once, whatever it is doing. Another job starts it again."""
        kill = self._kill
        self._line = None
        kill()

    def _start(self) -> tuple[Any, Lock]:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs,), daemon=True)
        process.start()
        theirs.close()
        self._kill = weakref.finalize(self, process.kill)
        self._line = ours, Lock()
        return self._line


def _serve(pipe: "Connection[Any, Any]") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)  # The window comes first.
    with suppress(EOFError, OSError):  # The window has gone.
        while True:
            job, arguments = pipe.recv()
            try:
                reply = job(*arguments), ""
            except Exception as error:
                reply = None, f"{type(error).__name__}: {error}"
            pipe.send(reply)
