"""What runs between parts once they are placed: wires and callouts."""
