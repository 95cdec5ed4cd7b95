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
groups: # On the stair, each walks at the default share of their speed.
  - &crowd
    floor: upper
    count: 15
    area: POLYGON ((0 0, 10 0, 10 10, 0 10, 0 0))
    speed: 1.34
  - {<<: *crowd, speed: 1.3}
  - {<<: *crowd, speed: 1.24}
  - {<<: *crowd, speed: 1.2}
  - {<<: *crowd, speed: 1.14}
  - {<<: *crowd, speed: 1.1}
  - {<<: *crowd, speed: 0.96, count: 10}
