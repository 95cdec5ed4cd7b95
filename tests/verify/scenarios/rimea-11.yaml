# RiMEA 11: a thousand people, packed at the west end of a hall, choose between two exits.
plan: >-
  POLYGON ((0 0, 0 20, 21 20, 21 20.3, 19.5 20.3, 19.5 22.3, 23.5 22.3, 23.5 20.3, 22 20.3, 22 20,
  27 20, 27 20.3, 25.5 20.3, 25.5 22.3, 29.5 22.3, 29.5 20.3, 28 20.3, 28 20, 30 20, 30 0, 0 0))
record: {fps: 2}
exits:
  near: LINESTRING (19.5 22.3, 23.5 22.3)
  far: LINESTRING (25.5 22.3, 29.5 22.3)
groups:
  - count: 1000
    area: POLYGON ((0 0, 12.5 0, 12.5 20, 0 20, 0 0))
    speed: {normal: [1.34, 0.26]}
