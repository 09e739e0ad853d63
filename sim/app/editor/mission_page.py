"""The editor's Mission page: goals, roles, tokens, reserves and the ending, each in words."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from sim.app.editor.dialogs import Picker
from sim.app.editor.forms import Forms, buttons
from sim.app.editor.pages import note
from sim.app.editor.slots import slots, spoken
from sim.app.ui import Action, Column
from sim.files.drafts import entries
from sim.files.missions import in_words
from sim.files.rewriting import Place
from sim.files.scenario_format import (
    Ending,
    ForceEntry,
    GoalEntry,
    Reserves,
    Seat,
    SetUp,
    Tokens,
)

_VERBS = {
    "hold": "Hold a place",
    "reach": "Reach a place",
    "leave": "Leave the table",
    "bring": "Carry a marker",
    "claim": "Claim a marker",
    "slay": "Slay",
    "break": "Break the army",
    "deed": "Do a deed",
    "": "Last to the end",
}
_PAYS = {"points": 1}
_WITHOUT_ASKING: dict[str, dict[str, Any]] = {
    "break": {"break": "25%", "wins": True},
    "": {"when": "end-of-game", "wins": True},
}


def draw_mission(column: Column, forms: Forms, draw_zone: Action) -> None:
    survey = forms.bench.survey
    if survey.system.roster is None:
        return note(column, "A study has no mission. Choose a game on the Scenario page.")
    words = in_words(survey.scenario) if survey.scenario else {}
    _draw_goals(column, forms, words)
    buttons(column, [("Add a goal", partial(_add_goal, forms)), ("Draw a zone", draw_zone)])
    column.heading("Roles and deployment")
    _say(column, words.get("mission.set-up"))
    for side in range(len(entries(survey.data, "forces")[:2])):
        place: Place = "forces", side
        role = forms.bench.get((*place, "role"))
        title = spoken(role) if role else ("First force", "Second force")[side]
        if inner := forms.fold(column, place, title):
            forms.sparse(inner, place, ForceEntry, "Add a term", (*slots(Seat), "first"))
            forms.close(column, inner)
    _draw_section(column, forms, ("set-up",), SetUp, "Who does what first")
    _draw_list(column, forms, "tokens", Tokens, words.get("mission.tokens"), {"kind": "token"})
    starter = {"starts-on": 4, "from-round": 2}
    _draw_list(column, forms, "reserves", Reserves, words.get("mission.reserves"), starter)
    column.heading("Ending")
    _say(column, words.get("mission.ending"))
    return _draw_section(column, forms, ("ending",), Ending, "How the game ends")


def _say(column: Column, sentence: str | None) -> None:
    if sentence:
        note(column, sentence)


def _draw_goals(column: Column, forms: Forms, words: Mapping[str, str]) -> None:
    goals = entries(forms.bench.survey.data, "goals")
    column.heading("Goals")
    if not goals:
        note(column, "With no goal, the game is won in its usual way.")
    for n in range(len(goals)):
        get = partial(_get, forms, ("goals", n))
        title = get("name") or next(_VERBS[verb] for verb in _VERBS if not verb or get(verb))
        aside = spoken(get("for") or "both sides")
        _draw_section(column, forms, ("goals", n), GoalEntry, str(title), aside)
        _say(column, words.get(f"goal.{n + 1}"))


def _get(forms: Forms, place: Place, key: str) -> Any:
    return forms.bench.get((*place, key))


def _draw_section(
    column: Column, forms: Forms, place: Place, kind: type, title: str, aside: str = ""
) -> None:
    remove = partial(forms.bench.put, place, None) if forms.bench.get(place) is not None else None
    if inner := forms.fold(column, place, title, aside, remove):
        forms.sparse(inner, place, kind, "Add a term")
        forms.close(column, inner)


def _draw_list(
    column: Column, forms: Forms, key: str, kind: type, sentence: str | None, new: dict[str, Any]
) -> None:
    column.heading(spoken(key))
    _say(column, sentence)
    for n in range(len(entries(forms.bench.survey.data, key))):
        get = partial(_get, forms, (key, n))
        _draw_section(column, forms, (key, n), kind, spoken(get("kind") or get("for") or key))
    buttons(column, [(f"Add {key}", partial(_append, forms, key, new))])


def _append(forms: Forms, key: str, entry: dict[str, Any]) -> None:
    number = len(entries(forms.bench.survey.data, key))
    forms.opened -= {(key, n) for n in range(number)}
    forms.opened.add((key, number))
    forms.bench.put((key, number), entry)


def _add_goal(forms: Forms) -> None:
    def begin(verb: str) -> None:
        def add(name: str) -> None:
            near = {"within": 3} if verb == "hold" else {}
            _append(forms, "goals", {verb: name} | near | _PAYS)

        if verb in _WITHOUT_ASKING:
            _append(forms, "goals", _WITHOUT_ASKING[verb])
        else:
            forms.name_one(slots(GoalEntry)[verb], add)

    about = {verb: slots(GoalEntry)[verb].about if verb else "It is always met" for verb in _VERBS}
    forms.window.tell(Picker(forms.window, "Add a goal", _VERBS, begin, about=about))
