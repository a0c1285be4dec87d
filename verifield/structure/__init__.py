"""From rows of text to `data`: document types, schemas and arithmetic checks."""
