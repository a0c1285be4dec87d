"""Opening files and preparing their pages: limits, one picture of each page, and the text layer that can be trusted."""

VERSION = 1
"""Part of the cache key. Raise it when the same file would be prepared differently."""

SUFFIXES = frozenset({".pdf", ".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".webp", ".heic", ".heif"})
"""How files are picked from a folder. What a file is, its content decides."""
