import hashlib
import json
import re

import rfc8785

from retcon_events import read_entry
from retcon_events.chain import follows, hash_in, link, write
from retcon_events.entries import EMPTY, Batch, Head
from tests.events.logs import draft, entries


def test_a_hash_can_be_checked_with_nothing_of_ours():
    written = write(EMPTY, [draft("create"), draft(command={"note": 'é😀\n"', "distance": 2.50, "whole": 3.0})])
    previous = ""
    for line in written.lines:
        entry = json.loads(line)
        claimed = entry.pop("hash")
        assert claimed == hashlib.sha256(previous.encode() + rfc8785.dumps(entry)).hexdigest() == hash_in(line)
        assert link(previous, entry) == (claimed, line)
        previous = claimed
    assert written.head == Head(2, previous)
    assert written.documents == [json.loads(line) for line in written.lines]


def test_a_batch_is_numbered_from_the_head():
    first, second = map(read_entry, entries(Head(6, "a" * 64), 2).lines)
    assert [(entry.version, entry.parent, entry.origin) for entry in (first, second)] == [(7, 6, "7"), (8, 7, "8")]
    assert first.batch == second.batch == Batch(7, 8)
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", first.at)


def test_a_draft_may_name_its_parent_and_origin():
    entry = read_entry(write(Head(6, "a" * 64), [draft(parent=2, origin="3", replaces=3)]).lines[0])
    assert (entry.version, entry.parent, entry.origin, entry.replaces) == (7, 2, "3", 3)


def test_the_same_draft_never_gives_the_same_hash():
    one, other = (read_entry(entries().lines[0]) for _ in range(2))
    assert len(bytes.fromhex(one.salt)) == 16
    assert one.salt != other.salt
    assert one.hash != other.hash


def test_a_line_follows_only_the_hash_that_it_was_written_after():
    first, second = entries(count=2).lines
    assert follows("", first)
    assert follows(hash_in(first), second)
    assert not follows("", second)


def test_no_byte_of_a_line_can_be_changed_or_cut():
    [line] = entries().lines
    for at in range(len(line)):
        assert not follows("", line[:at] + bytes([line[at] ^ 1]) + line[at + 1 :])
        assert not follows("", line[:at])
