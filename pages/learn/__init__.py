"""The lessons of the Learn page, a file each, and what they share."""
