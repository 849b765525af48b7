"""The public classes, and the simulation behind them. OpenGL is imported only when a board needs it."""
