# IMO 7: fifty men of 30 to 50 years cross an open floor, too far apart to hinder each other.
plan: POLYGON ((0 0, 20 0, 20 100, 0 100, 0 0))
record: {fps: 2}
exits:
  east: LINESTRING (20 0, 20 100)
groups:
  - positions: people/abreast.csv
    population: imo-men-30-50
