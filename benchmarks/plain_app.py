"""The plain Streamlit pages that the dashboard is timed against. The address chooses one."""

import os

import streamlit as st

kind = st.query_params.get("kind")
clicks = st.session_state["clicks"] = st.session_state.get("clicks", 0) + 1
st.button("Again")
if kind == "chart":
    import plotly.graph_objects as go

    st.plotly_chart(go.Figure(go.Scatter(y=[1, 3, 2])))
elif kind == "heatmap":
    import numpy as np
    import plotly.graph_objects as go
    from plotly.figure_factory import create_dendrogram
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    values = st.cache_resource(np.load)(os.environ["MATRIX"]) * (1 + clicks / 1000)
    tree = create_dendrogram(values, distfun=squareform, linkagefun=lambda pairs: linkage(pairs, "average"))
    order = tree.layout.xaxis.ticktext.astype(int)
    tree.update_xaxes(tickvals=[], ticktext=[])
    st.plotly_chart(tree.update_layout(title=f"run {clicks}", width=800, height=200))
    st.plotly_chart(go.Figure(go.Heatmap(z=values[order][:, order]), {"title": f"run {clicks}"}))
st.text(f"run {clicks}")
