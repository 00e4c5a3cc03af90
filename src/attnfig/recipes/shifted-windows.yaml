# Swin: attention within windows, which shift from one layer to the next (Liu et al., 2021)
# There are 8 x 8 patches, windows of 4 x 4, and a shift of 2. Put your own picture in place of cat.jpg.
kind: flow
direction: right
alt: >-
  Two layers, each under a picture of 8 by 8 patches. The first cuts it into four windows, and the second
  into nine, shifted by half a window. The same query patch sees a different window in each, so information
  crosses the borders of the first windows.
styles:
  query: {fill: query, legend: Query patch}
  seen: {outline: key, thickness: thick, legend: Window that it attends to}
components:
  windows:   # the wide gaps between the patches part the windows
    params: {gaps: []}
    body: {image: cat.jpg, patches: [8, 8], width: 4.5mm, row_gap: <gaps>, column_gap: <gaps>,
           edit: {'3.3': {style: query}}}   # patches count from 0, as ROW.COLUMN
  layer:
    params: {name: a, attention: ''}
    body:
      id: <name>-layer
      stack:
        - {residual: [{id: <name>, block: <attention>, subtitle: pre-norm, role: attention, width: 23mm}], side: bottom}
        - {residual: [{block: MLP, subtitle: pre-norm, role: ffn}], side: bottom}
stack:   # from the input to the output
  - text: Input
  - {use: layer, with: {name: first, attention: "Window\nattention"}}
  - {use: layer, with: {name: second, attention: "Shifted-window\nattention"}}
  - text: Output
zooms:
  - at: first
    side: top
    to: {id: regular, use: windows, with: {gaps: [0.3mm, 0.3mm, 0.3mm, 2.6mm, 0.3mm, 0.3mm, 0.3mm]}}
  - at: second
    side: top
    to: {id: shifted, use: windows, with: {gaps: [0.3mm, 2.6mm, 0.3mm, 0.3mm, 0.3mm, 2.6mm, 0.3mm]}}
marks:
  - {at: first-layer, form: bracket, side: bottom, label: Layer $l$}
  - {at: second-layer, form: bracket, side: bottom, label: Layer $l + 1$}
  - {at: regular.0-3.0-3, form: frame, style: seen}
  - {at: shifted.2-5.2-5, form: frame, style: seen}
  - {at: regular.0.0-3, form: measure, side: top, label: $M$ patches}
  - {at: shifted.0.0-1, form: measure, side: top, label: $M / 2$}
