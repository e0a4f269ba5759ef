"""The Clusters page and its views."""
