"""One short script for each view. Streamlit runs them; nothing imports them."""
