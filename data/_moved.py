"""Released module paths whose code now lives in `lab`.

Users' programs import `data.links` and the like, so each of these still gives the very module. It is looked
up only when asked for, since `lab` is built on `data`. Our own code imports from `lab`.
"""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

_ROOT = __name__.removesuffix("data._moved")  # "clusterlab." once installed.
MOVED = {
    f"{_ROOT}data.{name}": f"{_ROOT}lab.{name}"
    for name in ("catalog", "course", "homework", "lessons", "links", "settings")
}


class _Forwarder(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])


sys.meta_path.append(_Forwarder())
