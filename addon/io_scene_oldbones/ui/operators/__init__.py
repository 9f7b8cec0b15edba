"""The operators that all games share."""
