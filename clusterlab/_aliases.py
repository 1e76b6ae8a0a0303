"""Second names of modules, each of which gives the very module when it is imported.

Users' programs import released paths such as `data.links`, whose code now lives in `lab`. And a checkout is
flat, while its manual and scripts also say `clusterlab.data`, as the wheel has it.
"""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

LIBRARIES = ("algorithms", "data", "lab", "segments")
_MOVED = {
    f"data.{name}": f"lab.{name}"
    for name in ("catalog", "course", "homework", "lessons", "links", "settings")
}
_HOME = "clusterlab." if Path(__file__).with_name("data").is_dir() else ""
"""What the libraries' real names begin with."""


def _real_name(name: str) -> str:
    flat = name.removeprefix("clusterlab.")
    is_ours = name.startswith(_HOME) and flat.partition(".")[0] in LIBRARIES
    return _HOME + _MOVED.get(flat, flat) if is_ours else name


class _Aliases(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return None if _real_name(name) == name else ModuleSpec(name, self)

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(_real_name(module.__name__))


# First, or a file beneath an alias would be loaded a second time.
sys.meta_path.insert(0, _Aliases())
