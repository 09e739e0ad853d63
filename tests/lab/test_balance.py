import json
import os
import signal
import subprocess
import sys
import tomllib

import pytest

from sim.files.carrying_over import original, write_changed
from sim.files.scenarios import load_scenario
from sim.lab import running
from sim.lab.accounts import account_of, as_json
from sim.lab.balance import Balance
from sim.lab.dials import read_dial, size_dial
from sim.lab.experiment import SKIRMISH_BUDGET, Terms
from sim.lab.played import fingerprint
from sim.lab.playtest import Playtest
from sim.lab.printout import printout
from sim.lab.report import write_report
from sim.systems.warcry.fighters import MOST_FIGHTERS
from tests.lab import imagined
from tests.lab.duel import duel
from tests.lab.imagined import BALANCE_GAMES, SCENARIO, balanced, game, imagine, rising
from tests.lab.test_playtest import ANNOUNCING
from tests.tables import ROOT, in_process

# One round in which nobody moves, and each post pays its holder on a 4 or more.
LOTTERY = """# Who is luckier?
name = "Lottery"
system = "mordheim"
table = [24, 24]

[rules.mordheim]
rounds = 1

[[tables]]
id = "luck"
when = "end-of-turn"
each = "post"
within = 6
die = "D6"
rows = { "1-2" = { points = 1 }, "3-4" = { points = 3 }, "5-6" = { points = 6 } }

[[markers]]
kind = "post"
at = [12, 2]

[[markers]]
kind = "post"
at = [12, 22]

[[forces]]
head-start = 7  # far too much
zone = [[10, 3], [14, 3], [14, 5], [10, 5]]
roster = { name = "Reds", warriors = [{ name = "Guard", stats = { M = 0 } }] }

[[forces]]
zone = [[10, 19], [14, 19], [14, 21], [10, 21]]
roster = { name = "Blues", warriors = [{ name = "Guard", stats = { M = 0 } }] }
"""


@pytest.fixture
def lottery(tmp_path):
    (tmp_path / "lottery.toml").write_text(LOTTERY, encoding="utf-8")
    return tmp_path / "lottery.toml"


def first_share(path):
    running.play(test := Playtest.load(path, 120, seed=50_000), 1)
    return test.factors(test.batches[0]).force.shares[0].share


def test_it_repairs_a_rigged_scenario_as_other_seeds_judge(lottery, tmp_path):
    fair, page = tmp_path / "fair.toml", tmp_path / "why.html"
    flags = "--vary", "forces.2.head-start=0..20", "-o", fair, "--report", page, "--jobs", 1
    found = json.loads(in_process("balance", lottery, *flags, "--json").stdout)
    assert (found["key"], found["found"], found["file"]) == ("forces.2.head-start", True, str(fair))
    assert found["games"] <= SKIRMISH_BUDGET
    assert 0.35 <= found["by_force"][0]["low"] < found["by_force"][0]["high"] <= 0.65
    assert first_share(lottery) > 0.85
    assert 0.35 < first_share(fair) < 0.65
    assert found["by_mission"]["count"] > 0.7 * found["by_mission"]["of"]
    added = f"head-start = {found['value']}\n"
    assert fair.read_text(encoding="utf-8").replace(f"}}] }}\n{added}", "}] }\n") == LOTTERY
    assert "It is fair with forces.2.head-start" in page.read_text(encoding="utf-8")
    assert "Before and after" in page.read_text(encoding="utf-8")
    (verdict := tmp_path / "found.json").write_text(json.dumps(found))
    flags = "--verdict", verdict, "-o", tmp_path / "sheet.html"
    assert [in_process("sheet", path, *flags).returncode for path in (lottery, fair)] == [2, 0]


def test_it_says_when_no_value_is_fair_and_writes_nothing(lottery, tmp_path):
    fair = tmp_path / "fair.toml"
    flags = "--vary", "forces.1.head-start=12..20", "-o", fair, "--jobs", 1
    done = in_process("balance", lottery, *flags)
    assert (done.returncode, fair.exists()) == (0, False)
    assert "No value from 12 to 20 is fair" in done.stdout
    assert "no scenario was written" in done.stderr


@pytest.mark.parametrize(
    ("curve", "vary"),
    [
        (rising(130, 150), "0..400"),
        (rising(3, -1), "-5..10"),
        (rising(37, 4), "0..1000"),
        (lambda value: 0.25 + 0.5 * rising(12, 2)(value), "0..20"),
        (lambda value: 0.52 - 0.004 * (value - 10) ** 2, "0..20"),
    ],
    ids=["gentle", "falling", "steep", "levelling", "hump"],
)
def test_it_finds_a_fair_value_on_any_shape_of_curve(curve, vary):
    test = balanced(curve, vary, 1)
    assert test.found
    assert abs(curve(test.best) - 0.5) < 0.1
    seeds = [game.fixture.seed for batch in test.batches for game in batch.games]
    assert len(set(seeds)) == len(seeds) <= SKIRMISH_BUDGET
    assert test.confirming not in test.tried.values()


