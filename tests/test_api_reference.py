"""The API reference is built from docstrings, so each function in it must describe its arguments."""

import re
from contextlib import suppress
from itertools import product
from pathlib import Path

import pytest

griffe = pytest.importorskip("griffe")

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/api/pages/index.md").read_text(encoding="utf-8")
FILTERS = re.findall(r'"(!?)(\^[^"]+)"', (ROOT / "docs/api/mkdocs.yml").read_text(encoding="utf-8"))
ENTRIES = re.findall(r"^::: corefnn\.?(\S*)(?:\n.*\n *members: \[(.*)\])?", PAGE, re.MULTILINE)


@pytest.fixture(scope="module")
def package():
    return griffe.load("corefnn", search_paths=[ROOT], docstring_parser="google", allow_inspection=False)


def is_shown(method):
    verdicts = [not hides for hides, pattern in FILTERS if re.search(pattern, method.name)]
    return verdicts[-1] if verdicts else True


def is_described_elsewhere(method):
    """A bare override is described by its base class, and some objects are made only by another's method."""
    owner = method.parent
    is_made = method.name == "__init__" and owner.docstring and owner.docstring.value.startswith("Made by")
    return not method.docstring and (owner.bases or is_made)


def functions(member, names=()):
    """Those that the reference shows. A dataclass's constructor has no source, and its fields describe themselves."""
    if member.is_function:
        yield from [member] if member.lineno else []
    elif member.is_class:
        for own in member.members.values():
            if not own.is_alias and is_shown(own) and not is_described_elsewhere(own):
                yield from functions(own)
    elif member.is_module:
        for own in (member[str(name)] for name in names or member.exports):
            yield from functions(own.final_target if own.is_alias else own)


def described(function, depth=2):
    """A docstring may leave arguments to a function that it names, as in "The options are those of `pipe`"."""
    if not function.docstring:
        return set()
    sections = (section.value for section in function.docstring.parsed if section.kind == "parameters")
    found = {own.name.lstrip("*") for section in sections for own in section}
    for name, scope in product(re.findall(r"`([\w.]+)`", function.docstring.value), (function.parent, function.module)):
        with suppress(KeyError, griffe.AliasResolutionError):
            found |= described(scope[name], depth - 1) if depth else set()
    return found


def undescribed(function):
    return [own.name for own in function.parameters if own.name not in {"self", "cls", *described(function)}]


@pytest.mark.parametrize(("path", "members"), ENTRIES)
def test_every_argument_is_described(package, path, members):
    shown = functions(package[path] if path else package, members.split(", ") if members else ())
    assert {function.path: missing for function in shown if (missing := undescribed(function))} == {}
