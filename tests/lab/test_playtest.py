import codecs
import csv
import json
import os
import shlex
import signal
import subprocess
import sys
from contextlib import nullcontext

import pytest
from joblib.externals.loky import get_reusable_executor

import sim
from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.files.scenarios import load_scenario, read_scenario
from sim.files.templates import from_position
from sim.lab import played, running
from sim.lab.accounts import account_of, as_json
from sim.lab.played import Fixture, packed, play_one
from sim.lab.playtest import Playtest
from sim.lab.printout import printout
from sim.lab.report import write_report
from sim.lab.running import play
from sim.lab.spreadsheet import write_spreadsheet
from sim.lab.verdict import word_for
from sim.players.computer import take_decision
from tests.lab.duel import duel
from tests.tables import ROOT, birnam, birnam_json


def finished(path, games, jobs=1, **more):
    test = Playtest.load(path, games, **more)
    play(test, jobs)
    return test


def assert_adds_up(totals):
    assert sum(totals["wins"]) + totals["draws"] + totals["errors"] == totals["games"]
    assert sum(totals["reasons"].values()) + totals["errors"] == totals["games"]


def test_a_rigged_scenario_is_called_unfair(tmp_path):
    totals = as_json(finished(duel(tmp_path, rigged=True), 20, swap=True))
    assert totals["fairness"] == "unfair"
    assert totals["verdict"].startswith("Unfair: Reds take")
    assert "quick computer players" in totals["verdict"]
    assert_adds_up(totals)


def test_a_mirrored_scenario_favours_no_force_and_no_seat(tmp_path):
    test = finished(duel(tmp_path), 60, swap=True)
    totals, batch = as_json(test), test.batches[0]
    found = account_of(test).details[0]  # The first turn does count, with so few models.
    assert {word_for(found.force), word_for(found.seat)} <= {"fair", "unclear"}
    assert_adds_up(totals)
    for split in ("by_edge", "by_turn"):
        assert sum(share["count"] for share in totals[split].values()) == sum(totals["wins"])
    assert sum(totals["lengths"].values()) == 60
    assert all(game.south == game.fixture.swap for game in batch.games)
    assert {game.first for game in batch.games} == {0, 1}
    for side in (0, 1):
        assert batch.fell[side].sum() == sum(game.losses[side] for game in batch.games) > 0


def test_models_walk_from_their_own_edge(tmp_path):
    south, north = finished(duel(tmp_path), 3).batches[0].walked
    rows = range(24)
    assert south.sum(axis=1) @ rows / south.sum() < north.sum(axis=1) @ rows / north.sum()


@pytest.mark.parametrize(
    "name",
    ["tainted-copse", "cursed-relics", "sundered-scales", "special-feature", "lustrian-jungle"],
)
def test_every_bundled_game_has_edges_a_first_turn_and_points_that_add_up(name):
    game = play_one(packed(load_scenario(name)), Fixture(1), ("quick", "quick"))
    assert not game.error
    assert {game.south, game.first} <= {0, 1}
    assert tuple(sum(points.values()) for points in game.points) == game.outcome.score
    assert not {"Score", "Other"} & {*game.points[0], *game.points[1]}
    assert game.walked[0].any() and game.walked[1].any()


def test_each_row_and_each_named_game_can_be_played_again(tmp_path):
    path, key = duel(tmp_path), "rules.mordheim.rout-at"
    test = finished(path, 3, swap=True, vary=[f"{key} = 0.25, 1"], seed=7)
    write_spreadsheet(tmp_path / "games.csv", test)
    rows = list(csv.DictReader((tmp_path / "games.csv").read_text().splitlines()))
    assert [(row[key], row["seed"], row["swap"]) for row in rows] == [
        (value, seed, swap) for value in ("0.25", "1") for seed in "78" for swap in "01"
    ]
    for row in rows:
        settings = [f"{key}={row[key]}"]
        again = sim.run(path, seed=int(row["seed"]), swap=row["swap"] == "1", settings=settings)
        assert [row["winner"], row["reason"], row["rounds"]] == [
            "" if again.winner is None else str(again.winner),
            again.reason,
            str(again.rounds),
        ]
    totals = as_json(test)
    for each in (totals, *totals["variants"]):
        assert_adds_up(each)
    assert totals["variants"][1]["shift"]["seeds"] == 2
    named = account_of(test).details[1].notable[0]
    words = shlex.split(test.command(named.fixture), posix=os.name != "nt")
    assert birnam_json("run", *words[2:])["text"] in named.story


