"""Asking for a job, and asking after it."""

import re
import secrets
import time
from typing import IO, Any

from retcon_events.entries import EMPTY

from ..access import Credential, no_such
from ..intent import Intent
from ..projection import Projection
from .job import Job, Kind, Standing
from .queue import JobQueue
from .records import JobRecords
from .runner import INTERRUPTED, Runner

_ID = re.compile(r"[0-9a-f]{32}")

# Time for a worker that has just taken a job off the queue to say so.
_HANDOVER_SECONDS = 0.25


class JobDesk:
    def __init__(self, records: JobRecords, queue: JobQueue, runner: Runner) -> None:
        self._records, self._queue, self._runner = records, queue, runner

    def submit(
        self,
        kind: Kind,
        intent: Intent,
        head: Projection | None,
        request: dict[str, Any],
        upload: IO[bytes] | None = None,
    ) -> Job:
        """Queue a job, pinned to `head`. A repeat gets the first job, unless that was interrupted."""
        repeat = intent.repeat
        earlier = self._records.get(repeat.name) if repeat else None
        if repeat and earlier:
            repeat.require_same(earlier.fingerprint)
            if self.standing(earlier).error != INTERRUPTED:
                return earlier
        if head:
            intent.require_current(head)
        job = Job(
            id=repeat.name if repeat else secrets.token_hex(16),
            series=earlier.series if earlier else secrets.token_hex(16),
            attempt=secrets.token_hex(16),
            kind=kind,
            credential=intent.credential,
            encounter=head.id if head else None,
            pinned=head.head if head else EMPTY,
            request=request,
            fingerprint=repeat.fingerprint if repeat else "",
        )
        if upload:
            self._records.upload(job, upload)
        standing = self._records.add(job, replacing=earlier is not None)
        if standing.attempt == job.attempt:
            self._queue.put(self._runner.lane(kind), job)
        elif repeat:
            self._records.discard(job)
            repeat.require_same(standing.fingerprint)
        return standing

    def find(self, credential: Credential, job_id: str) -> Job:
        job = self._records.get(job_id) if _ID.fullmatch(job_id) else None
        if job is None or not credential.reaches(job.encounter, job.credential.owner):
            raise no_such("job", job_id)
        credential.require("inspect")
        return job

    def standing(self, job: Job) -> Standing:
        """How far it has come. If its worker has died, this ends it."""
        for pause in (_HANDOVER_SECONDS, 0):
            if standing := self._records.standing(job):
                return standing
            if self._queue.holds(self._runner.lane(job.kind), job):
                return Standing("queued")
            time.sleep(pause)
        self._records.finish(job, concluded := self._runner.conclude(job, INTERRUPTED))
        return self._records.standing(job) or concluded

    def wait(self, job: Job, seconds: float) -> Standing:
        start = time.monotonic()
        while not (standing := self.standing(job)).finished and (waited := time.monotonic() - start) < seconds:
            time.sleep(min(0.1, 0.002 + waited / 10))
        return standing

    def erase(self, encounter: str) -> None:
        self._records.erase(encounter)
