"""Reading order, label-value fields and tables, from the geometry of a page's blocks alone."""
