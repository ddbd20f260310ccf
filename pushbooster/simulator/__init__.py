"""The outside parties of a push, simulated on loopback: a push service and browsers."""
