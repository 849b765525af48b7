"""Which kernel a board gets, and whether its shaders can be trusted on a device."""
