"""The browser code, joined into one script. Components take a single file, and we want no build step."""

import re
from functools import cache
from pathlib import Path

WEB = Path(__file__).parent.parent / "web"
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) (\w+))", re.MULTILINE)


def _add_module(name: str, modules: dict[str, str]) -> None:
    source = (WEB / f"{name}.js").read_text("utf-8")
    for _, needed in _IMPORT.findall(source):
        if needed not in modules:
            _add_module(needed, modules)
    exports = ", ".join(exported for _, exported in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1", _IMPORT.sub(r"const \1 = $\2;", source))
    modules[name] = f"const ${name} = (() => {{\n{body}\nreturn {{ {exports} }};\n}})();\n"


@cache
def script() -> str:
    """Defines `$main`, which holds the exports of main.js."""
    modules: dict[str, str] = {}
    _add_module("main", modules)
    return "".join(modules.values())


@cache
def style(name: str) -> str:
    return (WEB / f"{name}.css").read_text("utf-8")
