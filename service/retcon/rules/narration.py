"""The voice that tells an entry in one line, with its arithmetic.

It works on events as JSON, after the viewer's filter. So it can say only what that viewer may see, and must manage
without any field that the filter can take away.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

Fact = Mapping[str, Any]
Teller = Callable[[Fact, "Voice"], str | None]

_SHORT_LABELS = {"base chance": "base"}


class Voice:
    """Rolls are kept back, and told as the evidence for the outcome that follows them."""

    def __init__(self, name_of: Callable[[str], str], weapon_phrases: Mapping[str, str]) -> None:
        self._name_of, self._weapon_phrases = name_of, weapon_phrases
        self.rolls: list[Fact] = []

    def subject(self, event: Fact, field: str = "combatant") -> str:
        """A name to start a sentence with."""
        return self._name_of(event[field]) if event.get(field) else "Someone"

    def name(self, combatant: str | None) -> str:
        return self._name_of(combatant) if combatant else "someone"

    def wielding(self, weapon: str | None) -> str:
        if weapon in (None, "unarmed"):
            return " unarmed" if weapon else ""
        return f" with {self._weapon_phrases.get(weapon or '') or str(weapon).replace('_', ' ')}"

    def evidence(self, lead: str = ": ") -> str:
        """The rolls since the last outcome."""
        rolls, self.rolls = [roll for roll in self.rolls if "faces" in roll], []
        if len(rolls) == 2 and rolls[0]["combatant"] == rolls[1]["combatant"] and "hit_2" in rolls[1]["name"]:
            needed = f", needed {_needed(rolls[0])} on both" if "target" in rolls[0] else ""
            return f"{lead}rolled {rolls[0]['faces'][0]} and {rolls[1]['faces'][0]}{needed}"
        told = " against ".join(map(_roll, rolls))
        return lead + ("" if not rolls[0]["faces"] else "rolled ") + told if told else ""


def tell(events: Iterable[Fact], tellers: Mapping[str, Teller], voice: Voice) -> list[str]:
    """A sentence for each event that is worth one."""
    sentences: list[str] = []
    for event in events:
        if event["type"] == "dice_rolled":
            voice.rolls.append(event)
        elif (teller := tellers.get(event["type"])) and (sentence := teller(event, voice)):
            # Without their numbers, the events of one blow can read alike.
            sentences += [] if sentences and sentences[-1].endswith(sentence) else [sentence]
    return sentences


def one_line(sentences: Iterable[str]) -> str:
    """Users' text may hold line breaks."""
    return " ".join(" ".join(each if each.endswith((".", "!", "?")) else f"{each}." for each in sentences).split())


def signed(value: int) -> str:
    return f"{'−' if value < 0 else '+'}{abs(value)}"


def summed(start: str, modifiers: Iterable[Fact]) -> str:
    """As in `9 base + 3 sword − 1 evasion`."""
    for modifier in modifiers:
        value, label = modifier["value"], _SHORT_LABELS.get(modifier["label"], modifier["label"])
        sign = "−" if value < 0 else "+"
        start += f" {sign} {abs(value)} {label}" if start else f"{sign.strip('+')}{abs(value)} {label}"
    return start


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def _needed(roll: Fact) -> str:
    return f"{roll['target']} ({summed('', roll['modifiers'])})" if roll["modifiers"] else str(roll["target"])


def _roll(roll: Fact) -> str:
    faces = roll["faces"]
    if "modifiers" not in roll:
        return ", ".join(map(str, faces))
    if "target" in roll:
        return f"{roll['total']}{'' if roll['dice'] == '1d20' else ' on ' + roll['dice']}, needed {_needed(roll)}"
    shown = f"{roll['dice']} [{', '.join(map(str, faces))}]" if faces else roll["dice"]
    return f"{roll['total']} ({summed(shown, roll['modifiers'])})" if faces or roll["modifiers"] else shown
