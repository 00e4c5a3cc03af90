"""Block diagrams, laid out as nested stacks and rows."""