def test_values_split_only_outside_brackets(tmp_path):
    vary = ["table=[24,24],[30, 24]", 'rules.mordheim.intercept=1",2"']
    assert [
        list(b.varied.values()) for b in Playtest.load(duel(tmp_path), 1, vary=vary).batches
    ] == [[table, reach] for table in ("[24,24]", "[30, 24]") for reach in ('1"', '2"')]


def test_names_stay_text_and_the_report_needs_no_other_file(tmp_path):
    test = finished(duel(tmp_path, ("<b>$x^", "=1+1")), 8)
    write_report(tmp_path / "report.html", test)
    write_spreadsheet(tmp_path / "games.csv", test)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<b>" not in page
    assert "&lt;b&gt;$x^" in page
    assert page.count(" src=") == page.count(' src="data:image/png') == 6
    rows = csv.DictReader((tmp_path / "games.csv").read_text().splitlines())
    assert {row["winner_name"] for row in rows} == {"<b>$x^", "'=1+1"}


def test_a_game_that_crashes_is_counted_and_the_rest_go_on(tmp_path, monkeypatch):
    def run_game(scenario, seed, players, real=played.run_game):
        return real(scenario, seed, players) if seed != 2 else 1 / 0

    monkeypatch.setattr(played, "run_game", run_game)
    test = finished(duel(tmp_path), 4)
    totals = as_json(test)
    assert (totals["games"], totals["errors"], totals["failures"][0]["seed"]) == (4, 1, 2)
    assert_adds_up(totals)
    assert any("Seed 2: ZeroDivisionError" in line for line in printout(test))
    alone = finished(duel(tmp_path), 1, seed=2)
    write_report(tmp_path / "report.html", alone)
    assert "No verdict" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_game_that_kills_its_worker_is_counted_too(tmp_path, monkeypatch):
    def deadly(scenario, fixture, players):
        return os._exit(1) if fixture.seed == 2 else play_one(scenario, fixture, players)

    monkeypatch.setattr(running, "play_one", deadly)
    totals = as_json(finished(duel(tmp_path), 4, jobs=2))
    assert (totals["games"], [failure["seed"] for failure in totals["failures"]]) == (4, [2])


def test_any_number_of_jobs_gives_the_same_findings(tmp_path):
    one, two = (finished(duel(tmp_path), 10, jobs, swap=True) for jobs in (1, 2))
    assert as_json(one) == as_json(two)
    assert (one.batches[0].walked == two.batches[0].walked).all()


ANNOUNCING = """
import sys
from sim.cli import main
from sim.lab.experiment import Experiment
add = Experiment.add
Experiment.add = lambda *both: (add(*both), print("played", file=sys.stderr, flush=True))
main()
"""


