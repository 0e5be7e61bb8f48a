"""The events that all rulesets share."""

from typing import Any

from . import blows, clock, health, roster


def shared_events(sheet: Any, settings: Any, attack: Any) -> tuple[Any, ...]:
    """Their types, for a ruleset with those kinds of sheet, settings and attack."""
    return (
        roster.EncounterCreated[settings],
        roster.EncounterUpdated[settings],
        roster.EncounterEnded,
        roster.CombatantJoined[sheet],
        roster.CombatantUpdated[sheet],
        roster.CombatantLeft,
        roster.ReactionSet,
        clock.RoundStarted,
        clock.TurnScheduled,
        clock.TurnStarted,
        clock.TurnSpent,
        clock.TurnLost,
        clock.TurnEnded,
        clock.TurnsSkipped,
        clock.ClockStopped,
        clock.Acted,
        blows.DiceRolled,
        blows.FacesHeld,
        blows.PromptOpened[attack],
        blows.PromptAnswered,
        blows.PromptClosed,
        blows.AttackDeclared,
        blows.AttackHit,
        blows.AttackMissed,
        health.DamageTaken,
        health.DamageReduced,
        health.CostPaid,
        health.Healed,
        health.TrackSet,
        health.ConditionSet,
        health.ConditionsChanged,
        health.EntanglementChanged,
        health.Struggled,
        health.EffectAdded,
        health.EffectEnded,
    )
