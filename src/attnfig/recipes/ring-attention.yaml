# Ring attention: queries stay on their devices, while keys and values go round (Liu et al., 2023)
# The ring shows step 1. A device sends its keys and values on while it attends to them.
kind: flow
alt: >-
  Four devices in a ring. Each keeps one block of queries and its output, and passes its keys and values to
  the next. A table shows that every block of queries has met every block of keys after four steps.
components:
  device:   # drawn once for each `use`, with <n> filled in
    params: {n: 1}
    body:
      id: device-<n>
      title: Device <n>
      gap: 3mm
      stack:
        - row: [{block: '$Q_<n>$', role: query}, {block: '$K_<n>, V_<n>$', role: key}]
        - {block: 'Attend, update $O_<n>$', role: attention, form: bar}
grid:
  - - ring: [{for: {i: 1-4}, use: device, with: {n: <i>}}]   # clockwise from the top
      center: {text: "Step 1 of 4:\nsend while\nattending", bold: true}
    - id: steps
      cells: [[1, 4, 3, 2], [2, 1, 4, 3], [3, 2, 1, 4], [4, 3, 2, 1]]
      row_labels: [$Q_1$, $Q_2$, $Q_3$, $Q_4$]
      column_labels: [$K_1$, $K_2$, $K_3$, $K_4$]
      regions: [{where: q == k, role: attention}]   # q is the row, and k the column
      label: Step at which they meet
      width: 6mm
      height: 6mm
wires:
  - {for: {i: 1-4}, from: device-<i>, to: 'device-<i % 4 + 1>', route: curve,
     color: key, thickness: thick, label: '$K_<i>, V_<i>$'}
