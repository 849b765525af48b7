"""Rules as Boolean circuits. Each family builds a `Graph`, the optimisers rewrite it, and each engine prints it."""
