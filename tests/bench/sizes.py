"""How much work a run does."""

from typing import NamedTuple


class Sizes(NamedTuple):
    rounds: int = 7
    encounters: int = 100
    connections: int = 16
    commands: int = 2000  # On each side, in each round.
    events: int = 10_000
    short_and_long: tuple[int, int] = (500, 50_000)
    samples: int = 15  # Of each quick request, in each round.
    small_and_large: tuple[int, int] = (1000, 10_000)
    job_rounds: int = 5
    entries_kept: int = 150  # In each encounter, when the store is weighed.


FULL = Sizes()
SMOKE = Sizes(1, 2, 2, 12, 60, (6, 12), 1, (6, 12), 1, 4)
