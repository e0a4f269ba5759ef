"""What all visitors share: one budget of memory, the cache, and the start of the server."""
