"""The README's examples run, and the manual's links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "clients/typescript/README.md"]


def test_the_examples_print_what_their_comments_say(shared_server, tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    script = "".join(block for block in blocks if "$FIGHT" in block)
    (tmp_path / ".venv").symlink_to(sys.prefix)
    environment = os.environ | {"KEY": shared_server.key, "URL": shared_server.url, "no_proxy": "*"}
    run = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
    promised = [comment.strip("…") for comment in re.findall(r"^# (.*)", script, re.MULTILINE)]
    assert len(promised) == 3
    assert [line for line in promised if line not in run.stdout] == [], run.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file(page):
    targets = re.findall(r"\]\((?!https?://|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_into_a_page_leads_to_a_heading(page):
    def anchors(target):
        headings = re.findall(r"^#+ (.*)", (page.parent / (target or page.name)).read_text(), re.MULTILINE)
        return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]

    links = re.findall(r"\]\((?!https?://)([^)#]*)#([^)]+)", page.read_text())
    assert [(target, anchor) for target, anchor in links if anchor not in anchors(target)] == []


def test_the_readme_lists_every_page():
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in PAGES[0].read_text()] == []


def test_the_manual_names_every_setting_that_is_read_and_no_other():
    def settings_in(*files):
        return {name for file in files for name in re.findall(r"\bRETCON_[A-Z_]+", file.read_text())}

    for_compose_alone = {"RETCON_PUBLISH"}
    assert settings_in(ROOT / "docs/running.md") - for_compose_alone == settings_in(*ROOT.glob("service/**/*.py"))
