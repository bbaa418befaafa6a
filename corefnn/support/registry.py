"""Builds parts by registered name, so that configs and checkpoints hold no import paths."""

import inspect
import pkgutil
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.metadata import entry_points
from typing import Annotated, Any, TypeVar, get_type_hints

from pydantic import BeforeValidator, ConfigDict, ValidationError, create_model

from corefnn.errors import CorefnnError

Part = TypeVar("Part", bound=type)
Spec = dict[str, Any]
"""A part's ``name`` and its settings, which are its constructor's keyword-only arguments."""


class Registry:
    """One kind of part: our own classes, and those that other packages add to an entry-point group."""

    def __init__(self, kind: str, *, group: str, own: Sequence[str], default: str | None = None) -> None:
        """``group`` is public and never changes. ``own`` are the modules and packages that register our parts."""
        self.kind, self.group, self.own, self.default = kind, group, own, default
        self._classes: dict[str, type] = {}

    def register(self, name: str) -> Callable[[Part], Part]:
        def add(part: Part) -> Part:
            self._classes[name] = part
            return part

        return add

    def names(self) -> list[str]:
        self._import_own()
        return sorted({*self._classes, *entry_points(group=self.group).names})

    def find(self, name: str) -> type:
        if name not in self._classes:
            self._import_own()
        if name not in self._classes:
            for entry_point in entry_points(group=self.group, name=name):
                self._classes[name] = entry_point.load()
        if name not in self._classes:
            raise CorefnnError(
                f"unknown {self.kind} {name!r}: choose from {', '.join(self.names())}, "
                "install the package that adds it, or name its file as a plugin"
            )
        return self._classes[name]

    def complete(self, spec: Spec | str) -> Spec:
        """Check a spec and write out its defaults, so that a saved one never changes its meaning."""
        settings = dict(spec) if isinstance(spec, dict) else {"name": spec}
        name = settings.pop("name", self.default)
        if not isinstance(name, str):
            raise CorefnnError(f"the {self.kind} needs a name: choose from {', '.join(self.names())}")
        schema = create_model(
            name, __config__=ConfigDict(extra="forbid", validate_default=True), **_settings(self.find(name))
        )
        try:
            return {"name": name, **schema(**settings).model_dump(mode="json")}
        except ValidationError as error:
            raise CorefnnError(f"{self.kind} {name!r}: {explain(error)}") from None

    def build(self, spec: Spec | str, *context: object) -> Any:
        settings = self.complete(spec)
        return self.find(settings.pop("name"))(*context, **settings)

    def validator(self) -> BeforeValidator:
        """For an ``Annotated[Spec, ...]`` setting that holds a part of this kind."""
        return BeforeValidator(self.complete)

    def _import_own(self) -> None:
        for name in self.own:
            for module in pkgutil.iter_modules(getattr(import_module(name), "__path__", [])):
                import_module(f"{name}.{module.name}")


def _settings(part: type) -> dict[str, Any]:
    """Keyword-only arguments, with those of the base classes that a ``**settings`` passes on."""
    fields: dict[str, Any] = {}
    for constructor in (vars(base)["__init__"] for base in part.__mro__[:-1] if "__init__" in vars(base)):
        hints = get_type_hints(constructor, include_extras=True)
        parameters = inspect.signature(constructor).parameters.values()
        for parameter in parameters:
            if parameter.kind is parameter.KEYWORD_ONLY:
                default = ... if parameter.default is parameter.empty else parameter.default
                fields.setdefault(parameter.name, (hints.get(parameter.name, Any), default))
        if all(parameter.kind is not parameter.VAR_KEYWORD for parameter in parameters):
            break
    return fields


def explain(error: ValidationError) -> str:
    """The first fault, in one line."""
    fault = error.errors()[0]
    key = ".".join(map(str, fault["loc"]))
    if fault["type"] == "extra_forbidden":
        return f"unknown key {key!r}"
    return f"{key}: {fault['msg']}" if key else fault["msg"]


SCORERS = Registry(
    "scorer", group="corefnn.scorers", own=["corefnn.scorers", "corefnn.parsed.span_scorer"], default="linear"
)
ENCODERS = Registry("encoder", group="corefnn.encoders", own=["corefnn.parsed.encoders"])
DETECTORS = Registry("detector", group="corefnn.detectors", own=["corefnn.parsed.detectors"], default="candidates")
MODELS = Registry("model", group="corefnn.models", own=["corefnn.parsed.models"], default="mention-ranking")
DECODERS = Registry(
    "decoder", group="corefnn.decoders", own=["corefnn.decoding.greedy", "corefnn.decoding.cluster_ranking"]
)

ScorerSpec = Annotated[Spec, SCORERS.validator()]
EncoderSpec = Annotated[Spec, ENCODERS.validator()]
DetectorSpec = Annotated[Spec, DETECTORS.validator()]
ModelSpec = Annotated[Spec, MODELS.validator()]
