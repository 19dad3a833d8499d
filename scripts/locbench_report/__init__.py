"""Turns a results file into report.md, index.html and charts. It measures nothing.

results -> tables, questions -> outline (a list of blocks) -> render -> publish
"""
