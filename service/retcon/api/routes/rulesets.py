"""Reference data, for a VTT's menus."""

from typing import Any

from flask import Response

from retcon.app.access import no_such
from retcon.rules.refusal import Refusal, nearest, quote
from retcon.rules.registry import RULESETS
from retcon.rules.ruleset import Ruleset

from .. import schemas
from ..answers import answer
from ..call import Call
from ..route import Routes

routes = Routes("Rulesets")


@routes.add("GET", "/v1/rulesets", need="read", answers={200: schemas.listing("Rulesets", "rulesets", schemas.Ruleset)})
def list_rulesets(call: Call) -> Response:
    """List the rulesets."""
    return answer({"rulesets": [_described(ruleset) for ruleset in RULESETS.values()]})


@routes.add("GET", "/v1/rulesets/{ruleset}", need="read", answers={200: schemas.Ruleset})
def get_ruleset(call: Call, ruleset: str) -> Response:
    """Read a ruleset's clock, reactions and the names of its tables."""
    return answer(_described(_named(ruleset)))


@routes.add("GET", "/v1/rulesets/{ruleset}/{table}", need="read", answers={200: dict[str, Any]})
def get_table(call: Call, ruleset: str, table: str) -> Response:
    """Read one of a ruleset's tables.

    Each has `conditions`. The heroic rules also have `weapons`, `attack-types`, and two starter tables of Retcon's own:
    `defense-chart` and `makeshift`.
    """
    tables = _tables(_named(ruleset))
    if table not in tables:
        raise Refusal("not_found", f"These rules have no table {quote(table)}.{nearest(table, tables)}")
    return answer(tables[table])


def _named(name: str) -> Ruleset:
    if name not in RULESETS:
        raise no_such("ruleset", name)
    return RULESETS[name]


def _tables(ruleset: Ruleset) -> dict[str, Any]:
    conditions = [{"id": name, "meaning": meaning} for name, meaning in ruleset.conditions.items()]
    return {"conditions": {"conditions": conditions}, **ruleset.tables}


def _described(ruleset: Ruleset) -> dict[str, Any]:
    return {
        "id": ruleset.name,
        "clock": ruleset.settings(name=ruleset.name).clock,  # type: ignore[call-arg]
        "reactions": ruleset.reactions,
        "effect_modifiers": ruleset.numbers,
        "tables": list(_tables(ruleset)),
    }
