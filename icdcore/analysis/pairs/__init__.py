"""What the data says about two items."""
