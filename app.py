"""Cluster Lab's entry point: `streamlit run app.py`."""

from ui import frame

frame.run()
