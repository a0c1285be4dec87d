"""Runs jobs on one machine, with no server."""
