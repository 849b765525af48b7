"""The interactive viewer: an editor that needs no window, and a thin window around it."""
