"""How the segments came about, as the lines of a tree."""

from collections.abc import Iterator, Sequence

from data.wording import named

from ..model.tree import Node
from .records import Branch


def branches_of(tree: Sequence[Node]) -> tuple[Branch, ...]:
    """Each segment of now or of before, followed by the parts that it was split into."""

    def below(at: int, depth: int) -> Iterator[Branch]:
        node = tree[at]
        parts = [place for place, each in enumerate(tree) if each.origin == "split" and at in each.parents]
        sources, notes = named([tree[each].name for each in node.parents] or [""]), []
        if node.origin == "merged":
            notes.append(f"joins {sources}")
        elif node.origin == "by hand":
            notes.append(f"made by hand from rows of {sources}" if node.parents else "made by hand")
        if node.cluster is None:
            is_merged = any(each.origin == "merged" and at in each.parents for each in tree)
            notes.append("split" if parts else "merged" if is_merged else "all its rows were taken")
            yield Branch(depth, node.name, None, "; ".join(notes))
        else:
            yield Branch(depth, f"{node.cluster + 1} · {node.name}", node.colour, "; ".join(notes))
        for place in parts:
            yield from below(place, depth + 1)

    return tuple(each for at, node in enumerate(tree) if node.origin != "split" for each in below(at, 0))
