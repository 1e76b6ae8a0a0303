"""The explorer's baseline: `st.plotly_chart` with `on_select`, and a Plotly histogram of each column.

The histograms are binned in NumPy, which is quicker than sending Plotly the values.
"""

import os

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st


@st.cache_resource
def load() -> tuple[pd.DataFrame, go.Figure]:
    frame = pd.read_csv(os.environ["TABLE"])
    dots = go.Scattergl(x=frame.iloc[:, 0], y=frame.iloc[:, 1], mode="markers", marker={"size": 2})
    return frame, go.Figure(dots, {"dragmode": "select"})


frame, figure = load()
st.set_page_config(layout="wide")
left, right = st.columns([2, 1])
picked = left.plotly_chart(figure, on_select="rerun", key="map")["selection"]["point_indices"]
selected = frame.iloc[picked]
for name, values in frame.items():
    counts, edges = np.histogram(values, 28)
    bars = [go.Bar(x=edges, y=counts), go.Bar(x=edges, y=np.histogram(selected[name], edges)[0])]
    layout = {"title": {"text": f"{name}: {len(selected)}"}, "barmode": "overlay", "height": 160}
    right.plotly_chart(go.Figure(bars, layout), key=str(name))
left.dataframe(selected.head(11))
