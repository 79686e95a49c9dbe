"""Check the API against its own OpenAPI schema: `python -m tests.validation.api_schema [N]`.

schemathesis sends N made-up requests to each operation of a scratch portal, with real ids mixed in.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.portal.furnishing import furnish_portal
from tests.serving import Portal

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
)


def main(examples="20"):
    with tempfile.TemporaryDirectory() as home, Portal(Path(home)) as portal:
        furnish_portal(portal, "Schema")
        command = [
            *("schemathesis", "run", f"{portal.url}/api/v1/schema/", "--seed", "0"),
            *("--header", f"Authorization: {portal.api.headers['Authorization']}"),
            *("--checks", ",".join(CHECKS), "--max-examples", examples, "--no-shrink"),
            *("--exclude-operation-id", "tokens_destroy"),  # it would revoke the run's own token
        ]
        # Deleting comes last, so that all else is tried on things that exist.
        failures = [
            subprocess.run([*command, which, "DELETE"], cwd=home).returncode
            for which in ("--exclude-method", "--include-method")
        ]
        print(portal.log.read_text()[-20_000:])
    return max(failures)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
