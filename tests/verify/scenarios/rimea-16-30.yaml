# RiMEA 16: 30 people in single file on a ring 30 m round. Run it with --until 90.
plan: plans/ring.wkt
record: {fps: 2}
places:
  a: POLYGON ((0 0, 12 0, 11.3 4.1, 0 0))
  b: POLYGON ((0 0, -6 10.4, -9.2 7.7, 0 0))
  c: POLYGON ((0 0, -6 -10.4, -2.1 -11.8, 0 0))
groups:
  - count: 10
    area: POLYGON ((0 0, 12 0, -6 10.4, 0 0))
    speed: {normal: [1.34, 0.26]}
    via: [b, c, a, b, c, a, b, c, a, b, c, a, b, c, a]
    goal: b
  - count: 10
    area: POLYGON ((0 0, -6 10.4, -6 -10.4, 0 0))
    speed: {normal: [1.34, 0.26]}
    via: [c, a, b, c, a, b, c, a, b, c, a, b, c, a, b]
    goal: c
  - count: 10
    area: POLYGON ((0 0, -6 -10.4, 12 0, 0 0))
    speed: {normal: [1.34, 0.26]}
    via: [a, b, c, a, b, c, a, b, c, a, b, c, a, b, c]
    goal: a
