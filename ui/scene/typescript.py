"""Writes the browser's copy of the scenes' types. Run `python -m ui.scene.typescript` after changing one."""

import json
from collections.abc import Sequence
from dataclasses import fields
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from .assets import WEB
from .marks import Integers, Mark, Numbers
from .stage import Action, Axis, Grid, Panel, Scene, Temperature
from .wire import Track, is_sent

_HEADER = "// Written by `python -m ui.scene.typescript` from ui/scene/marks.py and stage.py. Do not edit.\n"
_PLAIN: dict[object, str] = {
    Numbers: "Numbers",
    Integers: "Integers",
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
}


def _type(hint: Any) -> str:
    origin, inner = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return " | ".join(dict.fromkeys(_type(each) for each in inner if each is not NoneType))
    if origin is Literal:
        return " | ".join(map(json.dumps, inner))
    if origin is Sequence:
        return f"Array<{_type(inner[0])}>"
    if origin is tuple:
        return f"[{', '.join(map(_type, inner))}]"
    return "Track" if origin is Track else _PLAIN.get(hint) or hint.__name__


def files() -> dict[str, str]:
    """By name: the types that check the drawing code, and the keys that the player accepts."""
    families: dict[str, list[Any]] = {base.__name__: base.__subclasses__() for base in (Mark, Panel)}
    types = [f"  type {name} = {' | '.join(map(_type, kinds))};" for name, kinds in families.items()]
    keys = []
    for kind in (*families["Mark"], *families["Panel"], Axis, Grid, Action, Temperature, Scene):
        name = kind.__name__.lower()
        members = [f'type: "{name}"'] * issubclass(kind, Mark | Panel)
        members += [f"{it.name}{'' if is_sent(it.default) else '?'}: {_type(it.type)}" for it in fields(kind)]
        types.append(f"  interface {kind.__name__} {{ {'; '.join(members)} }}")
        keys.append(f"  {name}: {json.dumps([it.name for it in fields(kind)])},")
    return {
        "player/spec.d.ts": "\n".join([_HEADER, "declare namespace Spec {", *types, "}\n"]),
        "player/spec_keys.js": "\n".join([_HEADER, "export const KEYS = {", *keys, "};\n"]),
    }


if __name__ == "__main__":
    for name, text in files().items():
        (WEB / name).write_text(text, "utf-8")
