"""Cluster Lab's entry point: `streamlit run app.py`."""

from ui.panels.shell import frame

frame.run()
