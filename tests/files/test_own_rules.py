"""`--rules DIR`, with the worked example taken straight from the docs."""

import re
import shlex

import pytest
from typer.main import get_command

import sim
from sim.cli import app
from sim.engine.game import Game
from sim.engine.queries.display import Standing
from sim.engine.scoring import paid
from sim.files import catalogue, own_rules
from sim.files.scenarios import load_scenario
from tests.tables import ROOT, birnam, birnam_json, piece, study

PAGE = (ROOT / "docs/own-rules.md").read_text(encoding="utf-8")
EXAMPLE = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)[0]
SWITCH = "--set", "rules.hungry-forest={}", "--set", "rules.mordheim.rounds=2"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my-rules").mkdir()
    (tmp_path / "my-rules/hungry_forest.py").write_text(EXAMPLE, encoding="utf-8")
    return tmp_path / "my-rules"


@pytest.fixture
def loaded(folder, monkeypatch):
    monkeypatch.setenv(own_rules.VARIABLE, str(folder))
    return folder


def test_the_example_creeps_towards_its_prey(loaded):
    wood, scout = piece("oaks", "forest", [10, 10, 14, 14]), {"id": "scout", "at": [30, 12]}
    battle = study([wood], "2", [scout], {"hungry-forest": {}})
    assert battle.terrain["oaks"].at == pytest.approx((14, 12))


def test_the_command_in_the_docs(folder, tmp_path):
    words = shlex.split(re.findall(r"```sh\nbirnam (.*?)\n", PAGE)[0])
    words[words.index("my-rules")] = folder
    done = birnam(*words, "--save", tmp_path / "game")
    assert (done.returncode, "Hungry forest hits" in done.stdout) == (0, True)
    assert birnam_json("check", tmp_path / "game", "--rules", folder)["finished"]
    without = birnam("check", tmp_path / "game")
    assert (without.returncode, "--rules" in without.stderr) == (2, True)


def test_every_worker_loads_the_rules(folder):
    words = "playtest", "tainted-copse", "--games", 2, "--jobs", 2, "--rules", folder
    totals = birnam_json(*words, *SWITCH)
    assert totals["errors"] == 0
    assert totals["rules"]["hungry-forest"] > 0


def test_every_command_takes_the_flag():
    group = get_command(app)
    for command in (group, *group.commands.values()):
        assert any("--rules" in parameter.opts for parameter in command.params), command.name


def test_points_from_a_rule_decide_a_game(loaded):
    (loaded / "gift.py").write_text(
        "import sim\n"
        "class Gift(sim.Rule):\n"
        "    id = 'gift'\n"
        "    def install(self, hooks):\n"
        "        hooks.on(sim.RoundEnded, lambda battle, _: sim.award(battle, self, 1, 50))\n"
    )
    outcome = sim.run("tainted-copse", settings=["rules.gift={}", "rules.mordheim.rounds=1"])
    assert (outcome.winner, outcome.reason, outcome.score[1]) == (1, "points", 50)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("import math", "import math(", "line 1: SyntaxError"),
        ("import math", "import maths", "line 1: ModuleNotFoundError"),
        ('"hungry-forest"', '"living-forest"', "another rule has the id"),
        ('"hungry-forest"', '"Hungry Forest"', "lower case"),
        ("def install", "def instal", "does nothing"),
        ('id = "hungry-forest"', "", "holds no rule"),
    ],
)
def test_a_faulty_rule_is_refused(loaded, old, new, words):
    (loaded / "hungry_forest.py").write_text(EXAMPLE.replace(old, new), encoding="utf-8")
    with pytest.raises(sim.BadInput, match=f"my-rules.*{words}"):
        catalogue.rules()


SLIP = """
from sim import *
from sim.engine.battle import Step
from sim.engine.queries.rulings import Rounds
class Slip(Rule):
    id = "slip"
    def install(self, hooks):
        hooks.{call}, self.act)
    def act(self, battle, _):
        {body}
"""


@pytest.mark.parametrize(
    ("call", "body", "words"),
    [
        ("on(TurnEnded", "pass", "act: .*`async def`"),
        ("on(Rounds", "yield 1", "act: Rounds is no moment"),
        ("answer(TurnEnded", "pass", "act: TurnEnded is no query"),
        ("answer(Rounds", "return 1", "act: .*yields its answers"),
        ("answer(Rounds", "yield 'one'", "act: 'one' is no answer to Rounds. Yield int"),
        ("answer(Rounds", "yield 1\nclass Rest(Step): ...", "Rest could not be saved. Put @saved"),
    ],
)
def test_a_slip_that_would_fail_inside_birnam_names_the_file(loaded, call, body, words):
    (loaded / "slip.py").write_text(SLIP.format(call=call, body=body), encoding="utf-8")
    with pytest.raises(sim.BadInput, match=f"slip.py: {words}"):
        sim.run("tainted-copse", settings=["rules.slip={}", "rules.mordheim.rounds=1"])


def test_points_from_a_rule_are_shown_once_there_are_any(loaded):
    battle = Game.start(load_scenario("tainted-copse", ["rules.hungry-forest={}"]), 1).battle
    before = battle.gather(Standing(1))
    assert not any("point" in line for line in before)
    battle.record("score", "", paid(battle, "Gift", 1, 2))
    assert set(battle.gather(Standing(1))) == {*before, "2 points: Gift 2"}


def test_a_fault_in_play_names_its_line(folder):
    (folder / "hungry_forest.py").write_text(EXAMPLE.replace("east, north))", "est, north))"))
    done = birnam("run", "tainted-copse", "--rules", folder, *SWITCH)
    assert done.returncode == 2
    assert re.fullmatch(r"birnam: .*hungry_forest.py: line \d+: NameError.*\n", done.stderr)


def test_every_public_name_for_rules_is_in_the_docs():
    for name in set(sim.__all__) - {"BadInput", "Outcome", "run", "terrain"}:
        assert getattr(sim, name)
        assert re.search(rf"`(await )?{name}\b", PAGE.partition("| From `sim`")[2]), name
