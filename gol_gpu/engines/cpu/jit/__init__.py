"""A small language for writing machine code in Python, and its compiler, on llvmlite alone.

A routine is a Python function that is run once, to print its instructions. So a Python `if` or `for` decides what is
printed, while `when` and `span` print a branch and a loop.
"""
