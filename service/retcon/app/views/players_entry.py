"""The players' view of an entry. It is built by allow-list: a new field is private until it is named here."""

from . import players_events
from .lens import Lens, pick
from .state import Document

_ENVELOPE = ("version", "parent", "kind", "origin", "replaces", "batch", "format", "rules", "at", "hash")
_DICE = ("commitment", "seed")
_PARTIES = ("combatant", "attacker", "target")
_PLAIN_TO_SEE = (
    *("weapon", "mode", "special", "carrier", "touch", "parlay", "unseen", "out_of_turn", "distance", "unit"),
    *("choice", "cost", "description", "ends", "condition", "on", "label"),
)


def entry(whole: Document, lens: Lens) -> Document:
    """One that is only about the hidden keeps its version and hash, so that the numbering has no holes."""
    events = [shown for each in whole["events"] if (shown := players_events.event(each, lens))]
    command, parties = whole["command"], _parties(whole["command"])
    if whole["kind"] == "command" and not events and not any(map(lens.shows, parties)):
        return pick(whole, "version", "hash")
    shown = pick(command, "type") | {name: lens.name(command[name]) for name in _PARTIES if command.get(name)}
    by = {"role": whole["by"]["role"], "label": None}
    if whole["kind"] == "command" and all(map(lens.shows, parties)):
        shown |= pick(command, *_PLAIN_TO_SEE)
        shown |= pick(command, "modifier") if all(map(lens.whole, parties)) else {}
        # A player's label is apt to name their combatant, who may be hidden from the others.
        if by["role"] == "player" and parties:
            shown |= pick(command, "note", "metadata")
            by["label"] = whole["by"]["label"]
    return {**pick(whole, *_ENVELOPE, *_DICE), "by": by, "command": shown, "events": events}


def _parties(command: Document) -> list[str]:
    targets = [each["target"] for each in command.get("targets") or ()]
    return [*(command[name] for name in _PARTIES if command.get(name)), *targets]