def test_it_spends_its_games_near_the_answer_and_few_on_a_lost_cause():
    test = balanced(rising(50, 5), "0..100", 1)
    near = sum(len(batch.games) for value, batch in test.tried.items() if abs(value - 50) < 10)
    assert near > 0.5 * sum(len(batch.games) for batch in test.tried.values())
    lost = balanced(lambda value: 0.05, "0..100", 1)
    assert (lost.found, lost.played < 250) == (False, True)


def misled(fresh_tenths):
    """0 and 2 seem fair in the search. On fresh seeds the first force wins so many tenths."""
    test = Balance(SCENARIO, BALANCE_GAMES, Terms(), "forces.1.head-start=0..4")
    while fixtures := test.due():
        for fixture in fixtures:
            batch = test.batches[fixture.variant]
            value = int(batch.scenario.forces[0].head_start)
            tenths = [5, 3, 5, 8, 9][value]
            if batch is test.confirming:
                tenths = fresh_tenths(value, len(batch.games))
            test.add(game(fixture, int(len(batch.games) * 3 % 10 >= tenths)))
    return test


def test_a_value_that_fresh_seeds_bear_out_needs_no_second_try():
    test = misled(lambda value, number: 5)
    assert (test.given_up, test.best, test.found) == ({}, 0, True)
    assert test.played <= SKIRMISH_BUDGET


@pytest.mark.parametrize("lucky_games", [0, 70])
def test_a_value_that_fresh_seeds_do_not_bear_out_is_given_up_for_another(lucky_games):
    test = misled(lambda value, number: 5 if value == 2 or number < lucky_games else 1)
    assert (list(test.given_up), test.best, test.found) == ([0], 2, True)
    assert test.played <= BALANCE_GAMES
    assert "0, chosen first" in "\n".join(printout(test))
    told = as_json(test)
    assert told["before"]["high"] < 0.35
    assert "may have been fair already" not in told["text"]


def test_a_near_miss_gets_more_games_and_its_bad_ones_still_count():
    test = Balance(SCENARIO, BALANCE_GAMES, Terms(), "forces.1.head-start=0..1")

    def chance(fixture):
        batch = test.batches[fixture.variant]
        unlucky = batch is test.confirming and len(batch.games) < 100
        tenths = 10 if batch.scenario.forces[0].head_start else 1 if unlucky else 5
        return len(batch.games) * 3 % 10 < tenths

    imagine(test, chance)
    share = test.share(test.confirming)
    assert (test.given_up, test.best, test.found) == ({}, 0, True)
    assert share.of > BALANCE_GAMES / 2
    assert share.count == pytest.approx(10 + (share.of - 100) / 2, abs=2)


def test_two_unfair_values_do_not_show_that_none_is_fair():
    test = misled(lambda value, number: 1 if value == 0 else 7)
    assert (list(test.given_up), test.best, test.found) == ([0], 2, False)
    text = as_json(test)["text"]
    assert text.startswith("No value from 0 to 4 was shown to be fair. The search chose")
    assert "By all the games, 1 looks fairer." in text


def test_a_near_miss_at_the_end_of_the_range_suggests_a_wider_one():
    test = Balance(SCENARIO, BALANCE_GAMES, Terms(), "forces.1.head-start=0..4")

    def chance(fixture):
        batch = test.batches[fixture.variant]
        fiftieths = [2, 5, 9, 13, 19][int(batch.scenario.forces[0].head_start)]
        return len(batch.games) * 19 % 50 < fiftieths

    told = as_json(imagine(test, chance))
    assert (told["value"], told["found"]) == (4, False)
    assert "a wider range" in told["text"]


def test_a_leap_over_fairness_is_not_fair():
    assert not balanced(lambda value: 0.8 if value > 6 else 0.2, "0..20", 1).found


def test_a_value_at_which_nobody_wins_is_not_fair():
    test = balanced(rising(15, 2), "0..20", 1, draws=lambda value: value < 6)
    assert (test.found, test.best) == (True, 15)


def test_a_fair_scenario_is_mostly_left_alone_and_a_needless_change_is_doubted():
    texts = [as_json(balanced(lambda value: 0.5, "-10..10", seed))["text"] for seed in range(6)]
    changed = [text for text in texts if not text.startswith("It is fair as written")]
    assert len(changed) < 3
    assert sum("may have been fair already" not in text for text in changed) <= 1


@pytest.mark.parametrize("weaker", [0, 1])
def test_with_no_key_it_varies_the_size_of_the_weaker_force(weaker):
    test = Balance(SCENARIO, BALANCE_GAMES, Terms())

    def chance(fixture):
        size = len(test.batches[fixture.variant].scenario.forces[weaker].models)
        return abs(weaker - rising(5, 1)(size))

    found = as_json(imagine(test, chance))
    assert (found["key"], found["value"], found["found"]) == (f"forces.{weaker + 1}.size", 5, True)


