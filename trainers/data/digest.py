"""Names cached results and resumable runs after whatever they depend on."""

import hashlib
import json


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()
