import pytest

from retcon_events.attachments import Attachments
from retcon_events.store import NoSuchLog
from tests.events.logs import Log


def test_records_are_put_replaced_read_and_removed(redis, log):
    table = Attachments(redis, "tokens")
    for field, value in ("a", b"old"), ("a", b"\xff\x00"), ("ü", b""):
        assert table.put(log.id, field, value)
    assert table.all(log.id) == {"a": b"\xff\x00", "ü": b""}
    assert sorted(table.fields(log.id)) == ["a", "ü"]
    assert table.get(log.id, "ü") == b""
    assert table.get_many(log.id, ["absent", "a"]) == [None, b"\xff\x00"]
    assert table.remove(log.id, "a", "absent") == 1
    assert table.get(log.id, "a") is None


def test_adding_keeps_the_first_record_of_a_field(redis, log):
    table = Attachments(redis, "disputes", limit=1)
    assert [table.add(log.id, "a", value) for value in (b"first", b"second")] == [b"first", b"first"]
    assert table.add(log.id, "b", b"no room") is None
    assert table.all(log.id) == {"a": b"first"}
    with pytest.raises(NoSuchLog):
        table.add("absent", "a", b"v")


def test_asking_for_no_records_is_no_error(redis, log):
    table = Attachments(redis, "tokens")
    assert table.get_many(log.id, []) == []
    assert table.remove(log.id) == 0


def test_each_table_of_each_log_is_its_own(redis, store, log):
    Attachments(redis, "tokens").put(log.id, "a", b"v")
    assert Attachments(redis, "webhooks").all(log.id) == Attachments(redis, "tokens").all(Log(store).id) == {}


def test_a_full_table_replaces_but_does_not_add(redis, log):
    table = Attachments(redis, "tokens", limit=2)
    assert [table.put(log.id, field, b"v") for field in "abca"] == [True, True, False, True]
    table.remove(log.id, "b")
    assert table.put(log.id, "c", b"v")


def test_nothing_can_be_attached_to_a_deleted_log(redis, store, log):
    table = Attachments(redis, "tokens")
    store.delete(log.id)
    with pytest.raises(NoSuchLog):
        table.put(log.id, "a", b"v")
    assert table.all(log.id) == {}


@pytest.mark.parametrize("name", ["record", "receipt:k"])
def test_a_table_cannot_take_one_of_the_logs_own_names(name):
    with pytest.raises(ValueError, match=name):
        Attachments(None, name)
