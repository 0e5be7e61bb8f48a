"""How the encounter and its roster are told."""

from ..narration import Clause, Fact, Teller, Voice, aside


def _created(event: Fact, voice: Voice) -> str:
    return f"The encounter “{event['settings']['name']}” begins, under the {event['ruleset']} rules"


def _changes(event: Fact) -> str:
    return aside(", ".join(event.get("changed", ())))


def _reaction_set(event: Fact, voice: Voice) -> str:
    return f"{voice.subject(event)}'s standing reaction is now “{event['reaction'].replace('_', ' ')}”"


TELLERS: dict[str, Teller] = {
    "encounter_created": _created,
    "encounter_updated": lambda event, voice: f"The encounter's settings are updated{_changes(event)}",
    "encounter_ended": lambda event, voice: "The encounter ends",
    "combatant_joined": lambda event, voice: Clause(event, "joins"),
    "combatant_updated": lambda event, voice: f"{voice.subject(event)}'s sheet is updated{_changes(event)}",
    "combatant_left": lambda event, voice: Clause(event, "leaves"),
    "reaction_set": _reaction_set,
}
