"""The engine that picks the shaders or the processor, and moves a board between that and HashLife by their speeds."""
