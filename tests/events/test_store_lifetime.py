"""The contract of making a log, and of erasing one."""

import pytest

from retcon_events.attachments import Attachments
from retcon_events.cluster import primary_for
from retcon_events.connection import UNAVAILABLE
from retcon_events.layout import key
from retcon_events.store import PAGE, Fenced, LogExists, NoSuchLog, Receipt
from tests.events.logs import Log, entries, new_id


def keys_of(redis, log_id, pattern="*"):
    return primary_for(redis, key(log_id, "")).keys(key(log_id, pattern))


def interrupted(lines, interruption):
    """The lines, with something happening once the first page has been sent."""
    yield from lines[:PAGE]
    interruption()
    yield from lines[PAGE:]


def test_a_long_log_appears_all_at_once(redis, store):
    log_id, written, looks = new_id(), entries(count=2 * PAGE + 1), []

    def look():
        with pytest.raises(NoSuchLog):
            store.describe(log_id)
        looks.extend(keys_of(redis, log_id))

    store.create(log_id, interrupted(written.lines, look), b"facts")
    assert len(looks) == 1
    assert store.describe(log_id) == (written.head, b"facts")
    assert list(store.lines(log_id, 1, written.head.version)) == written.lines
    assert keys_of(redis, log_id, "staged:*") == []


def test_what_an_abandoned_creation_leaves_will_expire(redis, store):
    log_id = new_id()
    with pytest.raises(ZeroDivisionError):
        store.create(log_id, interrupted(entries(count=PAGE + 1).lines, lambda: 1 / 0), b"facts")
    [left] = keys_of(redis, log_id)
    assert redis.ttl(left) > 0


def test_a_creation_whose_first_pages_were_lost_is_an_outage(redis, store):
    log_id = new_id()
    lines = interrupted(entries(count=3 * PAGE).lines, lambda: redis.delete(*keys_of(redis, log_id)))
    with pytest.raises(UNAVAILABLE):
        store.create(log_id, lines, b"facts")
    with pytest.raises(NoSuchLog):
        store.describe(log_id)


def test_a_page_that_is_resent_is_staged_once(store, monkeypatch):
    log_id, written, stage = new_id(), entries(count=PAGE + 1), store._stage
    monkeypatch.setattr(store, "_stage", lambda *call: (stage(*call), stage(*call)))
    store.create(log_id, written.lines, b"facts")
    assert list(store.scan(log_id, 1000)) == written.lines


def test_a_resent_creation_takes_effect_once_whatever_was_appended_since(redis, store, log):
    log.grow(2)
    store.create(log.id, log.lines[:1], b"facts")
    assert log.stored() == log.lines
    assert keys_of(redis, log.id, "staged:*") == []


def test_another_log_cannot_take_the_id(store, log):
    for lines, facts in (log.lines, b"other facts"), (entries().lines, b"facts"), (entries(count=2).lines, b"facts"):
        with pytest.raises(LogExists):
            store.create(log.id, lines, facts)
    assert store.describe(log.id) == (log.head, b"facts")


def test_a_log_cannot_be_empty(store):
    with pytest.raises(ValueError, match="at least one"):
        store.create(new_id(), [], b"facts")


def test_a_writer_that_is_fenced_in_mid_creation_makes_no_log(store):
    log_id = new_id()
    lines = interrupted(entries(count=PAGE + 1).lines, lambda: store.fence(log_id, "job"))
    with pytest.raises(Fenced):
        store.create(log_id, lines, b"facts", writer="job")
    with pytest.raises(NoSuchLog):
        store.describe(log_id)


def test_deleting_erases_every_key_of_that_log_and_of_no_other(redis, store, log):
    neighbour = Log(store)
    for each in log, neighbour:
        each.add(receipt=Receipt("POST /a:b {c}", b"v"))
        each.add(receipt=Receipt("k", b"v"))
        Attachments(redis, "tokens").put(each.id, "t", b"v")
        Attachments(redis, "snapshots").put(each.id, "s", b"v")
    kept = set(keys_of(redis, neighbour.id))
    store.delete(log.id)
    store.delete(log.id)
    assert keys_of(redis, log.id) == []
    assert set(keys_of(redis, neighbour.id)) == kept


def test_a_fence_outlasts_its_log(store, log):
    store.fence(log.id, "job")
    store.delete(log.id)
    with pytest.raises(Fenced):
        store.create(log.id, log.lines, b"facts", writer="job")
