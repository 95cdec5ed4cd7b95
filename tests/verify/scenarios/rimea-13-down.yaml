# RiMEA 13, as in version 4: a crowd leaves a room by a stair that goes down.
record: {fps: 2}
floors:
  upper:
    plan: plans/room-and-passage.wkt
    level: 2.5
  lower:
    plan: POLYGON ((16.3 4, 19 4, 19 6, 16.3 6, 16.3 4))
    level: 0
stairs:
  stair:
    top: {floor: upper, shape: "LINESTRING (12 4, 12 6)"}
    bottom: {floor: lower, shape: "LINESTRING (16.3 4, 16.3 6)"}
    length: 5
exits:
  out: {floor: lower, shape: "LINESTRING (19 4, 19 6)"}
groups:
  - floor: upper
    count: 100
    area: POLYGON ((0 0, 10 0, 10 10, 0 10, 0 0))
    population: rimea
