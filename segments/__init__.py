"""From a partition of a table's rows to named segments: profiles, figures, exports and new rows.

Nothing here knows Streamlit, and Plotly is loaded with the first figure.
"""

from .finding import load, segment
from .found import FoundSegments
from .named import Segments
from .partition import Partition

__all__ = ["FoundSegments", "Partition", "Segments", "load", "segment"]
