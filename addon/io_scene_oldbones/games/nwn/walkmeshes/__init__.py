"""Generates, shows and edits walkmeshes."""
