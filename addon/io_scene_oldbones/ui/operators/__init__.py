"""Holds the operators that all games share."""
