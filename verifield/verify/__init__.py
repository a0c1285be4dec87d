"""Words the vision model's questions, and matches its answers to blocks. `trust.referee` judges them."""
