"""`vector-field`: attention as a flow in the plane."""

from attnfig.diagrams.vector_field.content import frames, resolve, tables
from attnfig.diagrams.vector_field.picture import draw
from attnfig.diagrams.vector_field.shader import glsl
from attnfig.models.vector_field import VectorField

MODEL = VectorField

__all__ = ["MODEL", "draw", "frames", "glsl", "resolve", "tables"]
