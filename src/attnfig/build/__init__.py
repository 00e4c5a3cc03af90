"""Many figures: finding the specs, and writing their outputs safely."""
