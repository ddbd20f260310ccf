"""The demo: sample records, a month of made-up history, and simulated browsers that carry it on."""
