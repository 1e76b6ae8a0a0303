"""Lessons, courses, homework and runs to check by hand."""
