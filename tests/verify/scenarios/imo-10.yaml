# IMO 10: twelve cabins. The four at the east end are assigned to the secondary exit.
plan: plans/cabins.wkt
exits:
  main: LINESTRING (7.8 6, 9 6)
  secondary: LINESTRING (18 0, 18 1)
groups:
  - positions: people/cabins.csv
    population: imo-men-30-50
