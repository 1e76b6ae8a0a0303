"""Cluster Lab's entry point: `streamlit run app.py`."""

from ui.panels import frame

frame.run()
