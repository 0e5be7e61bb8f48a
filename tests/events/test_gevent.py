import json
import subprocess
import sys

import pytest

from tests.support.processes import PATIENCE


@pytest.mark.parametrize("fixture", ["single_url", "cluster_url", "sentinel_url"])
def test_two_thousand_greenlets_share_one_subscriber_and_a_bounded_pool(request, fixture):
    command = [sys.executable, "-m", "tests.events.crowd", request.getfixturevalue(fixture), "2000"]
    crowd = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True, timeout=PATIENCE)
    assert (crowd.returncode, crowd.stderr) == (0, "")
    seen = json.loads(crowd.stdout)
    assert seen["read"] == 2000
    assert [count for count in seen["channels"] if count > 1] == [100]  # Each sentinel has one channel of its own.
    assert 1 < seen["pooled"] <= 64
