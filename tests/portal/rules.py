"""The lines of access_rules.txt."""

import json
from collections import defaultdict
from pathlib import Path
from string import Template

LOWEST = {"anyone": "visitor", "user": "outsider", "admin": "owner"}


def rules(ids):
    """The lowest rank admitted, the method, the address and the body. A missing id is 1."""
    template = Template((Path(__file__).parent / "access_rules.txt").read_text())
    for line in template.substitute(defaultdict(lambda: 1, ids)).splitlines():
        if line and not line.startswith("#"):
            rule, method, address, *body = line.split(maxsplit=3)
            address = address if address.startswith("/") else f"/api/v1/{address}"
            yield LOWEST.get(rule, rule), method, address, json.loads(body[0]) if body else None
