"""Measures the project's own targets, and writes them as a page."""
