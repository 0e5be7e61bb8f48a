"""How the opposed rules' attacks and prompts are told."""

from ..narration import Fact, Teller, Voice, rolled
from .contest import HIGHEST_OUTRIGHT_MISS, NO_DEFENSE

_STOPS = {"parry": "parries", "quick_parry": "parries", "dodge": "dodges", "evade": "evades", "command": "wards it off"}


def _prompt_opened(event: Fact, voice: Voice) -> str:
    context, target = event["prompt"].get("context", {}), voice.name(event["combatant"])
    return f"{_attacks(context, target, voice)}, and {target} may defend"


def _prompt_answered(event: Fact, voice: Voice) -> None:
    voice.answers[event["combatant"]] = event["choice"]


def _attack_hit(event: Fact, voice: Voice) -> str:
    attacker, target = voice.subject(event, "attacker"), voice.name(event["target"])
    defense = _defense(event, voice)
    if event.get("effect") == "parlay":
        told = f"{attacker} wins {_parlay(event)} against {target}"
    else:
        critically = "critically " if event.get("critical") else ""
        told = f"{attacker} {critically}hits {target}{voice.wielding(event.get('weapon'))}"
    if event.get("non_vital"):
        told += f", in no vital place since {target} tumbles"
    elif defense:
        told += f", past {target}'s {defense}"
    overruled = event.get("critical") and _margin(voice) in ("tie", "defender")
    return told + _contest(voice) + (", but only a critical stops a critical" if overruled else "")


def _attack_missed(event: Fact, voice: Voice) -> str:
    target, defense = voice.name(event["target"]), _defense(event, voice)
    told = _attacks(event, target, voice)
    if event.get("cause") == "defended":
        tie = ", and a tie goes to the defender" if _margin(voice) == "tie" else ""
        return f"{told}, and {target} {_STOPS[event['defense']]}{_contest(voice)}{tie}"
    if event.get("cause") != "outright":
        return f"{told}, and misses{_contest(voice)}"
    why = f"the die, less any penalty, is {HIGHEST_OUTRIGHT_MISS} or under"
    wasted = f". {target}'s {defense} is not rolled, but its Free Action is spent" if defense else ""
    return f"{told}, and misses outright, since {why}{_contest(voice)}{wasted}"


def _attacks(attack: Fact, target: str, voice: Voice) -> str:
    attacker = voice.subject(attack, "attacker")
    if attack.get("parlay"):
        return f"{attacker} tries {_parlay(attack)} on {target}"
    return f"{attacker} attacks {target}{voice.wielding(attack.get('weapon'))}"


def _parlay(attack: Fact) -> str:
    return f"a Parlay (“{attack['parlay']}”)" if attack.get("parlay") else "a Parlay"


def _defense(event: Fact, voice: Voice) -> str | None:
    choice = voice.answers.pop(event["target"], NO_DEFENSE)
    return None if choice == NO_DEFENSE else choice.replace("_", " ").title()


def _margin(voice: Voice) -> str | None:
    """Whose total is the higher, if this viewer sees both."""
    hit, defense = (voice.rolls.get(name, {}).get("total") for name in ("hit", "defense"))
    if hit is None or defense is None:
        return None
    return "tie" if hit == defense else "attacker" if hit > defense else "defender"


def _contest(voice: Voice) -> str:
    """Both rolls, each with its owner."""
    rolls = filter(None, (voice.rolls.pop(name, None) for name in ("hit", "defense")))
    told = [
        f"{voice.name(roll['combatant'])} rolled {rolled(roll)}{'' if 'total' in roll else ' on the die'}"
        for roll in rolls
    ]
    return f": {', '.join(told)}" if told else ""


TELLERS: dict[str, Teller] = {
    "prompt_opened": _prompt_opened,
    "prompt_answered": _prompt_answered,
    "attack_hit": _attack_hit,
    "attack_missed": _attack_missed,
}
