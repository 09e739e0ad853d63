"""Changes that make a drawn scenario a mission, or a stranger one. Many are refused."""

from sim.files.missions import names_for
from sim.files.scenarios import read_scenario
from sim.rules.missions.format import Ending, GoalEntry, Reserves, Seat, SetUp, Tokens
from tests.drawn_values import COUNTS, name_things, vary

ROLES = "attacker", "defender"


def _known(data):
    scenario = read_scenario(data, check=False)
    return {kind: names_for(scenario, kind) for kind in ("place", "role", "who", "sort", "deed")}


def _drawn(rng, kind, entry, share, data):
    return name_things(rng, kind, vary(rng, kind, entry, share), share, _known(data))


def _add_goal(rng, data):
    known = _known(data)
    place = rng.choice(known["place"])
    carried = [tokens["kind"] for tokens in data.get("tokens", ()) if "kind" in tokens]
    verbs = [
        {"hold": place},
        {"reach": place},
        {"leave": place},
        {"slay": rng.choice(known["sort"])},
        {"break": rng.choice(COUNTS)},
        *({"claim": kind} for kind in carried),
        *({"bring": kind, "to": place} for kind in carried),
        *({"deed": deed} for deed in known["deed"][:1]),
    ]
    goal = {"points": rng.randint(1, 3)} | rng.choice(verbs)
    data["goals"] = [*data.get("goals", ()), _drawn(rng, GoalEntry, goal, 0.04, data)]


def _add_tokens(rng, data):
    tokens = {"kind": f"find-{len(data.get('tokens', ()))}", "carried": rng.random() < 0.7}
    data["tokens"] = [*data.get("tokens", ()), _drawn(rng, Tokens, tokens, 0.15, data)]


def _add_reserves(rng, data):
    reserves = {"starts-on": rng.randint(2, 7)}
    data["reserves"] = [*data.get("reserves", ()), _drawn(rng, Reserves, reserves, 0.2, data)]


def _give_roles(rng, data):
    for force, role in zip(data["forces"], ROLES, strict=True):
        force.setdefault("role", role)


def _vary_seat(rng, data):
    side = rng.randrange(2)
    data["forces"][side] = _drawn(rng, Seat, dict(data["forces"][side]), 0.2, data)


def _vary_set_up(rng, data):
    data["set-up"] = _drawn(rng, SetUp, dict(data.get("set-up", {})), 0.4, data)


def _vary_ending(rng, data):
    data["ending"] = _drawn(rng, Ending, dict(data.get("ending", {})), 0.3, data)


def _vary_goal(rng, data):
    if goals := data.get("goals"):
        number = rng.randrange(len(goals))
        goals[number] = _drawn(rng, GoalEntry, dict(goals[number]), 0.06, data)


MISSION_CHANGES = [_add_goal] * 4 + [_vary_goal] * 2
MISSION_CHANGES += [_add_tokens, _add_reserves, _give_roles, _vary_seat, _vary_set_up, _vary_ending]
