"""The Items page and its views."""
