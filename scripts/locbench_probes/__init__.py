"""Builds shapes on real runtimes, for `locbench probe`. docs/runtimes.md has the method."""
