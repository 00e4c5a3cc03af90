extends: compose-wires.yaml
styles:
  chosen: {role: key, legend: Top two blocks}
  recent: {role: key, pattern: hatch, legend: Always read}
edit:
  scores: {fill: block}
  scores.1: {style: chosen}
  scores.4: {style: chosen}
  cache.1: {style: chosen}
  cache.4: {style: chosen}
  cache.7: {style: recent}
