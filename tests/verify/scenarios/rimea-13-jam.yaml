# RiMEA 13, as in version 3.0: a crowd leaves a room by a corridor and a stair that goes up.
record: {fps: 4}
floors:
  lower:
    plan: plans/room-and-corridor.wkt
    level: 0
  upper:
    plan: POLYGON ((14.6 0, 17 0, 17 2, 14.6 2, 14.6 0))
    level: 1.5
stairs:
  stair:
    top: {floor: upper, shape: "LINESTRING (14.6 0, 14.6 2)"}
    bottom: {floor: lower, shape: "LINESTRING (12 0, 12 2)"}
    length: 3
exits:
  out: {floor: upper, shape: "LINESTRING (17 0, 17 2)"}
groups:
  - floor: lower
    count: 150
    area: POLYGON ((-5 -3, 0 -3, 0 5, -5 5, -5 -3))
    population: rimea
