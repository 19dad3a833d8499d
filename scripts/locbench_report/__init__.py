"""Turns results files into report.md, summary.md, index.html and charts. It measures nothing.

results -> runs -> answer, claims, profile, studies -> outline (blocks) -> render -> publish
"""
