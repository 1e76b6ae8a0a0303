"""From a partition of a table's rows to named segments: profiles, figures, exports and new rows.

Nothing here knows Streamlit, and Plotly is loaded with the first figure.
"""

from .change.comparison import Comparison
from .found_segments import FoundSegments
from .model import Model
from .partition import Partition
from .segmenting import load, segment
from .segments import Segments

__all__ = ["Comparison", "FoundSegments", "Model", "Partition", "Segments", "load", "segment"]
