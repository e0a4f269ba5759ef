"""All of a user's choices, apart from any interface."""
