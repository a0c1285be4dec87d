"""Words the vision model's questions, matches its answers to blocks, and referees them. Pure and light."""
