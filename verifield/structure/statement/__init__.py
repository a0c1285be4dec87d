"""Bank and card statements, read from geometry and arithmetic."""