def test_a_size_stops_at_the_limit_of_its_game():
    dial = size_dial(load_scenario("sundered-scales", ["forces.1.size=40"]), 0)
    assert (dial.low, dial.present, dial.high) == (30, 40, MOST_FIGHTERS)


@pytest.mark.parametrize("games", [1, 5, 60])
def test_it_can_report_at_any_moment_and_keeps_within_its_games(games, tmp_path):
    test = Balance(SCENARIO, games, Terms(swap=True))
    while fixtures := test.due():
        assert not as_json(test)["found"]
        assert "Stopped after" in "\n".join(printout(test))
        for fixture in fixtures:
            test.add(game(fixture, fixture.seed % 2))
    write_report(tmp_path / "report.html", test)
    assert json.loads(json.dumps(as_json(test), allow_nan=False))["games"] <= games


def test_any_number_of_jobs_makes_the_same_search(lottery):
    scenario = load_scenario(lottery)
    one, two = (Balance(scenario, 100, Terms(), "forces.2.head-start=0..20") for _ in range(2))
    running.play(one, 1)
    running.play(two, 2)
    assert as_json(one) == as_json(two)


@pytest.mark.skipif(os.name == "nt", reason="it signals a process group, as a terminal does")
@pytest.mark.parametrize("words", ["balance", "playtest --plans"])
def test_ctrl_c_reports_what_there_is(words, tmp_path):
    command = [sys.executable, "-c", ANNOUNCING, *words.split(), duel(tmp_path), "--json"]
    process = subprocess.Popen(
        [*command, "--jobs", "1"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        cwd=ROOT,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert process.stderr.readline() == "played\n"
    process.send_signal(signal.SIGINT)
    totals = json.loads(process.communicate(timeout=120)[0])
    assert (process.returncode, totals["finished"]) == (130, False)
    assert 0 < totals["games"] < SKIRMISH_BUDGET


@pytest.mark.parametrize(
    ("vary", "said"),
    [
        ("", "KEY=LOW..HIGH"),
        ("rules.mordheim.rounds", "KEY=LOW..HIGH"),
        ("rules.mordheim.rounds=2,3,4", "KEY=LOW..HIGH"),
        ("rules.mordheim.rounds=6..2", "lower number first"),
        ("rules.mordheim.rounds=2..2", "empty"),
        ("rules.mordheim.rounds=2..many", "'many' is not a number"),
        ("rules.mordheim.rounds=1..inf", "out of range"),
        ("rules.mordheim.rounds=nan..3", "out of range"),
        ("rules.mordheim.rounds=0..5", "too low"),
        ("rules.mordheim.rounds=1.5..5", "not a whole number"),
        ("rules.mordheim.round=1..5", "Did you mean"),
        ("forces.1.first=0..1", "a switch"),
        ("swap=0..1", "a switch"),
        ("name=1..2", "not text"),
    ],
)
def test_a_bad_range_is_refused_before_any_game(vary, said, tmp_path, monkeypatch):
    monkeypatch.setattr(running, "play", None)
    done = in_process("balance", duel(tmp_path), "--vary", vary)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr


def test_a_key_steps_in_whole_numbers_only_if_it_must():
    scenario = load_scenario("cursed-relics")
    aura = read_dial(scenario, ' rules.cursed-relics.aura = 2" .. 6" ')
    assert (aura.values[:3], aura.present) == ([2, 2.1, 2.2], 3)
    assert read_dial(scenario, "rules.cursed-relics.relics=2..4").values == [2, 3, 4]


def test_the_file_keeps_its_comments_and_names_what_has_not_changed(tmp_path):
    changed = load_scenario("sundered-scales", ["forces.2.roster.fighters.1.wounds=30"])
    write_changed(path := tmp_path / "new.toml", changed, before := original("sundered-scales"))
    text = path.read_text(encoding="utf-8")
    assert all(line in text for line in before.now.text.splitlines() if "#" in line)
    data = tomllib.loads(text)
    assert (data["forces"][0], data["terrain"]) == (
        before.data["forces"][0],
        before.data["terrain"],
    )
    assert load_scenario(path).forces == changed.forces
    assert fingerprint(load_scenario(path)) == fingerprint(changed)


def test_even_forces_are_not_called_fair_while_the_first_turn_decides():
    test = Balance(imagined.SCENARIO, BALANCE_GAMES, Terms(), "forces.1.head-start=0..10")
    while fixtures := test.due():
        for fixture in fixtures:
            first = fixture.seed % 2
            test.add(imagined.game(fixture, first, first))
    answer = account_of(test).answer
    assert test.found
    assert answer.word == "unfair"
    assert "The forces are even" in answer.text
    assert "going first takes 100%" in answer.text
