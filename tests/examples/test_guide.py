import re

from tests.support.api import body_of
from tests.support.tools import ROOT

GUIDE = (ROOT / "docs" / "integration.md").read_text(encoding="utf-8")


def test_the_requests_of_the_guide_play_a_shot_and_amend_it(api):
    id = None
    for path, headers, body in re.findall(r"^```http\nPOST (\S+)\n(.*?)\n(\{.*?)^```", GUIDE, re.DOTALL | re.MULTILINE):
        given = dict(line.split(": ") for line in headers.splitlines())
        answer = body_of(api.client.post(path.format(id=id), content=body, headers=given))
        id = id or answer["state"]["id"]

    shot = api.table(id).timeline()[-1]
    assert (shot["origin"], shot["replaces"], shot["command"]["modifier"]) == ("3", 3, -4)
    assert shot["events"][0]["distances"] == {"tok-b7": 30}
