"""The libraries lie beside `clusterlab` in a checkout, and inside it in the wheel, which lacks this file.

So that one program runs on both, a checkout gives its `data` as `clusterlab.data` too, and so on.
"""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType


class NestedNames(MetaPathFinder, Loader):
    def __init__(self, libraries: tuple[str, ...]) -> None:
        self._prefixes = tuple(f"clusterlab.{name}." for name in libraries)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if f"{name}.".startswith(self._prefixes) else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(module.__name__.removeprefix("clusterlab."))
