"""The one place where the parts are put together."""

from redis import Redis

from retcon_events.connection import connect
from retcon_events.store import LogStore
from retcon_events.subscriptions import Subscriptions

from .app.audit.auditor import Auditor
from .app.copies import Copies
from .app.corrections import Corrections
from .app.directory import Directory
from .app.disputes.desk import Disputes
from .app.disputes.docket import Docket
from .app.encounters import Encounters
from .app.history import History
from .app.jobs.desk import JobDesk
from .app.jobs.job import Task
from .app.jobs.queue import JobQueue, RQQueue
from .app.jobs.records import JobRecords
from .app.jobs.runner import Runner
from .app.keys import Keys
from .app.ledger import Ledger
from .app.once import Once
from .app.projector import Projector
from .app.push.feed import Feeds
from .app.push.streams import Streams
from .app.rate_limit import RateLimit
from .app.referee import Referee
from .app.report.reporter import Reporter
from .app.revisions import Revisions
from .app.service import Service
from .app.snapshots import Snapshots
from .app.tokens import Tokens
from .app.webhooks.courier import LANE as WEBHOOKS
from .app.webhooks.courier import Courier
from .app.webhooks.desk import Webhooks
from .app.webhooks.errands import Errands
from .app.webhooks.post import Post
from .app.webhooks.shelf import Shelf
from .app.webhooks.targets import Resolve, Targets, resolve_by_dns
from .settings import Settings, SettingsError


def build(
    settings: Settings, *, redis: Redis | None = None, queue: JobQueue | None = None, resolve: Resolve = resolve_by_dns
) -> Service:
    """Call this in each process, after any fork. `redis` and `queue` stand in for those that the settings name."""
    redis = redis or connect(_store_url(settings))
    queue = queue or RQQueue(_queue_url(settings), also_needs=(WEBHOOKS,) if settings.webhook_targets else ())
    store, subscriptions = LogStore(redis, settings.wait_replicas), Subscriptions(redis)
    snapshots, directory, records, once = Snapshots(redis), Directory(redis), JobRecords(redis), Once(redis, store)
    keys = Keys(redis, settings.api_key)
    tokens = Tokens(redis, keys, once, subscriptions, directory)

    projector = Projector(store, snapshots)
    history = History(store, projector)
    ledger = Ledger(store, projector, snapshots, directory)
    docket, revisions = Docket(redis), Revisions(store)
    disputes = Disputes(docket, store, history, revisions, once, subscriptions)
    feeds = Feeds(store, projector, history, disputes)
    shelf, targets = Shelf(redis), Targets(settings.webhook_targets, resolve)
    errands = Errands(shelf, Post(targets, settings.webhook_redirects), keys, projector, history, disputes)
    corrections = Corrections(store, projector, ledger, history, disputes)
    copies = Copies(store, projector, history, directory, records, docket)
    auditor = Auditor(redis, store, projector, snapshots)
    runner = Runner(
        records,
        queue,
        {
            "undo": Task("quick", corrections.undo, corrections.recover),
            "redo": Task("quick", corrections.redo, corrections.recover),
            "retcon": Task("quick", corrections.retcon, corrections.recover),
            "audit": Task("slow", auditor.run),
            "fork": Task("slow", copies.fork, copies.recover),
            "import": Task("slow", copies.take_in, copies.recover),
        },
    )
    return Service(
        redis=redis,
        store=store,
        subscriptions=subscriptions,
        keys=keys,
        rate_limit=RateLimit(redis, settings.rate_limit),
        tokens=tokens,
        projector=projector,
        encounters=Encounters(store, projector, history, directory),
        referee=Referee(store, projector, ledger, history),
        history=history,
        streams=Streams(feeds, subscriptions, tokens, keys, settings.stream_limit),
        webhooks=Webhooks(shelf, targets, disputes, once, subscriptions),
        courier=Courier(shelf, errands, subscriptions),
        disputes=disputes,
        reporter=Reporter(store, history, revisions),
        copies=copies,
        auditor=auditor,
        queue=queue,
        runner=runner,
        jobs=JobDesk(records, queue, runner),
    )


def _store_url(settings: Settings) -> str:
    if not settings.redis_url:
        raise SettingsError("REDIS_URL is not set. Set it, or use `retcon serve`, which runs a store of its own.")
    return settings.redis_url


def _queue_url(settings: Settings) -> str:
    url = settings.queue_url or _store_url(settings)
    if "+cluster://" in url:
        raise SettingsError(
            "RQ does not run on Redis Cluster. Set RETCON_QUEUE_URL to a single server or a sentinel set."
        )
    return url
