"""The dashboard: a file a page. Each asks, calls `icdcore`, and draws."""
