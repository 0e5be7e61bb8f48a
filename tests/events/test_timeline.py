import random

import fakeredis
import pytest

from retcon_events.entries import DamagedLog
from retcon_events.store import PAGE, LogStore
from retcon_events.timeline import Difference, Timeline
from tests.events.logs import Log, draft


@pytest.fixture
def store():
    return LogStore(fakeredis.FakeRedis(server=fakeredis.FakeServer()))


@pytest.fixture
def timeline(store, log):
    return Timeline(store, log.id)


def in_force(timeline, head):
    return [link.version for link in timeline.back_from(head) if link.kind in ("command", "retcon")][::-1]


def test_an_undone_entry_is_off_the_timeline(log, timeline):
    log.add(), log.add(), log.add(draft("undo", parent=2)), log.add()
    assert [link.version for link in timeline.back_from(5)] == [5, 4, 2, 1]
    assert [version for version in range(8) if timeline.holds(5, version)] == [1, 2, 4, 5]


def test_creation_and_a_reseed_are_no_steps(log, timeline):
    log.add(draft("reseed"))
    assert timeline.before_last_step(2) is None
    log.add(), log.add(draft("reseed"))
    assert timeline.before_last_step(4) == 2


def test_a_retcon_is_one_step(log, timeline):
    log.add(), log.add(), log.add()
    log.add(draft("retcon", parent=2), draft(), draft())
    assert timeline.before_last_step(7) == 4
    assert timeline.difference(4, 7) == Difference(cancelled=[3, 4], restored=[5, 6, 7])


@pytest.mark.parametrize("seed", range(5))
def test_undo_and_redo_behave_as_an_editors_two_stacks(log, timeline, seed):
    chance, now, past, future = random.Random(seed), [], [], []
    for _ in range(80):
        head, before = log.head.version, now
        back, forward = timeline.before_last_step(head), timeline.left_by_last_undo(head)
        assert (back is not None, forward is not None) == (bool(past), bool(future))
        move = chance.choice(["command", "retcon"] + ["undo"] * 3 * bool(past) + ["redo"] * 3 * bool(future))
        if move == "undo":
            log.add(draft("undo", parent=back))
            now, future = past.pop(), [*future, now]
        elif move == "redo":
            log.add(draft("redo", parent=forward))
            now, past = future.pop(), [*past, now]
        elif move == "command":
            log.add()
            now, past, future = [*now, head + 1], [*past, now], []
        else:
            # It goes back past whole steps only, so that what an undo must bring back is plain.
            kept = chance.choice([*past, now])
            log.add(draft("retcon", parent=kept[-1] if kept else 1), draft())
            now, past, future = [*kept, head + 1, head + 2], [*past, now], []
        assert in_force(timeline, log.head.version) == now
        assert timeline.difference(head, log.head.version) == Difference(
            sorted({*before} - {*now}), sorted({*now} - {*before})
        )


def test_a_short_walk_reads_little_of_a_long_log_and_a_long_one_reads_pages(store, log, timeline, monkeypatch):
    log.grow(4 * PAGE)
    log.add()
    read, sizes = store.read, []
    monkeypatch.setattr(store, "read", lambda *asked: sizes.append(asked[2] - asked[1] + 1) or read(*asked))
    head = log.head.version
    assert timeline.before_last_step(head) == head - 1
    assert timeline.holds(head, head - 3)
    assert sum(sizes) <= 8
    assert [link.version for link in timeline.back_from(head)] == list(range(head, 0, -1))
    assert len(sizes) < 12
    assert max(sizes) <= PAGE


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (b'"parent":1', b'"parent":2', "is out of place"),
        (b'"version":2', b'"version":9', "is out of place"),
        (b'"kind":"command"', b'"kind":"\xff"', "cannot be read"),
        (b"{", b"[", "cannot be read"),
    ],
)
def test_a_damaged_entry_ends_the_walk_with_its_version(store, old, new, fault):
    log = Log(store)
    log.add()
    store.create("damaged", [log.lines[0], log.lines[1].replace(old, new)], b"facts")
    with pytest.raises(DamagedLog, match=f"Entry 2 {fault}"):
        list(Timeline(store, "damaged").back_from(2))
