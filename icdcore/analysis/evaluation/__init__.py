"""How good a measure or a setting is on this data."""
