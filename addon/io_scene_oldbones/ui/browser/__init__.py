"""Lists the models of the user's games, and imports them."""
