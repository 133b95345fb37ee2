"""Benchmarks. Each module has a `run()` that returns its figures; `./run bench` prints them."""
