"""Taking a command: decide it on the newest state, and append what happened."""

from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

import msgspec

from retcon.rules.decide import RULES, decide, read_command
from retcon.rules.dice import Dice, seeded
from retcon.rules.events.base import AnyFight
from retcon.rules.refusal import Refusal
from retcon_events.entries import Draft
from retcon_events.store import LogStore, Receipt

from .history import History
from .intent import Intent
from .ledger import Ledger, prepare, span_in
from .moments import Moment
from .projection import Projection
from .projector import Projector
from .turnstile import Turnstile

Judge = Callable[[Projection], tuple[Draft, AnyFight]]


class Referee:
    """Racing commands are each decided on the state that the one before left: none is lost, or refused for the race."""

    def __init__(self, store: LogStore, projector: Projector, ledger: Ledger, history: History) -> None:
        self._store, self._projector, self._ledger, self._history = store, projector, ledger, history
        self._locks: WeakValueDictionary[str, Turnstile] = WeakValueDictionary()

    def command(self, known: Projection, intent: Intent, document: Any) -> Moment:
        credential = intent.credential

        def judge(head: Projection) -> tuple[Draft, AnyFight]:
            command = read_command(head.ruleset, document)
            intent.require_current(head)
            head.require_unsealed()
            dice = Dice(seeded(head.facts.seed))
            events, fight = decide(head.ruleset, head.fight, command, str(head.version + 1), dice, seat=credential.seat)
            stored = msgspec.to_builtins(events)
            return Draft(kind="command", rules=RULES, by=credential.author, command=document, events=stored), fight

        return self._write(known.id, intent, judge)

    def seal(self, known: Projection, intent: Intent) -> Moment:
        def judge(head: Projection) -> tuple[Draft, AnyFight]:
            intent.require_current(head)
            head.require_unsealed()
            by, seed = intent.credential.author, head.facts.seed.hex()
            return Draft(kind="seal", rules=RULES, by=by, command={"type": "seal"}, events=[], seed=seed), head.fight

        return self._write(known.id, intent, judge)

    def _write(self, encounter: str, intent: Intent, judge: Judge) -> Moment:
        # The store settles every race. The lock only keeps this process from racing itself, which wastes its time.
        with self._locks.setdefault(encounter, Turnstile()):
            outcome = self._append(self._projector.recent(encounter), intent, judge)
        if isinstance(outcome, Moment):
            return outcome
        span = span_in(outcome)
        if intent.repeat:
            intent.repeat.require_same(span.fingerprint)
        return next(self._history.moments(self._projector.head(encounter), span.first, span.last))

    def _append(self, head: Projection, intent: Intent, judge: Judge) -> Moment | Receipt:
        name, fingerprint = (intent.repeat.name, intent.repeat.fingerprint) if intent.repeat else (None, "")
        while True:
            try:
                batch = prepare(head, head, [judge(head)])
                hindrance = self._ledger.append(batch, name, fingerprint)
            except Refusal:
                # A refusal counts only if it was made on the newest state, and this is no repeat.
                newest = self._projector.head(head.id)
                if newest.hash != head.hash:
                    head = newest
                    continue
                if name and (receipt := self._store.receipt(head.id, name)):
                    return receipt
                raise
            if hindrance is None:
                return batch.moments[0]
            if isinstance(hindrance, Receipt):
                return hindrance
            head = self._projector.catch_up(head, hindrance)
