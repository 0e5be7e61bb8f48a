"""schemathesis, against `retcon serve` and the document that it serves. docs/integration.md has the long run."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.processes import environment

ROOT = Path(__file__).parents[3]
SEED = os.environ.get("FUZZ_SEED", "1")
CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance"
)
# A stream's answer never ends, and the service would look up and call the URL of a generated webhook.
LEFT_OUT = "^GET .*/stream$|^POST .*/webhooks$"

# The other routes refuse a player before they read anything.
PLAYERS_ROUTES = r"^GET /v1/encounters/|^POST .*/(commands|disputes)$"


@pytest.mark.parametrize("role", ["gm", "player"])
def test_no_generated_request_gets_a_server_error_or_an_answer_that_breaks_the_document(shared_server, tmp_path, role):
    tally = tmp_path / "tally"
    options = {
        "--checks": CHECKS,
        "--phases": os.environ.get("FUZZ_PHASES", "examples,fuzzing"),
        "--max-examples": os.environ.get("FUZZ_EXAMPLES", "8"),
        "--seed": SEED,
        "--include-name-regex": PLAYERS_ROUTES if role == "player" else ".",
        "--exclude-name-regex": LEFT_OUT,
        "--generation-database": "none",
        "--generation-with-security-parameters": "false",
        "--suppress-health-check": "all",
        "--request-timeout": "90",
        "--max-redirects": "0",
    }
    settings = {"FUZZ_URL": shared_server.url, "FUZZ_ROLE": role, "FUZZ_SEED": SEED, "FUZZ_TALLY": str(tally)}
    hooks = {"SCHEMATHESIS_HOOKS": "tests.api.openapi.fuzz_hooks", "PYTHONPATH": str(ROOT), "NO_PROXY": "*"}
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{shared_server.url}/openapi.json",
        "--no-shrink",
    ]

    run = subprocess.run(
        [*command, *(f"{name}={value}" for name, value in options.items())],
        env=environment(settings | hooks),
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )

    assert run.returncode == 0, run.stdout + run.stderr
    answers = [line.split() for line in tally.read_text().splitlines()]
    found = {operation for operation, status in answers if status not in ("401", "403", "404")}
    assert {"get_state", "get_log", "get_options", "give_command", "create_dispute"} <= found
    assert role == "player" or {"undo", "retcon", "fork", "get_job", "revoke_token", "import_log"} <= found
    assert {"get_state", "get_log", "get_timeline"} <= {operation for operation, status in answers if status == "200"}
