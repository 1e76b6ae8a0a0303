"""Names and sentences: numbers in, words out."""