@pytest.mark.skipif(os.name == "nt", reason="it signals a process group, as a terminal does")
def test_ctrl_c_reports_the_games_so_far(tmp_path):
    command = [sys.executable, "-c", ANNOUNCING, "playtest", duel(tmp_path), "--games", "90000"]
    process = subprocess.Popen(
        [*command, "--jobs", "2", "--json", "--csv", tmp_path / "games.csv"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        cwd=ROOT,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert process.stderr.readline() == "played\n"
    os.killpg(process.pid, signal.SIGINT)
    out, err = process.communicate(timeout=120)
    totals = json.loads(out)
    assert (process.returncode, totals["errors"]) == (130, 0)
    assert 0 < totals["games"] == len((tmp_path / "games.csv").read_text().splitlines()) - 1
    assert (
        err.replace("played\n", "") == f"birnam: stopped after {totals['games']} of 90000 games.\n"
    )
    assert_adds_up(totals)


def test_workers_ignore_ctrl_c_where_they_do_not_inherit_that(monkeypatch):
    get_reusable_executor().shutdown()
    monkeypatch.setattr(running, "_deaf_to_ctrl_c", nullcontext)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        handlers = set(running.in_order(signal.getsignal, [[signal.SIGINT]] * 4, 2))
    finally:
        signal.signal(signal.SIGINT, before)
    assert handlers == {signal.SIG_IGN}


def test_a_spreadsheet_and_a_released_script_both_read_accents(tmp_path):
    write_spreadsheet(path := tmp_path / "games.csv", finished(duel(tmp_path), 2))
    assert path.read_bytes().startswith(b"seed,swap,winner,")
    write_spreadsheet(path, finished(duel(tmp_path, ("Zoë", "Зоя"), rigged=True), 2))
    assert path.read_bytes().startswith(codecs.BOM_UTF8 + b"seed,swap,winner,")
    for encoding in ("utf-8", "utf-8-sig"):
        rows = list(csv.DictReader(path.read_text(encoding=encoding).splitlines()))
        assert [row["seed"] for row in rows] == ["1", "2"]
        assert {row["winner_name"] for row in rows} <= {"Zoë", "Зоя"}


@pytest.mark.parametrize(
    ("vary", "said"),
    [
        ("rules.mordheim.rounds", "KEY=VALUE,VALUE"),
        ("rules.mordheim.rounds=2,,3", "KEY=VALUE,VALUE"),
        ("rules.mordheim.rounds=2,2", "twice"),
        ("rules.mordheim.rounds=2,many", "'many' is not"),
        ("rules.mordheim.round=2,3", "Did you mean"),
        ("rules.mordheim.rounds=" + ",".join(map(str, range(1, 30))), "limit is 24"),
    ],
)
def test_a_bad_variant_is_refused_on_loading(tmp_path, vary, said):
    with pytest.raises(BadInput, match=said):
        Playtest.load(duel(tmp_path), 10, vary=[vary])


@pytest.mark.parametrize(
    ("flags", "said"),
    [("-o report.pdf", ".html"), ("--csv no/such/games.csv", "no folder"), ("--csv FILE", "uses")],
)
def test_a_bad_output_is_refused_before_any_game(tmp_path, flags, said):
    path = duel(tmp_path)
    done = birnam(
        "playtest", path, "--games", 90000, *(path if w == "FILE" else w for w in flags.split())
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr


@pytest.mark.parametrize(
    ("name", "first_go", "seeds"),
    [
        ("tainted-copse", "move", 2),
        ("cursed-relics", "activate", 2),
        ("sundered-scales", "activate", 6),  # Its first fighter often waits, and does not move.
        ("special-feature", "manoeuvre", 2),
        ("lustrian-jungle", "manoeuvre", 2),
    ],
)
def test_the_side_that_went_first_is_the_one_that_had_the_first_go(name, first_go, seeds):
    scenario = load_scenario(name)
    for seed in range(seeds):
        game = Game.start(scenario, seed)
        game.advance()
        while game.pending.key != first_go:
            take_decision(game, "quick")
            game.advance()
        played = play_one(packed(scenario), Fixture(seed), ("quick", "quick"))
        assert played.first == game.pending.side


def test_from_a_later_position_it_is_the_side_that_began_that_round():
    game = Game.start(load_scenario("tainted-copse"), 1)
    game.advance()
    while game.battle.clock.round < 2:
        take_decision(game, "quick")
        game.advance()
    position = read_scenario(from_position(game).whole())
    played = play_one(packed(position), Fixture(1), ("quick", "quick"))
    assert played.first == game.battle.clock.first
