"""Many standalone documents in few runs of LaTeX, which spends most of its time loading TikZ."""

from __future__ import annotations

import io
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from attnfig.engines.latex import compile_latex

_BEGIN, _END = "\\begin{document}\n", "\\end{document}"
_MOST_BYTES = 400_000
"""Of source in one run, which keeps it well within the time that an engine is given."""


def compile_pages(sources: Sequence[str], assets: Mapping[str, bytes], engine: str) -> list[bytes]:
    """A PDF for each source. Those with the same preamble become the pages of one document."""
    documents: defaultdict[str, list[dict[int, str]]] = defaultdict(lambda: [{}])
    for number, source in enumerate(sources):
        preamble, _, rest = source.partition(_BEGIN)
        runs = documents[preamble]
        if runs[-1] and sum(map(len, runs[-1].values())) + len(rest) > _MOST_BYTES:
            runs.append({})
        runs[-1][number] = rest.rpartition(_END)[0]
    pdfs: dict[int, bytes] = {}
    for preamble, runs in documents.items():
        for pages in runs:
            pdf = compile_latex(preamble + _BEGIN + "".join(pages.values()) + _END, assets, engine)
            pdfs.update(zip(pages, _split(pdf) if len(pages) > 1 else [pdf], strict=True))
    return [pdfs[number] for number in range(len(sources))]


def _split(pdf: bytes) -> Iterator[bytes]:
    import pypdfium2

    with pypdfium2.PdfDocument(pdf) as document:
        for number in range(len(document)):
            with pypdfium2.PdfDocument.new() as page:
                page.import_pages(document, [number])
                output = io.BytesIO()
                page.save(output, version=15)
            yield _repeatable(output.getvalue())


def _repeatable(pdf: bytes) -> bytes:
    """Blanks the date and the random id that PDFium adds. Their lengths stay, and so do all offsets."""
    return re.sub(
        rb"/CreationDate ?\(D:[^)]*\)|/ID ?\[<[0-9A-Fa-f]+><[0-9A-Fa-f]+>\]", lambda m: b" " * len(m[0]), pdf
    )
