"""The dashboard: a folder a page. Each asks, calls `icdcore`, and draws."""
