"""Holds the operators and panels that all games share."""
