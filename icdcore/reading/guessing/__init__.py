"""From a sample to options. Each layout proposes readings, and `judge` ranks them on one scale."""
