"""Each game has a folder here. Its `GAME` is all that the rest of the extension knows of it."""
