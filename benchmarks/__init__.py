"""Speed and quality beside the rivals. `python -m benchmarks --help` lists the parts."""
