import json

from playwright.sync_api import expect

from tests.support.processes import Served


def test_the_docs_page_runs_an_example_with_no_outside_request(page, shared_server):
    page.goto(f"{shared_server.url}/docs")
    page.get_by_role("button", name="Authorize").click()
    page.locator("#auth-bearer-value").fill(Served.KEY)
    page.get_by_role("button", name="Apply credentials").first.click()
    page.locator(".btn-done").first.click()

    operation = page.locator("#operations-Encounters-create_encounter")
    operation.get_by_text("Start an encounter").click()
    operation.get_by_role("button", name="Try it out").click()
    operation.get_by_role("button", name="Execute").click()

    answer = operation.locator(".live-responses-table .response")
    expect(answer.locator(".response-col_status")).to_have_text("201")
    assert json.loads(answer.locator(".highlight-code pre").text_content())["state"]["name"] == "Bank job"
