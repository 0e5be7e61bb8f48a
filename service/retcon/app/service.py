"""The parts of the service, as the API, the workers and the command line are handed them."""

from dataclasses import dataclass

from redis import Redis

from retcon_events.store import LogStore
from retcon_events.subscriptions import Subscriptions

from .audit.auditor import Auditor
from .copies import Copies
from .disputes.desk import Disputes
from .encounters import Encounters
from .history import History
from .jobs.desk import JobDesk
from .jobs.queue import JobQueue
from .jobs.runner import Runner
from .keys import Keys
from .projector import Projector
from .push.streams import Streams
from .rate_limit import RateLimit
from .referee import Referee
from .report.reporter import Reporter
from .tokens import Tokens
from .webhooks.courier import Courier
from .webhooks.desk import Webhooks


@dataclass(frozen=True, kw_only=True)
class Service:
    redis: Redis
    store: LogStore
    subscriptions: Subscriptions
    keys: Keys
    rate_limit: RateLimit
    tokens: Tokens
    projector: Projector
    encounters: Encounters
    referee: Referee
    history: History
    streams: Streams
    webhooks: Webhooks
    courier: Courier
    disputes: Disputes
    reporter: Reporter
    copies: Copies
    auditor: Auditor
    queue: JobQueue
    runner: Runner
    jobs: JobDesk
