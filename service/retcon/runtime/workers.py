"""The job workers: one process for each lane, so that a long audit never makes an undo wait."""

from collections.abc import Mapping

from retcon.app.jobs.queue import LANES, work
from retcon.runtime.parts import Part, retcon_command
from retcon.settings import Settings
from retcon.wiring import build


def worker_parts(environment: Mapping[str, str]) -> list[Part]:
    return [Part(f"{lane} worker", retcon_command("worker", "--lane", lane), environment) for lane in LANES]


def work_in_lane(settings: Settings, lane: str) -> None:
    service = build(settings)
    work(service.queue, service.runner.run, lane)
