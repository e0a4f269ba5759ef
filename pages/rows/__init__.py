"""The Rows page and its views."""
