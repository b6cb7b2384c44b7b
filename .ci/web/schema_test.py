"""Requests generated from the OpenAPI description must get documented answers, and no 500."""

import subprocess
import sys
import tempfile
from pathlib import Path

from harness import EXAMPLES, cribcheck, server

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,ignored_auth"

with tempfile.TemporaryDirectory() as folder:
    cribcheck(Path(folder), "ingest", "--index", "index", EXAMPLES / "sources")
    with server(Path(folder) / "index") as link:
        address, token = link.split("#token=")
        command = [Path(sys.executable).absolute().with_name("schemathesis"), "run", f"{address}v1/openapi.json"]
        options = ["--header", f"Authorization: Bearer {token}", "--checks", CHECKS, "--max-examples", "25", "--seed", "1"]
        # The generator itself discards many of the ids that it makes for a path.
        options += ["--suppress-health-check", "filter_too_much,too_slow"]
        sys.exit(subprocess.run([*command, *options], cwd=folder).returncode)
