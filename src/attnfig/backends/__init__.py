"""From a scene to source text, in each dialect."""
