"""Measurements of Verifield, and the documents that they run on."""
