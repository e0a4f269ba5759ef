"""Trees, clusters and maps of items."""
