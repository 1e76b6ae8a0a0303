"""All that decides which segment a row is in."""

import base64
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import msgspec
import numpy as np

from algorithms import UserError
from data import Prepared, Table
from data.columns import ColumnProfile
from data.conditions import columns_of
from data.limits import MAX_BYTES
from data.preparing.prepared import prepared_by
from data.preparing.recipe import Recipe
from data.summarising import Plan

from ..partition import Judgement
from .clustering import Clustering
from .edits import Edit, HandMade, Split
from .membership import Membership
from .placing import Placed, Points
from .scope import Scope
from .storage import DAMAGE, converted, require, to_json
from .tree import Node, grow, present

MOST_SEGMENTS = 200
VERSION = 3
"""Of the text, and of the saved file."""


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A recipe, classifiers and edits, from which the labels of any rows follow. It holds no row.

    Examples
    --------
    >>> text = found.model.to_text()
    >>> again = FoundSegments.from_model(table, Model.from_text(text))
    """

    root: Clustering
    """The partition before any edit."""
    names: tuple[str, ...]
    """For each segment a name that is settled, or "" if one is to be proposed."""
    edits: tuple[Edit, ...] = ()
    plan: Plan | None = None
    """How a log is made into one row for each ID."""
    scope: Scope | None = None

    @property
    def k(self) -> int:
        return len(self.names)

    @property
    def recipe(self) -> Recipe:
        return self.root.recipe

    @property
    def columns(self) -> list[str]:
        """Those that new rows must have."""
        return list(dict.fromkeys([*self.recipe.columns, *(each.name for each in self.drawn_on)]))

    @property
    def drawn_on(self) -> list[ColumnProfile]:
        """The columns that the scope and segments made by hand go by, clustered or not."""
        return list(
            {profile.name: profile for each in self._memberships for profile in each.profiles}.values()
        )

    @property
    def _memberships(self) -> list[Membership]:
        made = [edit.membership for edit in self.edits if isinstance(edit, HandMade)]
        return [*made, self.scope.membership] if self.scope and self.scope.membership else made

    @property
    def clusterings(self) -> list[Clustering]:
        """The first, and that of each split."""
        return [self.root, *(edit.clustering for edit in self.edits if isinstance(edit, Split))]

    @property
    def is_judged(self) -> bool:
        return all(each.judgement for each in self.clusterings)

    @property
    def agreement(self) -> float:
        """About the share of its own rows that it would label the same if they came as new rows."""
        wrong = sum(e.size - e.caught + e.others for e in self.edits if isinstance(e, HandMade))
        return max(self.root.agreement - wrong / sum(self.root.sizes), 0.0)

    def tree(self, names: Sequence[str] | None = None) -> tuple[Node, ...]:
        return grow(self.root, self.edits, self.names if names is None else names)

    def nodes(self, names: Sequence[str] | None = None) -> tuple[Node, ...]:
        """Of the present segments, by cluster."""
        tree = self.tree(names)
        return tuple(tree[at] for at in present(tree))

    def edits_named(self, names: Sequence[str]) -> list[Edit]:
        """With each segment made by hand under its latest name, as it is often named only afterwards."""
        latest = (node.name for node in self.tree(names) if node.origin == "by hand")
        return [
            msgspec.structs.replace(edit, name=next(latest) or edit.name)
            if isinstance(edit, HandMade)
            else edit
            for edit in self.edits
        ]

    def prepare(self, table: Table, today: Prepared | None = None) -> Prepared:
        """By the stored recipe. `today` is the table by today's rules, which may have changed since."""
        if today and today.recipe == self.recipe:
            return today
        own = prepared_by(self.recipe, table)
        if today is None or not np.array_equal(today.rows, own.rows):
            return own
        if today.columns == own.columns and np.allclose(today.X, own.X):
            return replace(today, X=own.X, known=own.known, recipe=own.recipe)
        return replace(own, outcome=today.outcome)

    def place(self, points: Points, keep_noise: bool = True) -> Placed:
        placed, k = self.root.place(points, keep_noise), self.root.k
        for edit in self.edits:
            placed, k = edit.place(points, placed, k), edit.k_after(k)
        return placed

    def edited(self, edit: Edit, names: Sequence[str]) -> "Model":
        """With one more edit. The segments that outlast it keep these `names`."""
        if (k := edit.k_after(self.k)) > MOST_SEGMENTS:
            raise UserError(
                f"That would make {k} segments, and {MOST_SEGMENTS} is the most. Merge some first."
            )
        kept = dict(zip(present(self.tree()), names, strict=True))
        after = replace(self, edits=(*self.edits, edit), names=("",) * k)
        new = edit.name if isinstance(edit, HandMade) else ""
        return replace(after, names=tuple(kept.get(at, new) for at in present(after.tree())))

    def judged(self, judgements: Sequence[Judgement]) -> "Model":
        """With a judgement for each of the `clusterings`."""
        first, *rest = judgements
        edits = list(self.edits)
        splits = [(at, edit) for at, edit in enumerate(edits) if isinstance(edit, Split)]
        for (at, split), judgement in zip(splits, rest, strict=True):
            edits[at] = msgspec.structs.replace(
                split, clustering=replace(split.clustering, judgement=judgement)
            )
        return replace(self, root=replace(self.root, judgement=first), edits=tuple(edits))

    def check(self) -> None:
        """Try a model that was read. Raises one of `DAMAGE` if its parts do not fit together."""
        require(0 < len(self.nodes()) <= MOST_SEGMENTS)
        require(all(set(each.goes_by) <= set(self.columns) for each in self.clusterings))
        tried = [(each.recipe, each.classifier) for each in self.clusterings]
        for edit in self.edits:
            if isinstance(edit, HandMade):
                require(0 <= edit.caught <= edit.size and edit.size > 0 <= edit.others)
        for membership in self._memberships:
            require(membership.any_of or membership.tagged)
            require(set(columns_of(chain(*membership.any_of))) <= {each.name for each in membership.profiles})
            if membership.tagged:
                tried.append((self.recipe, membership.tagged.classifier))
        require(not (self.scope and self.scope.membership and self.scope.membership.tagged))
        for recipe, classifier in tried:
            X = recipe.encode(recipe.filled(np.ones((1, len(recipe.rules)))))
            scores = classifier.component_scores(X, None)
            require(scores.shape == (1, len(classifier.owners)) and not np.isnan(scores).any())

    def to_text(self) -> str:
        """The model in letters, digits and `-_=.`, for a link or a script."""
        return f"{VERSION}.{base64.urlsafe_b64encode(zlib.compress(to_json(self), 9)).decode()}"

    @classmethod
    def from_text(cls, text: str) -> "Model":
        """The model that `to_text` wrote. Raises `UserError` if the text is not whole."""
        version, _, packed = text.partition(".")
        if version.isdecimal() and len(version) < 5 and int(version) > VERSION:
            raise UserError("These segments were made by a newer Cluster Lab. Update this one to open them.")
        try:
            require(version == str(VERSION))
            content = zlib.decompressobj().decompress(base64.urlsafe_b64decode(packed), MAX_BYTES)
            model = converted(msgspec.json.decode(content), cls)
            model.check()
        except (*DAMAGE, zlib.error):
            raise UserError(
                "The stored segments are incomplete or have been altered. Find them again."
            ) from None
        return model

    def __repr__(self) -> str:
        return f"Model(k={self.k}, method={self.root.method!r}, edits={len(self.edits)})"
