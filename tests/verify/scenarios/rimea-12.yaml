# RiMEA 12, as in version 3.0: two rooms, a link 5 m long, and an exit as wide as the link.
plan: >-
  POLYGON ((0 0, 0 10, 10 10, 10 5.5, 15 5.5, 15 10, 25 10, 25 5.5, 25.3 5.5, 25.3 10, 28 10, 28 0,
  25.3 0, 25.3 4.5, 25 4.5, 25 0, 15 0, 15 4.5, 10 4.5, 10 0, 0 0))
record: {fps: 4}
exits:
  out: LINESTRING (28 0, 28 10)
groups:
  - count: 150
    area: POLYGON ((0 0, 5 0, 5 10, 0 10, 0 0))
    speed: {normal: [1.34, 0.26]}
