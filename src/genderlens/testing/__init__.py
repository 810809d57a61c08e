"""Generated data and slow, obvious models, which only the tests and the benchmarks use."""
