"""The baseline: a k-means run shown the usual way, with `st.slider` and `st.plotly_chart`."""

import sys
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st

sys.path.append(str(Path(__file__).parent.parent))

from algorithms import SteppedKMeans
from data.examples import EXAMPLES


@st.cache_resource
def run(size: int, k: int) -> tuple[Any, list[Any]]:
    X = EXAMPLES["blobs"].rows(size)[["x", "y"]].to_numpy()
    return X, [step.labels for step in SteppedKMeans(k, init="random", random_state=0).fit(X).history_]


X, labels = run(int(st.query_params["size"]), int(st.query_params["k"]))
step = st.slider("Step", 0, 100)
# As Plotly Express does: WebGL above 1,000 points.
trace = go.Scattergl if len(X) > 1000 else go.Scatter
dots = trace(x=X[:, 0], y=X[:, 1], mode="markers", marker={"color": labels[step % len(labels)], "size": 4})
st.plotly_chart(go.Figure(dots, {"title": {"text": f"step {step}"}}), key="chart")
