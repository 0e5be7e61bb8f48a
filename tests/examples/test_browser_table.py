import pytest
from playwright.sync_api import expect

from tests.support.api import Api, sheet
from tests.support.processes import Served
from tests.support.sites import site
from tests.support.tools import ROOT

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def sit_down(page):
    with site(ROOT / "examples" / "browser") as url:
        yield lambda served, table, token: page.goto(
            f"{url}/#service={served.url}&encounter={table.id}&ticket={token['ticket']}"
        )


def start(api):
    return api.create(sheet("vex", name="Vex"), sheet("brute", name=MARKUP), sheet("cass", visibility="hidden"))


def versions_received(page):
    """A list that fills as Chromium's own EventSource takes entries."""
    versions, devtools = [], page.context.new_cdp_session(page)
    devtools.on(
        "Network.eventSourceMessageReceived",
        lambda event: event["eventName"] == "message" and versions.append(int(event["eventId"])),
    )
    devtools.send("Network.enable")
    return versions


def expect_table(page, player, vex, standing, struck=()):
    """The cards that stand are those of the timeline, each with its text as it is now."""
    in_force = {entry["origin"]: entry["text"] for entry in player.timeline() if entry.get("kind") == "command"}
    assert sorted(in_force) == standing
    expect(page.locator("[data-combatant=vex]")).to_have_text(f"Vex: {vex}/20")
    expect(page.locator("[data-combatant=vex] meter")).to_have_attribute("value", str(vex))
    expect(page.locator("#chat li:not(.cancelled)")).to_have_text([in_force[origin] for origin in standing])
    assert [card.get_attribute("data-origin") for card in page.locator("#chat .cancelled").all()] == list(struck)


def test_cards_and_bars_stay_right_through_an_undo_a_retcon_and_a_restart(page, console, sit_down, tmp_path):
    console.allow(r"net::ERR_(CONNECTION_|INCOMPLETE_CHUNKED|EMPTY_RESPONSE|INTERNET_DISCONNECTED).*/stream")
    received = versions_received(page)
    with Served(tmp_path) as served, served.client() as client:
        gm = start(Api(client))
        player = gm.seen_by("player", "vex")
        gm.do("apply_damage", target="vex", amount=5)
        sit_down(served, gm, gm.token("player", "vex"))
        gm.do("apply_damage", target="cass", amount=1)
        gm.do("apply_damage", target="brute", amount=2)
        gm.do("apply_damage", target="vex", amount=3)
        expect_table(page, player, 12, ["2", "4", "5"])
        expect(page.locator("[data-combatant]:not([data-combatant=vex])")).to_have_text([f"{MARKUP}: hurt"])
        first_card = page.locator("[data-origin='2']").element_handle()

        gm.undo()
        expect_table(page, player, 15, ["2", "4"], struck=["5"])

        served.kill()
        expect(page.locator("#status")).to_have_text("Reconnecting…")
        # The page is held back until the retcon has been written, so it must catch up by Last-Event-ID.
        page.context.set_offline(True)
        served.start()
        gm.retcon({"op": "amend", "origin": "2", "patch": {"amount": 1}}, {"op": "drop", "origin": "4"})
        page.context.set_offline(False)
        expect_table(page, player, 19, ["2"], struck=["4", "5"])
        assert received == [entry["version"] for entry in gm.log()]
        assert first_card.evaluate("card => card.isConnected && card.className") == "amended"

        gm.undo()
        expect_table(page, player, 15, ["2", "4"], struck=["5"])
        gm.redo()
        expect_table(page, player, 19, ["2"], struck=["4", "5"])


def test_it_outlasts_a_proxy_s_error_and_says_when_its_ticket_is_revoked(
    page, console, sit_down, shared_server, live_api
):
    console.allow("status of (401|502)")
    gm = start(live_api)
    token = gm.token("spectator")
    page.route(
        "**/stream?*", lambda route: route.fulfill(status=502, headers={"Access-Control-Allow-Origin": "*"}), times=1
    )

    sit_down(shared_server, gm, token)
    expect(page.locator("#tokens li")).to_have_count(2)
    live_api.client.delete(f"{gm.path}/tokens/{token['id']}")

    expect(page.locator("#status")).to_contain_text("revoked")
