"""What works on the whole tree of frames, whatever drew it."""
