extends: compose-parts.yaml
wires:
  - {from: q, to: [attend, score], route: straight}
  - {from: score, to: scores}
  - {from: [scores.1, scores.4], to: [cache.1, cache.4], route: straight, dashed: true}
  - {from: [cache.1, cache.4, cache.7], to: attend, route: straight}
  - {from: attend, to: out}
