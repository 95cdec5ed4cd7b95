# RiMEA 4: a corridor at 4 persons per square metre. Run it with --until 71.
plan: POLYGON ((0 0, 1000 0, 1000 10, 0 10, 0 0))
record: {fps: 1}
exits:
  east: LINESTRING (1000 0, 1000 10)
groups:
  - count: 40000
    speed: {normal: [1.34, 0.26]}
