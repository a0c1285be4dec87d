"""Tables: found by their rules or by alignment, cut into cells, and joined across pages."""
