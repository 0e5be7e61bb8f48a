"""Example requests."""

from typing import Any

_VEX = {"id": "vex", "name": "Vex", "agility": 14, "hp": 20, "wp": 10, "fatigue": 16, "wound_threshold": 8}
_BRUTE = {"id": "brute", "name": "Brute", "hp": 30, "wp": 12, "fatigue": 20, "wound_threshold": 10, "hth": "1d8"}
_KIRA = {"id": "kira", "hp": 30, "bonuses": {"strike": 3}, "attacks": {"sword": {"kind": "melee", "damage": "1d8"}}}

ENCOUNTERS: dict[str, Any] = {
    "heroic": {"name": "Bank job", "ruleset": "heroic", "combatants": [_VEX, _BRUTE]},
    "opposed": {"name": "The ford", "ruleset": "opposed", "combatants": [_KIRA, {"id": "orc", "hp": 24, "armor": 3}]},
}

_FIELDS: dict[str, dict[str, Any]] = {
    "advance_tick": {},
    "declare_attack": {"attacker": "vex", "target": "brute", "weapon": "sword", "rolls": {"hit": [7]}},
    "set_dodge": {"combatant": "vex"},
    "break_free": {"combatant": "vex"},
    "respond": {"combatant": "brute", "choice": "roll_with"},
    "act": {"combatant": "vex", "cost": "movement", "description": "vaults the counter"},
    "set_reaction": {"combatant": "brute", "reaction": "roll_with"},
    "add_combatant": {"sheet": {"id": "guard", "hp": 12, "wp": 6, "fatigue": 10, "wound_threshold": 5}},
    "update_combatant": {"combatant": "brute", "patch": {"armor": 2}},
    "remove_combatant": {"combatant": "brute"},
    "apply_damage": {"target": "vex", "amount": 4},
    "heal": {"target": "vex", "amount": 4},
    "set_track": {"combatant": "brute", "track": "hp", "taken": 9},
    "add_effect": {"combatant": "vex", "label": "blur", "modifiers": {"evasion": 4}, "rounds": 2},
    "remove_effect": {"combatant": "vex", "label": "blur"},
    "update_encounter": {"patch": {"player_rolls": "own"}},
    "set_condition": {"combatant": "brute", "condition": "cornered", "on": True},
    "end_encounter": {},
}
COMMANDS = {name: {"type": name, **fields} for name, fields in _FIELDS.items()}

UNDOS: dict[str, Any] = {"one step": {"reason": "Wrong target"}, "to a version": {"to": 2}}

RETCONS: dict[str, Any] = {
    "preview an amendment": {
        "reason": "Brute was behind cover",
        "preview": True,
        "edits": [{"op": "amend", "version": 3, "patch": {"modifier": -4}}],
    },
    "correct a sheet from the start": {
        "reason": "He wore armour",
        "edits": [{"op": "insert", "after": 1, "command": COMMANDS["update_combatant"]}],
    },
}

TOKENS: dict[str, Any] = {
    "player": {"role": "player", "combatants": ["vex"], "label": "Vex's player"},
    "spectator": {"role": "spectator"},
}
