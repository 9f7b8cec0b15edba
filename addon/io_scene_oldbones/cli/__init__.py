"""The `blender -c oldbones` command."""
