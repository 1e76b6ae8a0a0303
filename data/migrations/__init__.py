"""All that older stored formats need, and nothing else."""
