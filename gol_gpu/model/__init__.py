"""Rules, topologies, cells and the board protocol. Knows nothing of files or OpenGL."""
