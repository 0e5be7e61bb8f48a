"""Short ways to write a retcon's edits, and to read its result."""

SURE_HIT = {"modifier": 20}
SURE_MISS = {"modifier": -20}


def amend(version, **patch):
    return {"op": "amend", "version": version, "patch": patch}


def drop(version):
    return {"op": "drop", "version": version}


def insert(type, *, after=None, origin=None, turn=None, **fields):
    """`turn` is (round, combatant, action)."""
    turn = turn and dict(zip(("round", "combatant", "action"), turn, strict=True))
    place = {name: value for name, value in {"after": after, "origin": origin, "turn": turn}.items() if value}
    return {"op": "insert", **place, "command": {"type": type, **fields}}


def strike(table, attacker, target, damage, **fields):
    """An unarmed blow that hits for that much, unless a `modifier` says otherwise."""
    rolls = {"hit": [1], "damage": [damage]}
    return table.do("declare_attack", attacker=attacker, target=target, **{"rolls": rolls, **fields})


def story(result):
    """Each entry after the marker as its origin and its command's type; for a step, the turn that it reached."""
    return [(entry["origin"], _turn(entry) or entry["command"]["type"]) for entry in result["entries"][1:]]


def dropped(result):
    return [(each["version"], each["code"]) for each in result["dropped"]]


def assumed(result):
    return [(each["combatant"], each["choice"]) for each in result["assumed"]]


def taken(result, combatant, track="hp"):
    return result["state"]["combatants"][combatant][track]["taken"]


def rolls(entries):
    return {event["key"]: event for entry in entries for event in entry["events"] if event["type"] == "dice_rolled"}


def _turn(entry):
    last = [event for event in entry["events"] if event["type"] in ("turn_started", "clock_stopped")][-1:]
    return next((f"{e['round']}.{e['combatant']}.{e['action']}" if "round" in e else "stop" for e in last), None)
