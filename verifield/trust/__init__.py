"""How far each block can be trusted: its risk, and what sums and a vision model's answers add to that."""
