"""How the heroic rules' own events are told."""

from ..narration import Fact, Teller, Voice

_SAVES = {
    "save_hp": "the save against a heavy blow",
    "save_wounds": "the save against their wounds",
    "save_stun": "the save against being stunned",
    "stay_awake": "the check to stay awake",
}


def _save_made(event: Fact, voice: Voice) -> str:
    return (
        f"{voice.subject(event)} {'passes' if event['passed'] else 'fails'} {_SAVES[event['save']]}{voice.evidence()}"
    )


def _stayed_down(event: Fact, voice: Voice) -> str:
    return f"{voice.subject(event)} {'cannot push on' if event['tried'] else 'stays down'}{voice.evidence()}"


def _delay_ended(event: Fact, voice: Voice) -> str:
    return f"{voice.subject(event)}'s delayed action {'fizzles' if event['fizzled'] else 'goes off'}"


TELLERS: dict[str, Teller] = {
    "dodge_set": lambda event, voice: f"{voice.subject(event)} sets a Dodge",
    "save_made": _save_made,
    "pushed_on": lambda event, voice: f"{voice.subject(event)} pushes on{voice.evidence()}",
    "stayed_down": _stayed_down,
    "action_delayed": lambda event, voice: f"{voice.subject(event)} starts an action that goes off on their next turn",
    "delay_ended": _delay_ended,
}
