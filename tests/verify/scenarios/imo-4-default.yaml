# IMO 4: a hundred people pass a door 1 m wide, under the default profile.
plan: plans/room.wkt
doors:
  door: LINESTRING (8.15 2, 8.15 3)
exits:
  out: LINESTRING (11 0, 11 5)
groups:
  - count: 100
    area: POLYGON ((0 0, 8 0, 8 5, 0 5, 0 0))
    population: imo-men-30-50
