"""Labels: text and maths runs, their measured size, and line breaking."""
