"""What every layer uses: errors, limits, progress and array types."""
