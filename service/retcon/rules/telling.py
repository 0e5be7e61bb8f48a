"""How the shared events are told. An event with no teller is left out of the line."""

from .narration import Fact, Teller, Voice, listed, signed, summed

_VERBS = {"damage": "hits", "touch": "touches", "entangle": "snares"}
_DEFENDS = {"parry": "parries", "quick_parry": "parries", "dodge": "dodges", "evade": "evades", "command": "wards off"}
_CHOICES = {"roll_with": "rolls with the blow", "take": "takes the blow", "none": "makes no defence"}
_QUESTIONS = {"roll_with": "may roll with the blow", "push_on": "may push on", "defend": "may defend"}
_COSTS = {"free": "a Free Action", "thought": "a thought", "effort": "an effort", "delayed": "two turns"}


def _created(event: Fact, voice: Voice) -> str:
    return f"The encounter “{event['settings']['name']}” begins, under the {event['ruleset']} rules"


def _changes(event: Fact) -> str:
    return f" ({', '.join(event['changed'])})" if event.get("changed") else ""


def _turn_scheduled(event: Fact, voice: Voice) -> str:
    rolled = voice.evidence(", having ")
    if event["next_tick"] is None:
        return f"{voice.subject(event)} has no turn left in this round{rolled}"
    return f"{voice.subject(event)} goes on tick {event['next_tick']}{rolled}"


def _turns_skipped(event: Fact, voice: Voice) -> str:
    turns = "a turn" if event["turns"] == 1 else f"{event['turns']} turns"
    return f"{voice.subject(event)} is down, and misses {turns}"


def _acted(event: Fact, voice: Voice) -> str:
    spent = f"{voice.subject(event)} spends {_COSTS.get(event['cost'], 'the ' + event['cost'])}"
    return f"{spent}: {event['description']}" if event.get("description") else spent


def _attack_declared(event: Fact, voice: Voice) -> str | None:
    """The outcome tells a plain attack. This tells what was taken on trust, so that it can be disputed."""
    several = len(event["targets"]) > 1
    claims = [
        *(["out of turn"] if event.get("out_of_turn") else []),
        *(["unseen"] if event.get("unseen") else []),
        *(
            f"modifier {signed(value)}" + (f" against {voice.name(target)}" if several else "")
            for target, value in event.get("modifiers", {}).items()
        ),
    ]
    if not claims and not several and not event.get("delayed"):
        return None
    attack = f"{voice.subject(event, 'attacker')} attacks {listed(map(voice.name, event['targets']))}"
    return attack + voice.wielding(event.get("weapon")) + (f" ({', '.join(claims)})" if claims else "")


def _manoeuvre(event: Fact) -> str:
    return f" ({event['parlay']})" if "parlay" in event else ""


def _attack_hit(event: Fact, voice: Voice) -> str:
    attacker, target = voice.subject(event, "attacker"), voice.name(event["target"])
    if event.get("effect") == "parlay":
        return f"{attacker} wins a Parlay against {target}{_manoeuvre(event)}{voice.evidence()}"
    verb = ("critically " if event.get("critical") else "") + _VERBS[event.get("effect", "damage")]
    place = ", in no vital place" if event.get("non_vital") else ""
    return f"{attacker} {verb} {target}{voice.wielding(event.get('weapon'))}{place}{voice.evidence()}"


def _attack_missed(event: Fact, voice: Voice) -> str:
    attacker, target, cause = voice.subject(event, "attacker"), voice.name(event["target"]), event.get("cause")
    wielding, defense = voice.wielding(event.get("weapon")), event.get("defense", "a defence").replace("_", " ")
    if event.get("effect") == "parlay":
        told = f"{attacker} loses a Parlay against {target}{_manoeuvre(event)}"
    elif cause == "defended":
        told = f"{attacker} attacks{wielding}, and {target} {_DEFENDS[event['defense']]} it"
    elif cause == "passive_defense":
        told = f"{attacker} hits {target}{wielding}, to no effect ({defense})"
    elif cause == "active_defense":
        told = f"{attacker} attacks{wielding}, but never touches {target} ({defense})"
    else:
        told = f"{attacker} misses {target}{wielding}"
    return told + (", outright" if cause == "outright" else "") + voice.evidence()


def _damage_rolled(voice: Voice) -> str:
    rolled = voice.evidence("Damage: ")
    return rolled and f"{rolled}. "


def _damage_reduced(event: Fact, voice: Voice) -> str:
    return f"{_damage_rolled(voice)}That leaves {event['after']} ({summed(str(event['before']), event['modifiers'])})"


