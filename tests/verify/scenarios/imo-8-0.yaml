# IMO 8: a hundred people go east through a corridor, and none go west.
plan: plans/two-rooms.wkt
record: {fps: 2}
exits:
  west: LINESTRING (0 0, 0 10)
  east: LINESTRING (30 0, 30 10)
groups:
  - count: 100
    area: POLYGON ((0 0, 3 0, 3 10, 0 10, 0 0))
    population: imo-men-30-50
    goal: east
