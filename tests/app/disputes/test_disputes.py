import json

import pytest

from retcon.app.disputes import desk, docket
from tests.support.api import body_of, code_of, in_process, sheet
from tests.support.processes import wait_until

COVER = {"op": "amend", "origin": "3", "patch": {"modifier": -4}}


@pytest.fixture
def table(api):
    """Entry 3 is Vex's blow, and entry 4 is about someone hidden."""
    table = api.create("vex", sheet("brute", reaction="take"), sheet("vex", visibility="hidden") | {"id": "ghost"})
    table.do("advance_tick", rolls={"initiative.vex": [10], "initiative.brute": [1], "initiative.ghost": [1]})
    table.do("declare_attack", attacker="vex", target="brute", rolls={"hit": [1]})
    table.do("heal", target="ghost", amount=1)
    return table


def flag(table, origin="3", text="He was in cover"):
    return body_of(table.post("/disputes", {"origin": origin, "text": text}), 201)


def listed(table, **query):
    return body_of(table.get("/disputes", **query))["disputes"]


def test_a_player_flags_a_ruling_and_the_log_does_not_move(table):
    raised = flag(table.seen_by("player", "brute"))
    assert (raised["status"], raised["version"], raised["text"]) == ("open", 3, "He was in cover")
    assert listed(table) == [raised]
    assert table.state()["version"] == 4
