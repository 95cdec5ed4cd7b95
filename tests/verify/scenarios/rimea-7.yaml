# RiMEA 7: fifty adults of 20 to 70 years cross an open floor, too far apart to hinder each other.
plan: POLYGON ((0 0, 20 0, 20 100, 0 100, 0 0))
record: {fps: 2}
exits:
  east: LINESTRING (20 0, 20 100)
groups:
  - positions: people/ages.csv
