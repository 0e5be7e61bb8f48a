"""The unions: commands, events, sheets, entries and jobs. The rulesets' forms of one type are merged."""

from collections.abc import Mapping

from . import examples
from .events import ALWAYS_SHOWN, EVENTS, PARTIES
from .glossary import ATTACK_FIELDS, SCHEMAS
from .json_schema import Schema, either, mapped, name_in, nullable, ref, tagged_union

Named = Mapping[str, Schema]
Forms = dict[str, list[str]]  # The names of each ruleset's schemas.

_JOB_KINDS = {
    "RewindJob": ["undo", "redo"],
    "RetconJob": ["retcon"],
    "AuditJob": ["audit"],
    "CopyJob": ["fork", "import"],
}
_MARKS = ("create_encounter", "undo", "redo", "retcon", "fork", "import", "seal")
_IN_A_SHOWN_ENTRY = ["parent", "origin", "batch", "format", "rules", "at", "by", "command", "events", "text"]
_UNIONS_BY_TAG = {"op": "Edit", "ruleset": "NewEncounter"}
_SEEN_IN_A_COMMAND = ("weapon", "choice", "distance", "unit", "modifier", "rolls", "note", "metadata")


def commands(named: Named, forms: Forms) -> dict[str, Schema]:
    merged = _merged_by_type(named, forms)
    attack = merged["declare_attack"]["properties"]
    attack |= {name: attack[name] | {"description": text} for name, text in ATTACK_FIELDS.items()}
    seen = {
        "type": {"type": "string", "enum": [*merged, *_MARKS]},
        **{name: {"type": ["string", "null"]} for name in PARTIES},
        **{
            name: each["properties"][name]
            for each in merged.values()
            for name in _SEEN_IN_A_COMMAND
            if _has(each, name)
        },
        "reason": {"type": ["string", "null"], "description": "Why an undo, redo or retcon was asked for."},
    }
    edits = {
        name: named[name] | {"properties": named[name]["properties"] | {"command": ref("Command")}}
        for name in ("InsertEdit", "ReplaceEdit")
    }
    return {
        **{_title(tag): each | {"examples": [examples.COMMANDS[tag]]} for tag, each in merged.items()},
        **edits,
        "Command": tagged_union("type", {tag: _title(tag) for tag in merged}, SCHEMAS["Command"]),
        "SeenCommand": {"type": "object", "properties": seen, "required": ["type"], "additionalProperties": True},
    }


def events(named: Named, forms: Forms) -> dict[str, Schema]:
    merged = _merged_by_type(named, forms)
    return {
        **{_title(tag): _as_seen(tag, each) for tag, each in merged.items()},
        "Effect": named["Effect"] | {"required": ["label"]},  # Of a masked combatant's, a player is shown no more.
        "Event": tagged_union("type", {tag: _title(tag) for tag in merged}, SCHEMAS["Event"]),
    }


def sheets(named: Named, forms: Forms) -> dict[str, Schema]:
    """A sheet and settings as they are shown, where a player may get only a part."""
    sheet = _merged({ruleset: named[name] for ruleset, (name,) in forms.items()})
    settings = _merged({ruleset: named[f"{ruleset.title()}Settings"] for ruleset in forms})
    return {
        "SeenSheet": _part_of(sheet) | {"required": ["id"]},
        "SeenSettings": _part_of(settings) | {"required": ["clock", "player_rolls"]},
    }


def entries(named: Named) -> dict[str, Schema]:
    """An entry is either hidden or shown, and its `kind` tells which."""
    return {"Entry": named["Entry"] | {"dependentRequired": {"kind": _IN_A_SHOWN_ENTRY}}}


def jobs(named: Named) -> dict[str, Schema]:
    by_kind = {kind: name for name, kinds in _JOB_KINDS.items() for kind in kinds}
    narrowed = {
        name: named[name] | {"properties": named[name]["properties"] | {"kind": {"type": "string", "enum": kinds}}}
        for name, kinds in _JOB_KINDS.items()
    }
    return {**narrowed, "Job": tagged_union("kind", by_kind, SCHEMAS["Job"])}


def named_apart(schema: Schema, named: dict[str, Schema]) -> Schema:
    """Move the tagged unions that msgspec writes in place into `named`, so that generated code can name them."""

    def move(each: Schema) -> Schema:
        if "discriminator" not in each or "anyOf" not in each:
            return each
        tag, variants = each["discriminator"]["propertyName"], [name_in(option) for option in each["anyOf"]]
        name = _UNIONS_BY_TAG[tag]
        by_value = {named[variant]["properties"][tag]["enum"][0]: variant for variant in variants}
        named[name] = tagged_union(tag, by_value, SCHEMAS[name])
        return ref(name)

    return mapped(schema, move)


def _merged_by_type(named: Named, forms: Forms) -> dict[str, Schema]:
    by_type: dict[str, dict[str, Schema]] = {}
    for ruleset, names in forms.items():
        for name in names:
            by_type.setdefault(named[name]["properties"]["type"]["enum"][0], {})[ruleset] = named[name]
    merged = {tag: _merged(each) for tag, each in by_type.items()}
    return {tag: _only_in(each, list(by_type[tag]), len(forms)) for tag, each in merged.items()}


def _merged(forms: Mapping[str, Schema]) -> Schema:
    first, *others = forms.values()
    properties = {}
    for name in dict.fromkeys(name for form in forms.values() for name in form["properties"]):
        holders = {ruleset: form["properties"][name] for ruleset, form in forms.items() if _has(form, name)}
        properties[name] = _only_in(either(list(holders.values())), list(holders), len(forms))
    required = [name for name in first["required"] if all(name in form["required"] for form in others)]
    merged = first | {"properties": properties, "required": required}
    if any(form.get("description") != first.get("description") for form in others):
        merged["description"] = "\n\n".join(f"{name.title()}: {form['description']}" for name, form in forms.items())
    return merged


def _only_in(schema: Schema, rulesets: list[str], out_of: int) -> Schema:
    if len(rulesets) == out_of:
        return schema
    return schema | {
        "description": f"{' and '.join(rulesets).capitalize()} only. {schema.get('description', '')}".strip()
    }


def _as_seen(tag: str, event: Schema) -> Schema:
    meaning, example = EVENTS[tag]
    seen = {"sheet": ref("SeenSheet"), "settings": ref("SeenSettings")}
    seen |= {"prompt": ref("Awaiting")} if tag == "prompt_opened" else {}
    properties = {name: seen.get(name, each) for name, each in event["properties"].items()}
    if tag in ("turn_started", "attack_declared", "attack_hit", "attack_missed"):
        someone = {"description": "Null where it is someone hidden from this viewer."}
        properties |= {name: nullable(properties[name]) | someone for name in PARTIES if name in properties}
    return event | {
        "description": f"{meaning} {event.get('description', '')}".strip(),
        "properties": properties,
        "required": [name for name in event["required"] if name in ALWAYS_SHOWN],
        "examples": [{"type": tag, **example}],
    }


def _part_of(schema: Schema) -> Schema:
    """What is left out of it is unknown, not a default."""
    properties = {
        name: {keyword: value for keyword, value in each.items() if keyword != "default"}
        for name, each in schema["properties"].items()
    }
    return {"type": "object", "properties": properties}


def _has(schema: Schema, field: str) -> bool:
    return field in schema["properties"]


def _title(tag: str) -> str:
    return tag.title().replace("_", "")
