# IMO 1: one person walks a corridor, and is timed from x = 0 to x = 40.
plan: POLYGON ((-1 0, 41 0, 41 2, -1 2, -1 0))
record: {fps: 20}
exits:
  east: LINESTRING (41 0, 41 2)
groups:
  - positions: people/one.csv
    speed: 1
