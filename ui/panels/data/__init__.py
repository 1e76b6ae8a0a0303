"""Choosing, uploading, correcting, editing and preparing the data."""
