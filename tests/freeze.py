"""Make today's interface and formats promises: `python -m tests.freeze`, at each release.

It adds to `frozen/promises.json`, and samples each game and mission that today's formats lack.
It never changes a sample, and refuses to drop a promise.
"""

import gzip
import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import tomlkit

from sim.engine.game import Game
from sim.files import catalogue, rosters, saves
from sim.files.disk import read_toml
from sim.files.drafts import Draft, changed, entries
from sim.files.scenarios import load_scenario
from sim.files.templates import from_position
from sim.home import FEATURES, MISSIONS, ROSTERS, SCENARIOS
from sim.players.computer import play_out, take_decision
from tests.promises import FILE, broken, promises

SAMPLES = FILE.parent / f"files-{rosters.FORMAT}-saves-{saves.FORMAT}"
GAMES = "tainted-copse", "cursed-relics", "sundered-scales", "special-feature", "lustrian-jungle"
SCENARIO_FILES = {name: SCENARIOS / f"{name}.toml" for name in GAMES} | catalogue.bundled(MISSIONS)
SEED, PLAYERS = 1, ("human", "quick")

_OMENS = {"1-3": {}, "4,5": {"modifier": -1, "to": "attacks"}, "6+": {"message": "A crow calls"}}
_EXTRAS = {
    "tables": {"id": "omens", "when": "start-of-round", "die": "D6", "rows": _OMENS},
    "markers": {"id": "cairn", "kind": "cairn", "at": ["25mm", '2"'], "base": "20x20mm"},
}
"""One more entry for these lists, in spellings that no bundled file has."""

_REGIMENT_ROWS = {
    "equipment": [{"name": "bog lance", "like": "lance", "poisoned": True}],
    "special": [{"name": "mist cloak", "ward": 6, "when": ["mundane hit"]}],
}
_OWN_ROWS = {
    "mordheim": {
        "equipment": [{"name": "amulet", "gives": {"ward": 5, "when": ["in shooting"]}}],
        "special": [{"name": "slayer", "to-wound": 1, "against": ["large"]}],
        "spells": [{"name": "spark", "difficulty": 8, "range": 18, "hits": "D3", "strength": 4}],
    },
    "trench-crusade": {
        "equipment": [{"name": "sawn-off", "like": "shotgun", "range": 6}],
        "abilities": ["regenerate 2"],
    },
    "warcry": {
        "abilities": [
            {"name": "Thrown bolas", "like": "Thrown damage", "within": 8},
            {"name": "Iron hide", "cost": "reaction", "weapons": "melee", "toughness": 1},
        ]
    },
    "old-world": _REGIMENT_ROWS,
    "fantasy-8th": _REGIMENT_ROWS,
}
"""What a player has written for the first entry of the first force."""


def write_promises():
    with TemporaryDirectory() as folder:
        now = promises(Path(folder))
    released = json.loads(FILE.read_bytes())
    if lost := list(broken(released, now)):
        sys.exit("\n".join(lost))
    # A migrated type or field is no longer in the code, but is still promised.
    for name, was in released.items():
        thing = now.setdefault(name, was)
        thing["has"] += [fact for fact in was["has"] if fact not in thing["has"]]
    now = dict(sorted(now.items()))
    lines = (f"{json.dumps(name)}: {json.dumps(thing)}" for name, thing in now.items())
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="")


def write_sample(name, folder):
    folder.mkdir(parents=True)
    draft = Draft.open(shutil.copyfile(SCENARIO_FILES[name], folder / "scenario.toml"))
    data = draft.data | {key: [*entries(draft.data, key), it] for key, it in _EXTRAS.items()}
    for key, part, home in (("forces", "roster", ROSTERS), ("terrain", "feature", FEATURES)):
        for n, entry in enumerate(entries(data, key)):
            if part in entry:
                copy = f"{part}-{entry[part]}.toml"
                shutil.copyfile(home / f"{entry[part]}.toml", folder / copy)
                data = changed(data, (key, n, part), copy)
    draft.become(data)
    draft.save(draft.path)
    _add_own_rows(folder / data["forces"][0]["roster"], data["system"])

    game = _in_the_thick(load_scenario(draft.path))
    saves.write_save(save := folder / "save", game, PLAYERS)
    (folder / "save.gz").write_bytes(gzip.compress(save.read_bytes(), mtime=0))
    save.unlink()
    position = from_position(game)
    position.become(position.whole())
    position.save(folder / "position.toml")
    position.discard()
    assert "memory" in read_toml(folder / "position.toml")["start"]


def _add_own_rows(path, system):
    roster = tomlkit.parse(path.read_text(encoding="utf-8"))
    first = next(it[0] for it in roster.values() if isinstance(it, tomlkit.items.AoT))
    for key, rows in _OWN_ROWS[system].items():
        first.setdefault(key, tomlkit.array()).extend(rows)
    first["reminders"] = ["May re-roll one die a game"]
    path.write_text(tomlkit.dumps(roster), encoding="utf-8", newline="")


def _in_the_thick(scenario):
    """Three fifths of the way through, and in the middle of an action if one comes soon."""
    length = len(play_out(Game.start(scenario, SEED)).battle.events)
    game = Game.start(scenario, SEED)
    game.advance()
    while len(game.battle.events) < length * (0.6 if game.bookmarks[-1].replies else 0.7):
        take_decision(game, "quick", stop=game.pending.side == 0)
        game.advance()
    assert game.pending
    return game


if __name__ == "__main__":
    FILE.parent.mkdir(exist_ok=True)
    write_promises()
    for name in SCENARIO_FILES:
        if not (SAMPLES / name).exists():
            write_sample(name, SAMPLES / name)
