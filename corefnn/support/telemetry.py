"""Keeps the libraries that corefnn starts from reporting on its users. docs/install.md says what each would send."""

import os
import sys

SWITCHES = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "RAY_USAGE_STATS_ENABLED": "0"}


def switch_off() -> None:
    """Each library reads its variable as it is imported, and worker processes inherit it. A user's own value stays."""
    unset = {variable: value for variable, value in SWITCHES.items() if not os.environ.get(variable)}
    os.environ.update(unset)
    # The program may have imported these before corefnn.
    if "ORT_DISABLE_TELEMETRY" in unset and (onnxruntime := sys.modules.get("onnxruntime")):
        onnxruntime.disable_telemetry_events()
    if "HF_HUB_DISABLE_TELEMETRY" in unset and (constants := sys.modules.get("huggingface_hub.constants")):
        vars(constants)["HF_HUB_DISABLE_TELEMETRY"] = True
