"""SVG that is written straight from the scene, with live text and a group for each id."""
