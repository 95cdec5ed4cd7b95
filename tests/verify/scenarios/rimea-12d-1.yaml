# RiMEA 12d and 12b: a gap 5 m long and 1 m wide.
plan: >-
  POLYGON ((0 0, 0 10, 10 10, 10 5.5, 15 5.5, 15 10, 25 10, 25 0, 15 0, 15 4.5, 10 4.5, 10 0, 0 0))
record: {fps: 4}
exits:
  out: LINESTRING (25 0, 25 10)
groups:
  - count: 150
    area: POLYGON ((0 0, 5 0, 5 10, 0 10, 0 0))
    speed: {normal: [1.34, 0.26]}
