"""From a partition of a table's rows to named segments: profiles, figures, exports and new rows.

Nothing here knows Streamlit, and Plotly is loaded with the first figure.
"""

from .comparison import Comparison
from .finding import load, segment
from .partition import Partition
from .with_rows import FoundSegments
from .without_rows import Segments

__all__ = ["Comparison", "FoundSegments", "Partition", "Segments", "load", "segment"]
