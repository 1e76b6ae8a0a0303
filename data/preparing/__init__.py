"""From a table to the matrix that is clustered, and the recipe that does the same for new rows."""
