import json
import re
import sys
from datetime import UTC, datetime

import httpx
import pytest
from standardwebhooks import Webhook

from tests.support.api import Api, sheet
from tests.support.processes import Background, Served, wait_until
from tests.support.tools import ROOT


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("bot"), {"RETCON_WEBHOOK_TARGETS": "127.0.0.1"}) as served:
        yield served


@pytest.fixture
def gm(served):
    with served.client() as client:
        yield Api(client).create(sheet("vex", visibility="open"), sheet("cass", visibility="hidden"))


@pytest.fixture
def bot(served, gm, tmp_path):
    command = [sys.executable, ROOT / "examples" / "bot" / "bot.py", served.url, gm.id, "--port", "0"]
    with Background(command, tmp_path / "bot.log", {"RETCON_TOKEN": gm.token("gm")["token"], "no_proxy": "*"}) as bot:
        bot.wait_for("Listening at")
        yield bot


def said(bot, gm):
    """What it has done in its channel, once it has caught up."""
    wait_until(lambda: gm.get("/webhooks").json()["webhooks"][0]["pending"] == 0, "all is delivered")
    return bot.output().splitlines()[1:]


def test_it_posts_each_ruling_and_edits_only_what_a_correction_changes(bot, gm):
    gm.do("apply_damage", target="vex", amount=5)
    gm.do("set_condition", combatant="vex", condition="on fire")
    gm.do("set_condition", combatant="vex", condition="prone")
    gm.do("apply_damage", target="cass", amount=1)
    gm.retcon({"op": "amend", "origin": "2", "patch": {"amount": 1}}, {"op": "drop", "origin": "4"})
    gm.undo()
    text = {entry["version"]: entry.get("text") for entry in gm.seen_by("spectator").log()}

    assert said(bot, gm) == [
        *(f"post {version} {text[version]}" for version in (2, 3, 4)),
        f"edit 2 {text[7]}",
        f"edit 4 ~~{text[4]}~~",
        f"edit 2 {text[2]}",
        f"edit 4 {text[4]}",
    ]
    assert bot.stop() == 0
    assert gm.get("/webhooks").json() == {"webhooks": []}


def test_it_refuses_a_delivery_that_is_unsigned_or_signed_with_another_secret(bot, gm):
    url, now = re.search(r"http://\S+", bot.output())[0], datetime.now(UTC)
    body = json.dumps({"type": "entry", "data": {"version": 9, "kind": "command", "origin": "9", "text": "Not ours"}})
    signature = Webhook(b"another secret").sign("msg_1", now, body)
    signed = {"webhook-id": "msg_1", "webhook-timestamp": str(int(now.timestamp())), "webhook-signature": signature}

    for headers in ({}, signed):
        assert httpx.post(url, content=body, headers=headers, trust_env=False).status_code == 401
    assert said(bot, gm) == []
