"""Computing for visitors: one cache, one scheduler, progress and limits. No Streamlit."""
