import pytest

from tests.support.browser import Console


@pytest.mark.parametrize(
    ("script", "reported"),
    [("console.error('spilled')", "spilled"), ("throw new Error('dropped')", "Uncaught: Error: dropped")],
)
def test_a_page_s_errors_are_caught_unless_the_test_allows_them(browser, script, reported):
    console = Console()
    with browser.new_context() as context:
        console.watch(context)
        context.new_page().set_content(f"<script>{script}</script>")

    [error] = console.unexpected()
    assert error.startswith(reported)
    console.allow(reported)
    assert console.unexpected() == []
