"""Values and calls written as Python, for the scripts that users download."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np


def _literal(value: Any) -> str:
    if hasattr(value, "get_params"):
        return call_code(type(value), value.get_params(deep=False))
    return repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)


def keywords(arguments: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={_literal(value)}" for name, value in arguments.items())


def call_code(method: Callable[..., Any], arguments: Mapping[str, Any], *positional: str) -> str:
    """A call of one of our methods or of scikit-learn's, under its public name."""
    packages = method.__module__.split(".")
    home = ".".join(packages[:2]) if packages[0] == "sklearn" else "algorithms"
    return f"{home}.{method.__name__}({', '.join(filter(None, (*positional, keywords(arguments))))})"
