"""What the kinds share that work through matrices."""
