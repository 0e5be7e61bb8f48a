"""Playing the fights in tests/scenarios, whose README gives their format."""

from pathlib import Path

import yaml

from tests.support.api import body_of, code_of, sheet, without_version

FOLDER = Path(__file__).parents[1] / "scenarios"

_JOBS = {"undo": "/undo", "redo": "/redo", "retcon": "/retcons"}
_CHECKS = {"state", "dice", "result", "refused", "same_as"}


def scenarios():
    files = [file for file in sorted(FOLDER.glob("*.yaml")) if file.name != "cast.yaml"]
    return [scenario for file in files for scenario in yaml.safe_load(file.read_text())]


def play(api, scenario):
    cast = [sheet(id, **(changes or {})) for id, changes in scenario["cast"].items()]
    ruleset, settings = scenario.get("ruleset", "heroic"), scenario.get("settings", {})
    table = api.create(*cast, ruleset=ruleset, name=scenario["name"], **settings)
    seen = {1: table.state()}
    for step in scenario["steps"]:
        _take(table, step, seen)
    assert {version: table.state(at=version) for version in seen} == seen
    assert table.audit()["findings"] == []
    return table


def _take(table, step, seen):
    (action,) = step.keys() - _CHECKS
    body, before = step[action] or {}, seen[max(seen)]
    response = table.post(_JOBS[action], body) if action in _JOBS else table.send(action, **body)
    stored = table.state()
    if "refused" in step:
        assert (code_of(response), stored) == (step["refused"], before), step
        return
    result = body_of(response, 200)["result"] if action in _JOBS else body_of(response, 201)
    state = result["state"]
    assert stored == (before if body.get("preview") else state), step
    seen[stored["version"]] = stored
    events = [event for entry in result["entries"] for event in entry["events"]]
    dice = {event["name"].replace(".", ":"): event for event in events if event["type"] == "dice_rolled"}
    for check, document in {"state": state["combatants"] | state, "dice": dice, "result": result}.items():
        for path, expected in step.get(check, {}).items():
            found = _at(document, path.split("."))
            assert _agrees(found, expected), f"{path} is {found!r} after {step}"
    if "same_as" in step:
        assert without_version(state) == without_version(seen[step["same_as"]]), step


def _at(value, path):
    if not path:
        return value
    members = {str(index): item for index, item in enumerate(value)} if isinstance(value, list) else value
    return _at(members[path[0]], path[1:]) if isinstance(members, dict) and path[0] in members else "absent"


def _agrees(found, expected):
    if not isinstance(expected, dict):
        return found == expected

    def holds(wanted):
        return any(item == wanted or (isinstance(wanted, dict) and item | wanted == item) for item in found)

    return (
        isinstance(found, list)
        and all(map(holds, expected.get("has", [])))
        and not any(map(holds, expected.get("lacks", [])))
    )
