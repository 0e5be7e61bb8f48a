"""The schemas of the document, from msgspec's, with the unions that the rulesets make up."""

import re
from collections.abc import Sequence
from typing import Any, get_args

import msgspec

from retcon.rules.registry import RULESETS

Schema = dict[str, Any]

_REF = "#/components/schemas/"

# In a player's view an event may lose any field, and these may be null for "someone".
_PARTIES = ("combatant", "attacker", "target")


def components(shapes: Sequence[Any]) -> tuple[list[Schema], dict[str, Schema]]:
    """The schema of each shape, and the named schemas that they refer to."""
    commands = list(dict.fromkeys(each for rules in RULESETS.values() for each in get_args(rules.command_type)))
    events = list(dict.fromkeys(each for rules in RULESETS.values() for each in get_args(rules.event_type)))
    sheets = [rules.sheet for rules in RULESETS.values()]
    schemas, named = msgspec.json.schema_components(
        [*commands, *events, *sheets, *shapes], ref_template=_REF + "{name}"
    )
    rest = iter(schemas)
    of_commands, of_events, of_sheets = ([next(rest) for _ in group] for group in (commands, events, sheets))
    named["Command"] = {
        "description": "Where a type has two forms, use the encounter's ruleset's.",
        "anyOf": of_commands,
    }
    named["Event"] = {"description": "A player is not shown every field. More types may come.", "anyOf": of_events}
    for reference in of_sheets:
        name = _name(reference)
        named[f"Seen{name}"] = {**named[name], "title": f"Seen{name}", "required": ["id"]}
    named["SeenSheet"] = {"anyOf": [{"$ref": f"{_REF}Seen{_name(each)}"} for each in of_sheets]}
    named["SeenCommand"] = {
        "description": "The command as it was sent, or what a mark on the log was asked with. A player sees a part.",
        "type": "object",
        "properties": {"type": {"type": "string"}},
        "required": ["type"],
        "additionalProperties": True,
    }
    for reference in of_events:
        _as_seen(named[_name(reference)])
    return _tidied(list(rest)), dict(sorted(_tidied(named, keys_too=True).items()))


def _as_seen(event: Schema) -> None:
    event["required"] = ["type"]
    properties = event["properties"]
    for name in _PARTIES:
        if properties.get(name) == {"type": "string"}:
            properties[name] = {"type": ["string", "null"]}
    if "sheet" in properties:
        properties["sheet"] = {"$ref": f"{_REF}Seen{_name(properties['sheet'])}"}
    if "$ref" in properties.get("prompt", {}):
        properties["prompt"] = {"$ref": f"{_REF}Awaiting"}


def _name(reference: Schema) -> str:
    return str(reference["$ref"]).removeprefix(_REF)


def _plain(name: str) -> str:
    """`Job_Verdict_`, as msgspec names a generic, becomes `JobVerdict`."""
    return re.sub(r"[^A-Za-z0-9]", "", name)


def _tidied(value: Any, keys_too: bool = False) -> Any:
    if isinstance(value, dict):
        return {
            _plain(key) if keys_too else key: _tidied(item) for key, item in value.items() if item is not msgspec.UNSET
        }
    if isinstance(value, list | tuple):
        return [_tidied(item) for item in value]
    return _REF + _plain(value.removeprefix(_REF)) if isinstance(value, str) and value.startswith(_REF) else value
