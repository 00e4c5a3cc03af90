import random

from uniseg.linebreak import line_break_units

from attnfig.text.wrap import break_units


def test_the_short_cut_for_prose_breaks_where_unicode_does():
    pieces = ["a", "Bc", "1", "20", "é", "×", "xy", "a", "b", " ", " ", " ", *"-.,’()[]“”:;/\xa0"]
    chance = random.Random(0)
    texts = ["".join(chance.choices(pieces, k=chance.randint(2, 6))) for _ in range(900)]
    quoted = [f"{start}{text}{end}" for text in texts[:300] for start, end in ("“”", ("“", ""), ("", "”"))]
    joined = [f"a{end} {start}b" for end in ("", *")]”’.,:;", "”.") for start in ("", *"([“")]
    for text in [*texts, *quoted, *joined, "A multi-head (2 of 1,024) isn’t, e.g. 0.5: L5/H1."]:
        assert break_units(text) == tuple(line_break_units(text))
