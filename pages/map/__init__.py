"""The Map page, and the canvas that it draws on."""
