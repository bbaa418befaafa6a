"""Brings the configs that users saved with earlier releases up to date."""

import warnings
from pathlib import Path
from typing import Any

from corefnn.errors import CorefnnError, CorefnnWarning

_PARSED_KEYS = {"model", "detector", "window", "copies", "consistent_names", "pipeline"}
_PARSED_METHOD_KEYS = {"name", "loss", "C", "antecedent", "batch_tokens", "teacher", "raw_text", "window"}
_PARSED_METHOD_KEYS |= {"missed_link_cost", "false_link_cost"}
_NO_LONGER_PACKAGED = ("transformer", "fiction")


def with_engine_section(settings: dict[str, Any], engine: str | None) -> dict[str, Any]:
    """Release 0.1.0 had ``for_engine``: by the engine of ``init``, keys that replace the file's own."""
    sections = settings.get("for_engine", {})
    if not (isinstance(sections, dict) and all(isinstance(section, dict) for section in sections.values())):
        raise CorefnnError("for_engine must hold keys and values under each engine's name")
    return {key: value for key, value in settings.items() if key != "for_engine"} | sections.get(engine, {})


def with_former_default(settings: dict[str, Any]) -> dict[str, Any]:
    """In the configs of release 0.1.0 ``default`` was ``neural``. It still is among the parsed engine's keys."""
    method = settings["method"] if isinstance(settings.get("method"), dict) else {}
    is_parsed = settings.get("engine") == "parsed" or _PARSED_KEYS & set(settings) or _PARSED_METHOD_KEYS & set(method)
    for place, key in _checkpoint_keys(settings):
        if str(place.get(key)).lower() == "default" and (is_parsed or key != "init"):
            place[key] = "neural"
    return settings


def with_packaged_checkpoints(settings: dict[str, Any], config: str | Path) -> dict[str, Any]:
    """Release 0.1.0 packaged ``transformer`` and ``fiction``. Where no copy is at hand, ``neural`` stands in.

    It was distilled from ``transformer``, and takes the same keys, but for those of the encoder.
    """
    for place, key in _checkpoint_keys(settings):
        named = str(place.get(key))
        name = named.lower().removeprefix("runs/")  # as a packaged config that this one extends now has it
        if name not in _NO_LONGER_PACKAGED or Path(named).is_dir():
            continue
        place[key] = next((folder for folder in (name, f"runs/{name}") if Path(folder).is_dir()), "neural")
        message = f"{config}: {name} is no longer packaged, so {key} is {place[key]}"
        if place[key] == "neural":
            if key == "init" and settings.pop("encoder", None):
                message += ", with its own encoder"
            message += f": to keep to {name}, give the folder of a saved copy, or run `corefnn train {name}` first"
        warnings.warn(message, CorefnnWarning, stacklevel=1)
    return settings


def _checkpoint_keys(settings: dict[str, Any]) -> list[tuple[dict[str, Any], str]]:
    """Each place where a config may name a checkpoint, as a dictionary and its key."""
    method = settings["method"] if isinstance(settings.get("method"), dict) else {}
    members = method["members"].values() if isinstance(method.get("members"), dict) else ()
    places = [(settings, "init"), (settings, "checkpoint"), (method, "teacher")]
    return places + [place for member in members if isinstance(member, dict) for place in _checkpoint_keys(member)]
