# IMO 9: a thousand people leave a hall, with all four exits.
plan: plans/hall-of-four-exits.wkt
record: {fps: 2}
exits:
  south-west: LINESTRING (2.5 -2.3, 6.5 -2.3)
  south-east: LINESTRING (23.5 -2.3, 27.5 -2.3)
  north-west: LINESTRING (2.5 22.3, 6.5 22.3)
  north-east: LINESTRING (23.5 22.3, 27.5 22.3)
groups:
  - count: 1000
    area: POLYGON ((2 2, 28 2, 28 18, 2 18, 2 2))
    population: imo-men-30-50
