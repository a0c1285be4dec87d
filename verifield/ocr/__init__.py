"""Reading pages: `read_page` on top of an engine that detects and recognises lines."""
