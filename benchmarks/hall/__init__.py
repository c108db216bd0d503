"""The parts of `benchmarks/rush.py`."""
