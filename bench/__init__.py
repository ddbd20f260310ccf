"""Benchmarks. Each runs a real stack against outside parties that it starts itself, on loopback."""
