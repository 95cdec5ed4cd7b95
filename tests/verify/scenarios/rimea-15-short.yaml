# RiMEA 15: five hundred people walk a straight corridor 50 m long.
plan: POLYGON ((0 0, 50 0, 50 20, 0 20, 0 0))
record: {fps: 2}
exits:
  out: LINESTRING (50 0, 50 20)
groups:
  - count: 500
    area: POLYGON ((0 0, 6 0, 6 20, 0 20, 0 0))
    speed: 1
