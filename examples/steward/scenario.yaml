# A hall whose visitors all make for the narrow door that they came in by, and overlook a wide gate.
plan: >-
  POLYGON ((0 0, 24 0, 24 5, 25 5, 25 8, 24 8, 24 13, 0 13, 0 7, -1 7, -1 6, 0 6, 0 0))
seed: 1
exits:
  front: LINESTRING (-1 6, -1 7)
  yard: LINESTRING (25 5, 25 8)
groups:
  - {name: visitors, count: 200, goal: front, premovement: {uniform: [0, 10]}}
