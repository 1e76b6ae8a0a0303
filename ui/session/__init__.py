"""A visitor's state, its history and its address. No Streamlit."""
