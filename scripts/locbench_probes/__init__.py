"""Builds shapes on real runtimes, for `locbench probe`. docs/methodology.md has the method."""
