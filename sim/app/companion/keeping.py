"""Where each scenario's companion table is kept."""

import json
from hashlib import sha256
from pathlib import Path

from sim.engine.rule import Scenario
from sim.files import catalogue
from sim.files.disk import read_toml
from sim.files.saves import SUFFIX
from sim.files.writing import file_stem, user_folder
from sim.home import SCENARIOS


def save_path(scenario: Scenario, file: Path | None = None) -> Path:
    """A user's `file` has a table of its own, whatever it is called, and a new one once edited."""
    stem = f"companion-{file_stem(scenario.name, 'table')}"
    if file and not catalogue.is_bundled(file):
        facts = [str(file.resolve()), read_toml(file) if file.is_file() else scenario.source]
        text = json.dumps(facts, sort_keys=True, default=str)
        stem += f"-{sha256(text.encode()).hexdigest()[:8]}"
    return user_folder() / f"{stem}{SUFFIX}"


def older_save_path(scenario: Scenario) -> Path | None:
    """The first release went by the name alone. A bundled name's table stays with the bundled."""
    bundled = [read_toml(path)["name"] for path in catalogue.bundled(SCENARIOS).values()]
    if file_stem(scenario.name, "table") in (file_stem(name, "table") for name in bundled):
        return None
    return save_path(scenario)
