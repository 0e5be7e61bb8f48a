"""The faces that a replay's rolls had before, by key."""

from collections.abc import Iterable, Mapping
from typing import Any

from retcon.rules.dice import Dice, Faces, Thrower, origin_of
from retcon_events.entries import Entry

from .stretch import is_step


def rolls_in(entry: Entry) -> list[dict[str, Any]]:
    return [event for event in entry.events if event["type"] == "dice_rolled"]


def table_faces_in(entry: Entry) -> dict[str, Faces]:
    """Those that its events hold for later, and those that they used."""
    held = (event["faces"] for event in entry.events if event["type"] == "faces_held")
    return {
        **{key: tuple(faces) for each in held for key, faces in each.items()},
        **{roll["key"]: tuple(roll["faces"]) for roll in rolls_in(entry) if roll["source"] == "table"},
    }


def prompt_answered_by(entry: Entry) -> str | None:
    return entry.events[0]["prompt"] if entry.command.get("type") == "respond" else None


def key_of(entry: Entry, name: str) -> str | None:
    """The key of the roll that a name in an entry's `rolls` stands for. A step's unused names stand for none."""
    if made := next((roll["key"] for roll in rolls_in(entry) if roll["name"] == name), None):
        return str(made)
    if is_step(entry):
        return None
    origin = origin_of(prompt_answered_by(entry) or entry.origin)
    return f"{origin}/{name}.{entry.command['combatant']}" if origin.startswith("r") else f"{origin}/{name}"


class RecordedFaces:
    """`reseeded_at` is the version from which the server's seed is the present one."""

    def __init__(self, entries: Iterable[Entry], reseeded_at: int) -> None:
        self._table: dict[str, Faces] = {}
        self._recorded: dict[str, Faces] = {}
        self._insisted: set[str] = set()
        for entry in entries:
            for name, faces in (entry.command.get("rolls") or {}).items():
                if key := key_of(entry, name):
                    self._table[key] = tuple(faces)
            self._table |= table_faces_in(entry)
            for roll in rolls_in(entry):
                under_old_seed = roll["source"] == "server" and entry.version < reseeded_at
                if roll["faces"] and (under_old_seed or roll["source"] == "recorded"):
                    self._recorded[roll["key"]] = tuple(roll["faces"])

    def correct(self, entry: Entry, given: Mapping[str, Faces], withdrawn: Iterable[str]) -> None:
        """Take in what an edit says about an entry's faces."""
        for name in withdrawn:
            self._table.pop(key_of(entry, name) or "", None)
        for name, faces in given.items():
            if key := key_of(entry, name):
                self._table[key] = faces
                self._insisted.add(key)

    def dice(self, throw: Thrower) -> Dice:
        return Dice(throw, self._table, self._recorded, self._insisted)
