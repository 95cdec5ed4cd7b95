# RiMEA 12c: three rooms, joined by two equal gaps.
plan: >-
  POLYGON ((0 0, 0 10, 10 10, 10 5.5, 10.2 5.5, 10.2 10, 20.2 10, 20.2 5.5, 20.4 5.5, 20.4 10,
  30.4 10, 30.4 0, 20.4 0, 20.4 4.5, 20.2 4.5, 20.2 0, 10.2 0, 10.2 4.5, 10 4.5, 10 0, 0 0))
record: {fps: 4}
exits:
  out: LINESTRING (30.4 0, 30.4 10)
groups:
  - count: 150
    area: POLYGON ((0 0, 5 0, 5 10, 0 10, 0 0))
    speed: {normal: [1.34, 0.26]}
