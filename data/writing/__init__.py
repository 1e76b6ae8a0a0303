"""Rows and their clusters, written as files."""
