"""Keeps the libraries that corefnn starts from reporting on its users."""

import os

SWITCHES = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "RAY_USAGE_STATS_ENABLED": "0"}


def switch_off() -> None:
    """Each library reads its variable as it is imported, and worker processes inherit it. A user's own value stays."""
    for variable, value in SWITCHES.items():
        os.environ[variable] = os.environ.get(variable) or value
