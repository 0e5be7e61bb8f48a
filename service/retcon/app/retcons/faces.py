"""The faces that a replay's rolls had before, by key."""

from collections.abc import Iterable, Mapping, Sequence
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


def fits(faces: Faces, sides: Sequence[int]) -> bool:
    return len(faces) == len(sides) and all(1 <= face <= most for face, most in zip(faces, sides, strict=True))


def prompt_answered_by(entry: Entry) -> str | None:
    answers = (event["prompt"] for event in entry.events if event["type"] == "prompt_answered")
    return next(answers, None) if entry.command.get("type") == "respond" else None


def key_of(entry: Entry, name: str) -> str | None:
    """The key of the roll that a name in an entry's `rolls` stands for. A step's unused names stand for none."""
    if made := next((roll["key"] for roll in rolls_in(entry) if roll["name"] == name), None):
        return str(made)
    if is_step(entry):
        return None
    origin = origin_of(prompt_answered_by(entry) or entry.origin)
    return f"{origin}/{name}.{entry.command['combatant']}" if origin.startswith("r") else f"{origin}/{name}"


def names_thrown_in(entry: Entry) -> set[str]:
    """The names under which an entry has table faces. After a `replace`, its command need not show them all."""
    return {*(entry.command.get("rolls") or ()), *(r["name"] for r in rolls_in(entry) if r["source"] == "table")}


class RecordedFaces:
    """`reseeded_at` is the version from which the server's seed is the present one.

    The old seed cannot be asked again, so a roll that an earlier retcon did away with is found among the `superseded`.
    """

    def __init__(self, entries: Iterable[Entry], superseded: Iterable[Entry], reseeded_at: int) -> None:
        self._table: dict[str, Faces] = {}
        self._recorded: dict[str, Faces] = {}
        self._insisted: set[str] = set()
        for entry in superseded:
            self._recall(entry, reseeded_at)
        for entry in entries:
            for name, faces in (entry.command.get("rolls") or {}).items():
                if key := key_of(entry, name):
                    self._table[key] = tuple(faces)
            self._table |= table_faces_in(entry)
            for roll in rolls_in(entry):
                # Faces that fit and were not used have been withdrawn, though some command may still show them.
                if roll["source"] != "table" and fits(self._table.get(roll["key"], ()), roll["sides"]):
                    self._table.pop(roll["key"], None)
            self._recall(entry, reseeded_at)

    def _recall(self, entry: Entry, reseeded_at: int) -> None:
        for roll in rolls_in(entry):
            if roll["source"] == "server" and entry.version >= reseeded_at:
                self._recorded.pop(roll["key"], None)
            elif roll["source"] != "table" and roll["faces"]:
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
