"""`vector-field`: attention as a flow in the plane."""

from attnfig.diagrams import Kind
from attnfig.diagrams.vector_field.compose import FieldElement
from attnfig.diagrams.vector_field.model import VectorField
from attnfig.diagrams.vector_field.resolve import frames, resolve, tables
from attnfig.diagrams.vector_field.shader import glsl

KIND = Kind(VectorField, resolve, FieldElement, tables, frames, shares_legend=True, shader=glsl)
