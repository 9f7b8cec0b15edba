"""Helpers that know Blender, and nothing of our own data."""
