"""Frame times at 1080p in the jungle, with the armies swollen to 200 models.

python -m benchmarks.crowded_frames
"""

from itertools import cycle, islice

from benchmarks.frames import measure
from sim.files.scenarios import load_scenario

MODELS = 200
LARGE = 10
"""Units of at least so many share the newcomers."""


def swollen(name):
    scenario = load_scenario(name)
    counts = {
        f"forces.{side}.roster.units.{number}.count": unit["count"]
        for side, force in enumerate(scenario.source["forces"], 1)
        for number, unit in enumerate(force["roster"]["units"], 1)
        if unit.get("count", 1) >= LARGE
    }
    for key in islice(cycle(counts), MODELS - sum(len(force.models) for force in scenario.forces)):
        counts[key] += 1
    return [f"{key}={count}" for key, count in counts.items()]


if __name__ == "__main__":
    measure("lustrian-jungle", swollen("lustrian-jungle"))
