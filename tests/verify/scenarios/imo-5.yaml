# IMO 5: ten people, whose delays were drawn evenly from 10 to 100 s.
plan: plans/room.wkt
exits:
  out: LINESTRING (11 0, 11 5)
groups:
  - positions: people/delays.csv
    population: imo-men-30-50
