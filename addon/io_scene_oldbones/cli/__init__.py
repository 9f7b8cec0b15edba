"""Implements `blender -c oldbones`."""
