"""The engine's inner loops, in the language of `jit`."""