def _damage_taken(event: Fact, voice: Voice) -> str:
    amount = f"{event['amount']} {event['track']}" if event.get("amount") else "no damage"
    return f"{_damage_rolled(voice)}{voice.subject(event)} takes {amount if 'amount' in event else 'the blow'}"


def _prompt_opened(event: Fact, voice: Voice) -> str:
    prompt = event["prompt"]
    context, lead = prompt.get("context", {}), _damage_rolled(voice)
    if prompt["kind"] == "defend":
        move = f" to Parlay ({context['parlay']})" if context.get("parlay") else voice.wielding(context.get("weapon"))
        return f"{voice.subject(context, 'attacker')} attacks{move}, and {voice.name(event['combatant'])} may defend"
    damage = f" of {context['damage']}" if "damage" in context else ""
    return f"{lead}{voice.subject(event)} {_QUESTIONS.get(prompt['kind'], 'must choose')}{damage}"


def _prompt_answered(event: Fact, voice: Voice) -> str | None:
    choice = event["choice"]
    if choice in ("push", "stay_down"):
        return None
    told = _CHOICES.get(choice) or f"defends with {choice.replace('_', ' ').title()}"
    return f"{_damage_rolled(voice)}{voice.subject(event)} {told}"


def _conditions_changed(event: Fact, voice: Voice) -> str | None:
    gained = [f"now {listed(event['gained'])}"] if event.get("gained") else []
    lost = [f"no longer {listed(event['lost'])}"] if event.get("lost") else []
    return f"{voice.subject(event)} is {', and '.join(gained + lost)}" if gained or lost else None


def _entanglement_changed(event: Fact, voice: Voice) -> str | None:
    rolled = voice.evidence()
    return (
        f"{voice.subject(event)}'s entanglement is {event['entanglement']}{rolled}" if "entanglement" in event else None
    )


def _struggled(event: Fact, voice: Voice) -> str:
    held = f"is still held, by {event['entanglement']}" if "entanglement" in event else "is still held"
    return f"{voice.subject(event)} {'breaks free' if event['free'] else 'struggles, and ' + held}{voice.evidence()}"


def _effect_added(event: Fact, voice: Voice) -> str:
    effect = event["effect"]
    numbers = ", ".join(f"{signed(value)} {name}" for name, value in effect.get("modifiers", {}).items())
    return f"{voice.subject(event)} comes under {effect['label']}" + (f" ({numbers})" if numbers else "")


def _amount(event: Fact) -> str:
    return f"{event['amount']} {event['track']}" if "amount" in event else "some harm"


TELLERS: dict[str, Teller] = {
    "encounter_created": _created,
    "encounter_updated": lambda event, voice: f"The encounter's settings change{_changes(event)}",
    "encounter_ended": lambda event, voice: "The encounter ends",
    "combatant_joined": lambda event, voice: f"{voice.subject(event)} joins",
    "combatant_updated": lambda event, voice: f"{voice.subject(event)}'s sheet changes{_changes(event)}",
    "combatant_left": lambda event, voice: f"{voice.subject(event)} leaves",
    "reaction_set": lambda event, voice: f"{voice.subject(event)}'s standing reaction is {event['reaction']}",
    "round_started": lambda event, voice: f"Round {event['round']} begins",
    "turn_scheduled": _turn_scheduled,
    "turn_started": lambda event, voice: f"Tick {event['tick']}: it is {voice.name(event['combatant'])}'s turn",
    "turn_lost": lambda event, voice: f"{voice.subject(event)} loses the turn, being {event['cause']}",
    "turns_skipped": _turns_skipped,
    "clock_stopped": lambda event, voice: "Nobody is left who could act, and the clock stops",
    "acted": _acted,
    "attack_declared": _attack_declared,
    "attack_hit": _attack_hit,
    "attack_missed": _attack_missed,
    "prompt_opened": _prompt_opened,
    "prompt_answered": _prompt_answered,
    "prompt_closed": lambda event, voice: f"{voice.subject(event)} is no longer asked",
    "damage_reduced": _damage_reduced,
    "damage_taken": _damage_taken,
    "cost_paid": lambda event, voice: f"{voice.subject(event)} pays {_amount(event)}",
    "healed": lambda event, voice: f"{voice.subject(event)} recovers from {_amount(event)}",
    "track_set": lambda event, voice: f"{voice.subject(event)}'s {event['track']} taken is set to {event['taken']}",
    "conditions_changed": _conditions_changed,
    "entanglement_changed": _entanglement_changed,
    "struggled": _struggled,
    "effect_added": _effect_added,
}
