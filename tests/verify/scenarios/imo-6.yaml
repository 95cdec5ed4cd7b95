# IMO 6: twenty people round a left turn.
plan: plans/corner.wkt
record: {fps: 20}
exits:
  north: LINESTRING (10 12, 12 12)
groups:
  - count: 20
    area: POLYGON ((0 0, 6 0, 6 2, 0 2, 0 0))
    population: imo-men-30-50
