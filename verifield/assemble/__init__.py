"""From a document's pages and the models' answers to its result."""
