"""The parts of the kernel lab."""
