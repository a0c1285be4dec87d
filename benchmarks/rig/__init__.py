"""A real fleet on loopback, with real servers, for the fleet's benchmarks and tests."""
