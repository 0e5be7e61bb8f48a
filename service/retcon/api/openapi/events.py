"""What each event tells, with an example. A class's own docstring follows this in the document."""

from typing import Any

PARTIES = ("combatant", "attacker", "target")

# Whoever is shown an event is shown these, if it has them. Any other field may be kept from a player.
ALWAYS_SHOWN = frozenset(
    (
        *("type", *PARTIES, "targets", "round", "tick", "name", "dice", "sides", "faces", "source"),
        *("condition", "on", "conditions", "label", "effect", "sheet", "settings"),
    )
)

_VEX, _BRUTE, _KIRA = {"combatant": "vex"}, {"combatant": "brute"}, {"combatant": "kira"}
_BLOW = {"attacker": "vex", "target": "brute", "weapon": "sword"}
_SETTINGS = {"name": "Bank job", "clock": {"initiative": "1d10", "action_ticks": 0, "interval": 15}}
_SHEET = {"id": "vex", "name": "Vex", "hp": 20, "wp": 10, "fatigue": 16, "wound_threshold": 8}
_ASKED = {**_BRUTE, "prompt": "3/roll_with"}

_PROMPT = {
    "id": "3/roll_with",
    "kind": "roll_with",
    **_BRUTE,
    "options": ["roll_with", "take"],
    "context": {"attacker": "vex", "weapon": "sword", "damage": 4, "track": "hp"},
}
_ROLL = {
    "name": "hit",
    **_VEX,
    "against": "brute",
    "dice": "1d20",
    "sides": [20],
    "faces": [7],
    "total": 7,
    "target": 12,
    "modifiers": [{"label": "base chance", "value": 9}, {"label": "sword", "value": 3}],
    "source": "table",
    "key": "3/hit",
}

EVENTS: dict[str, tuple[str, dict[str, Any]]] = {
    "encounter_created": (
        "The encounter began.",
        {"ruleset": "heroic", "settings": {**_SETTINGS, "player_rolls": "none"}},
    ),
    "encounter_updated": (
        "The settings changed.",
        {"settings": {**_SETTINGS, "player_rolls": "own"}, "changed": ["player_rolls"]},
    ),
    "encounter_ended": ("The GM ended the fight.", {}),
    "combatant_joined": ("Someone joined the fight.", {**_VEX, "sheet": _SHEET}),
    "combatant_updated": ("A sheet changed.", {**_VEX, "sheet": {**_SHEET, "armor": 2}, "changed": ["armor"]}),
    "combatant_left": ("Someone left the fight.", _BRUTE),
    "reaction_set": ("A standing answer to prompts was set.", {**_BRUTE, "reaction": "roll_with"}),
    "round_started": ("A round began.", {"round": 1}),
    "turn_scheduled": ("A turn was put on the clock.", {**_VEX, "next_tick": 22}),
    "turn_started": (
        "A turn began. `action` counts that combatant's turns in the round.",
        {**_VEX, "round": 1, "action": 1, "tick": 22},
    ),
    "turn_spent": ("A part of the turn was used.", {**_VEX, "cost": "attack"}),
    "turn_lost": ("A turn went by unused.", {**_BRUTE, "cause": "stunned"}),
    "turn_ended": ("A turn ended. A `next_tick` of null means done for the round.", {**_VEX, "next_tick": 7}),
    "turns_skipped": ("Turns were skipped.", {**_BRUTE, "turns": 1, "next_tick": None}),
    "clock_stopped": ("The clock stopped with no turn.", {}),
    "acted": ("Someone did something that is no attack.", {**_VEX, "cost": "movement", "description": "vaults"}),
    "dice_rolled": ("One roll, by the server or at the table.", _ROLL),
    "faces_held": ("Faces were put by.", {"faces": {"3/damage": [3, 1]}}),
    "prompt_opened": ("Someone must choose, with `respond`, before the fight goes on.", {**_BRUTE, "prompt": _PROMPT}),
    "prompt_answered": ("A prompt was answered.", {**_ASKED, "choice": "roll_with"}),
    "prompt_closed": ("A prompt was closed.", _ASKED),
    "attack_declared": (
        "An attack began.",
        {"attacker": "vex", "weapon": "sword", "targets": ["brute"], "distances": {"brute": 5}},
    ),
    "attack_hit": ("An attack hit one target.", _BLOW),
    "attack_missed": ("An attack missed one target.", {**_BLOW, "cause": "active_defense", "defense": "force_field"}),
    "damage_reduced": (
        "Some of a blow was stopped.",
        {**_BRUTE, "before": 13, "after": 11, "modifiers": [{"label": "armor", "value": -2}]},
    ),
    "damage_taken": (
        "Damage went on a track, which now stands at `taken`.",
        {**_BRUTE, "track": "hp", "taken": 11, "amount": 11},
    ),
    "cost_paid": ("An effort was paid for from a track.", {**_VEX, "track": "fatigue", "taken": 1, "amount": 1}),
    "healed": ("Points came off a track.", {**_VEX, "track": "hp", "taken": 2, "amount": 4}),
    "track_set": ("The GM set a track's number.", {**_BRUTE, "track": "hp", "taken": 9}),
    "condition_set": ("A condition was set or cleared.", {**_BRUTE, "condition": "stunned", "on": True}),
    "conditions_changed": ("The conditions changed.", {**_VEX, "conditions": ["dodging"], "gained": ["dodging"]}),
    "entanglement_changed": ("The strength of what holds someone changed.", {**_VEX, "entanglement": 4}),
    "struggled": ("Someone struggled.", {**_VEX, "before": 4, "entanglement": 0, "free": True}),
    "effect_added": (
        "An effect began.",
        {**_VEX, "effect": {"label": "blur", "modifiers": {"evasion": 4}, "until_round": 2, "until_turn": None}},
    ),
    "effect_ended": ("An effect ran out, or was removed.", {**_VEX, "label": "blur"}),
    "dodge_set": ("A Dodge began.", {**_VEX, "until": {"round": 2, "action": 1}}),
    "dodge_ended": ("A Dodge ended.", _VEX),
    "save_made": ("A save was passed or failed.", {**_BRUTE, "save": "save_stun", "passed": False}),
    "pushed_on": ("An adventurer who should be down fights on.", _VEX),
    "stayed_down": ("An adventurer did not push on.", {**_VEX, "tried": False}),
    "push_ended": ("Pushing on ended.", {**_VEX, "recovered": True}),
    "action_delayed": ("A delayed action was begun.", {**_VEX, "delayed": {"description": "picks the lock"}}),
    "delay_ended": ("A delayed action went off, or fizzled.", {**_VEX, "fizzled": False}),
    "free_action_spent": ("One Free Action was used.", _KIRA),
    "free_actions_renewed": ("The Free Actions were restored.", _KIRA),
}
