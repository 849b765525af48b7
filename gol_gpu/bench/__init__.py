"""The benchmark: cases, peers, and the checks that come before any timing."""
