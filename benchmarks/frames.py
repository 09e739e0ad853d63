"""Frame times at 1080p while dragging, zooming and playing, and the window's memory.

    python -m benchmarks.frames [SCENARIO ...]

Frames are timed by the thread's CPU clock, which leaves out other programs' load, and by the wall
clock. SDL's dummy driver leaves out the copy to a real screen.
"""

import math
import os
import resource
import sys
import tempfile
import time

import numpy as np

os.environ |= {"SDL_VIDEODRIVER": "dummy", "BIRNAM_HOME": tempfile.mkdtemp()}
os.environ |= {"PYGAME_HIDE_SUPPORT_PROMPT": "1", "OPENBLAS_NUM_THREADS": "1"}

import pygame

from benchmarks.speed import REFERENCE, pace
from sim.engine.game import Game
from sim.files.scenarios import load_scenario
from sim.render.camera import CLOSEST
from tests.window import Driver

DRAGS, ROUNDS = 4, 2


def clocks():
    """This thread's CPU time and the wall time, in ms."""
    return np.array((time.thread_time(), time.perf_counter())) * 1000


class Timed(Driver):
    times = None
    zooming = False

    def frame(self, *events, seconds=1 / 60):
        if self.times is not None:  # Terrain at the usual speed; the rest is hurried.
            self.window.preferences.speed = 1 if self.session.watching_terrain else 4
        start = clocks()
        super().frame(*events, seconds=seconds)
        if self.times is not None:
            kind = "the rest"
            if self.zooming:
                kind = "zooming"
            elif self.screen.hand.drag:
                kind = "dragging"
            elif self.session.watching_terrain:
                kind = "terrain moving"
            self.times.setdefault(kind, []).append(clocks() - start)


def drag_about(driver, model):
    """Three seconds of circling a model, as far as it can go and beyond."""
    x, y = model.at
    driver.hold((x, y), (x, y + 1))
    for n in range(180):
        far, angle = 1 + n / 21, n / 9
        driver.point_at((x + far * math.sin(angle), y + far * math.cos(angle)))
    driver.key(pygame.K_ESCAPE)
    driver.let_go()


def zoom_about(driver, model):
    """In on a model as far as the view goes, a look round, and out again: a new view each frame.

    It rests for half a second at each end, when sharper art is painted.
    """
    driver.point_at(model.at)
    driver.zooming = True
    steps = 45
    for way in (1, -1):
        for _ in range(steps):
            driver.screen.zoom(CLOSEST ** (way / steps))
            driver.frame()
        for n in range(30):
            driver.screen.pan(25 * math.cos(n / 5), 25 * math.sin(n / 5))
            driver.frame()
        for _ in range(30):
            driver.frame()
    driver.zooming = False
    driver.screen.fit()


def measure(name, settings=()):
    driver = Timed.playing(Game.start(load_scenario(name, settings), 1), size=(1920, 1080))
    driver.times, dragged = {}, {}
    while driver.battle.clock.round <= ROUNDS and not driver.session.finished:
        driver.settle()
        if decision := driver.session.decision:
            round_ = driver.battle.clock.round
            for id in decision.models[:2] if round_ else ():
                if dragged.get(round_, 0) < DRAGS // ROUNDS and driver.battle.models[id].on_table:
                    dragged[round_] = dragged.get(round_, 0) + 1
                    drag_about(driver, driver.battle.models[id])
                    zoom_about(driver, driver.battle.models[id])
            driver.key(pygame.K_c)
        elif driver.session.waiting:
            driver.key(pygame.K_p)
    every = [each for times in driver.times.values() for each in times]
    for kind, times in (*sorted(driver.times.items()), ("all", every)):
        cpu, wall = np.transpose(times)
        median, slow = np.percentile(cpu, (50, 99))
        print(
            f"{name:<17} {len(driver.battle.models):>3} models  {kind:<15}{len(times):>6} frames  "
            f"median {median:4.1f} ms  99% {slow:5.1f} ms  worst {max(cpu):4.0f} ms  "
            f"wall: median {np.median(wall):4.1f} ms  99% {np.percentile(wall, 99):5.1f} ms"
        )
    driver.window.close()


if __name__ == "__main__":
    for scenario in sys.argv[1:] or ["tainted-copse"]:
        measure(scenario)
    print(f"The reference loop takes {REFERENCE / pace():.2f} s")
    print(f"Peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
