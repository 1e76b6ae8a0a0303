"""How the segments came about, as a small tree."""

from html import escape

import streamlit as st

from data.wording import counted
from lab.names import name_in
from lab.segment_settings import SEGMENT_EXAMPLES
from segments import FoundSegments
from segments.findings.records import Branch, Findings
from segments.outputs.colours import colour
from ui.session.lab import Lab

from ..text import literal, remark
from .partition import ask_for


def draw_tree(lab: Lab, found: FoundSegments, findings: Findings) -> None:
    """Nothing until the visitor has steered."""
    examples = lab[SEGMENT_EXAMPLES]
    steps = [counted(len(examples), "set") + " of examples"] if examples else []
    steps += [counted(len(found.edits), "edit")] if found.edits else []
    if not steps:
        return
    with st.expander(f"How they came about: {', '.join(steps)}", type="compact"):
        if findings.tree:
            st.html(f'<div class="cl-tree">{"".join(map(_line, findings.tree))}</div>')
        if examples:
            remark("For another segment, select a few more rows and press More like these.")
        for at, entry in enumerate(examples):
            rest = SEGMENT_EXAMPLES.to(tuple(each for each in examples if each != entry))
            label = literal(f"Remove the examples of {name_in(entry)}")
            st.button(label, key=f"remove_examples_{at}", size="small", on_click=ask_for, args=(lab, rest))


def _line(branch: Branch) -> str:
    name = f'<span class="cl-gone">{escape(branch.caption)}</span>'
    if branch.colour is not None:
        ink = colour(branch.colour, dark=st.context.theme.type == "dark")
        name = f'<i style="--ink:{ink}"></i>{escape(branch.caption)}'
    return f'<p style="--depth:{branch.depth}">{name} <small>{escape(branch.note)}</small></p>'
