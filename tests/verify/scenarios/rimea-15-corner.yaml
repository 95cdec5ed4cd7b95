# RiMEA 15: five hundred people walk a corridor with a corner, 50 m long on the inside.
plan: POLYGON ((0 0, 0 20, 40 20, 40 30, 60 30, 60 0, 0 0))
record: {fps: 2}
exits:
  out: LINESTRING (40 30, 60 30)
groups:
  - count: 500
    area: POLYGON ((0 0, 6 0, 6 20, 0 20, 0 0))
    speed: 1
