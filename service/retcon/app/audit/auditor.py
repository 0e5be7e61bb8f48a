"""Auditing a stored log. It is read afresh, and what was derived from it is checked against the fold and rebuilt."""

from collections.abc import Iterable

import msgspec

from retcon_events.store import LogStore

from ..jobs.job import Job, Progress
from ..projection import Facts
from ..projector import Projector
from ..snapshots import Snapshots
from .examiner import Examiner
from .verdict import Verdict


class Auditor:
    def __init__(self, store: LogStore, projector: Projector, snapshots: Snapshots) -> None:
        self._store, self._projector, self._snapshots = store, projector, snapshots

    def run(self, job: Job, progress: Progress) -> Verdict:
        return self.audit(job.encounter or "", progress)

    def audit(self, encounter: str, progress: Progress) -> Verdict:
        head, stored = self._store.describe(encounter)
        passes = iter([(0.0, 0.1), (0.1, 1.0)])

        def read() -> Iterable[bytes]:
            return progress.track(self._store.scan(encounter, head.version), head.version, *next(passes))

        examiner = Examiner(read, head, encounter, msgspec.json.decode(stored, type=Facts))
        verdict, saved, cached = (
            examiner.verdict,
            self._snapshots.versions(encounter),
            self._projector.cached(encounter),
        )
        for entry, state in examiner.states():
            # What is folded from a damaged log must not replace what was derived from the sound one.
            sound = all(finding.kind == "projection" for finding in verdict.findings)
            if sound and entry.version in saved and self._snapshots.mend(state):
                verdict.find(entry.version, "projection", "Its snapshot differed from the fold, and has been rebuilt.")
            if sound and cached and cached.hash == entry.hash and cached.fight != state.fight:
                verdict.find(entry.version, "projection", "Its cached state differed from the fold, and was dropped.")
        if not verdict.ok:
            self._projector.forget(encounter)
        return verdict
