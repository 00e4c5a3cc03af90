kind: flow
grid:
  - [~, {id: out, cells: [$o$], role: value}]
  - [{id: q, cells: [$q$], role: query}, {id: attend, block: Attention, role: attention}]
  - [~, {id: cache, cells: 8, cell_label: '$B_<k>$', gap: 1mm}]
  - [{id: score, block: Score, role: linear}, {id: scores, bars: [2, 9, 1, 3, 7, 2, 1, 4]}]
