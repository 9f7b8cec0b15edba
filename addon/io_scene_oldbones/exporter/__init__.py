"""Builds a document from the scene, whatever the format, and leaves the scene as it was."""
