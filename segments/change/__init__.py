"""Later rows held against those that the segments were found in."""
