"""The app's model, without Streamlit: the catalog, settings, links, courses, lessons and homework."""
