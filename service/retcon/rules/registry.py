"""The rulesets, and starting a fight under one. Nothing else names them."""

from collections.abc import Sequence
from itertools import chain
from typing import Annotated, Any, Union

import msgspec
from msgspec import Meta

from .decide import Decision
from .dice import Dice, seeded
from .events.roster import EncounterCreated
from .fields import MAX_COMBATANTS
from .heroic import HEROIC
from .opposed import OPPOSED
from .refusal import refuse_faults
from .roster import join, settings_faults, sheet_faults
from .ruleset import Ruleset
from .ruling import Ruling
from .shapes import parse
from .sheets import Settings, Sheet

RULESETS = {ruleset.name: ruleset for ruleset in (HEROIC, OPPOSED)}


def _creation(ruleset: Ruleset) -> Any:
    """What creation takes: the ruleset's name, its settings and its sheets."""
    sheets: Any = tuple[ruleset.sheet, ...]  # type: ignore[name-defined]
    return msgspec.defstruct(
        f"New{ruleset.name.title()}Encounter",
        [("combatants", Annotated[sheets, Meta(max_length=MAX_COMBATANTS)])],
        bases=(ruleset.settings,),
        kw_only=True,
        tag_field="ruleset",
        tag=ruleset.name,
    )


NEW_ENCOUNTER: Any = Union[tuple(map(_creation, RULESETS.values()))]  # noqa: UP007


def create(document: Any) -> tuple[Ruleset, Decision]:
    """Judge a request for a new encounter, given as a tidy JSON value."""
    request = parse(document, NEW_ENCOUNTER)
    ruleset = RULESETS[document["ruleset"]]
    settings = ruleset.settings(**{name: getattr(request, name) for name in ruleset.settings.__struct_fields__})
    return ruleset, start(ruleset, settings, request.combatants)


def start(ruleset: Ruleset, settings: Settings, sheets: Sequence[Sheet]) -> Decision:
    """Start a fight, unless its settings or a sheet could not be played."""
    of_sheets = (sheet_faults(ruleset, settings, each, f"combatants.{n}") for n, each in enumerate(sheets))
    refuse_faults(chain(settings_faults(settings), *of_sheets))
    ruling = Ruling(ruleset, ruleset.fight(settings=settings), "1", Dice(seeded(b"")))
    ruling.emit(EncounterCreated(ruleset.name, settings))
    for sheet in sheets:
        join(ruling, sheet)
    return Decision(ruling.events, ruling.fight)
