"""The Streamlit pieces that pages are made of."""

from starlette.formparsers import MultiPartParser

# Starlette would move an upload over 1 MB into a temporary file, and Streamlit has no setting for that. This
# is the first thing that a first run imports, so it holds before any page can offer an upload.
MultiPartParser.spool_max_size = 2**31 - 1
