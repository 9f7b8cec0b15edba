"""The operators and panels that all games share."""
