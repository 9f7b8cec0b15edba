"""Wraps Blender's API. Nothing here knows our own data."""
