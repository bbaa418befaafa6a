"""Brings the configs that users saved with earlier releases up to date."""

from typing import Any

from corefnn.errors import CorefnnError

_PARSED_KEYS = {"model", "detector", "window", "copies", "consistent_names", "pipeline"}
_PARSED_METHOD_KEYS = {"name", "loss", "C", "antecedent", "batch_tokens", "teacher", "raw_text", "window"}
_PARSED_METHOD_KEYS |= {"missed_link_cost", "false_link_cost"}


def with_engine_section(settings: dict[str, Any], engine: str | None) -> dict[str, Any]:
    """Release 0.2 had ``for_engine``: by the engine of ``init``, keys that replace the file's own."""
    sections = settings.get("for_engine", {})
    if not (isinstance(sections, dict) and all(isinstance(section, dict) for section in sections.values())):
        raise CorefnnError("for_engine must hold keys and values under each engine's name")
    return {key: value for key, value in settings.items() if key != "for_engine"} | sections.get(engine, {})


def with_former_default(settings: dict[str, Any]) -> dict[str, Any]:
    """In release 0.2's configs ``default`` was ``neural``. It still is among the parsed engine's keys."""
    method = settings["method"] if isinstance(settings.get("method"), dict) else {}
    members = method["members"].values() if isinstance(method.get("members"), dict) else ()
    places = [(method, "teacher"), *((member, "checkpoint") for member in members if isinstance(member, dict))]
    if settings.get("engine") == "parsed" or _PARSED_KEYS & set(settings) or _PARSED_METHOD_KEYS & set(method):
        places.append((settings, "init"))
    for place, key in places:
        if str(place.get(key)).lower() == "default":
            place[key] = "neural"
    return settings
