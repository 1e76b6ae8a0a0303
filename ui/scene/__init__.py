"""One module for each method, turning its history into a scene for the player."""
