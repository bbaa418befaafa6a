"""Imports a user's own file or module, so that it can register its parts. No checkpoint ever names one."""

import sys
from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path

from corefnn.errors import CorefnnError


def import_plugins(plugins: Iterable[str]) -> None:
    for plugin in plugins:
        if plugin.endswith(".py") and Path(plugin).is_file():
            name = f"corefnn_plugin_{Path(plugin).stem}"
            spec = spec_from_file_location(name, plugin)
            assert spec and spec.loader
            sys.modules[name] = module_from_spec(spec)
            spec.loader.exec_module(sys.modules[name])
        elif (
            not plugin.endswith(".py")
            and plugin.partition(".")[0].isidentifier()
            and find_spec(plugin.partition(".")[0])
        ):
            import_module(plugin)
        else:
            raise CorefnnError(f"{plugin}: no such plugin; give a .py file or an installed module")
