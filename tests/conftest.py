import os
from concurrent.futures import Future, wait

import pytest
from hypothesis import settings

from sim.engine import saved

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
os.environ["OPENBLAS_NUM_THREADS"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test touches the real autosave."""
    monkeypatch.setenv("BIRNAM_HOME", str(tmp_path / "home"))


@pytest.fixture
def own_tags():
    """Each test loads the example rules afresh, so their tags must not outlive it."""
    yield
    for kind in [kind for kind in saved.TAGS if kind.__module__.startswith("birnam_rule_")]:
        del saved.TYPES[saved.TAGS.pop(kind)]


@pytest.fixture(autouse=True)
def instant_thinker(request, monkeypatch):
    """The computer answers at once, unless a test asks for its real process with `worker`."""
    if "worker" in request.keywords:
        return
    from sim.app.table.thinker import Thinker
    from sim.players.computer import computer

    def submit(thinker, game, player):
        reply = Future()
        reply.set_result(computer(player)(game))
        return reply

    monkeypatch.setattr(Thinker, "submit", submit)
    monkeypatch.setattr(Thinker, "warm_up", lambda thinker, game: None)


@pytest.fixture(autouse=True)
def instant_autosave(request, monkeypatch):
    """An autosave is written before the test goes on, unless it asks for `slow_disk`.

    A late one would race the test's own look at the folder, or land in the next test's.
    """
    if "slow_disk" in request.fixturenames:
        return
    from sim.app.table.autosave import Autosave

    begin_writing = Autosave.write

    def write(autosave, game, players):
        begin_writing(autosave, game, players)
        if autosave._writing:
            wait([autosave._writing])

    monkeypatch.setattr(Autosave, "write", write)
