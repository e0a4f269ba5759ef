"""The Compare page and its views."""
