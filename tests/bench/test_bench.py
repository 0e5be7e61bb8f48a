import pytest

from tests.bench.figures import at_least, at_most, compared, interleaved
from tests.bench.run import BENCHMARKS, PAGE, run, with_figures
from tests.bench.sizes import SMOKE


def works(text):
    return [line for line in text.splitlines() if line.startswith("| ")][2:]


def test_a_tiny_run_does_its_work_and_gives_as_many_rows_as_the_page_holds():
    published = PAGE.read_text("utf-8").partition("<!-- figures -->")[2].partition("<!-- /figures -->")[0]
    assert len(works(run(BENCHMARKS, SMOKE))) == len(works(published))


@pytest.mark.parametrize(
    ("goal", "verdict"), [(at_least(2), "met"), (at_least(3), "**missed**"), (at_most(1), "**missed**")]
)
def test_a_goal_is_held_against_the_median_of_the_rounds(goal, verdict):
    cells = compared("work", [1, 4, 90], "other", [1, 2, 10], "/s", goal).cells()
    assert (cells[3], cells[4], cells[6]) == ("2.00×", "1.00 to 9.00", verdict)


def test_no_side_always_goes_first():
    clock = iter(range(4))
    assert interleaved(2, {"a": clock.__next__, "b": clock.__next__}) == {"a": [0, 3], "b": [1, 2]}


def test_new_figures_replace_the_old_and_leave_the_rest_of_the_page():
    page = "Before\n<!-- figures -->\n{}\n<!-- /figures -->\nAfter"
    assert with_figures(page.format("old"), "new") == page.format("new")
