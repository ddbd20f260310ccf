"""The local stack: installs, starts and supervises the stores and services on one machine."""
