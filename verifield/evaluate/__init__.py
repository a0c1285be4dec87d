"""Measures results against truth files."""
