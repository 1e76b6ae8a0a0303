"""`recommend_k`: the search's answer beside the usual criteria, which are shown and do not vote."""

from ._evidence import Criterion
from ._verdict import Recommendation, recommend_k

__all__ = ["Criterion", "Recommendation", "recommend_k"]
