# IMO 2: one person walks up a stair. The other two speeds differ, so that a mix-up would show.
record: {fps: 20}
floors:
  lower:
    plan: POLYGON ((-2 0, 2 0, 2 2, -2 2, -2 0))
    level: 0
  upper:
    plan: POLYGON ((10.7 0, 14 0, 14 2, 10.7 2, 10.7 0))
    level: 4.9
stairs:
  stair:
    top: {floor: upper, shape: "LINESTRING (10.7 0, 10.7 2)"}
    bottom: {floor: lower, shape: "LINESTRING (2 0, 2 2)"}
    length: 10
exits:
  out: {floor: upper, shape: "LINESTRING (14 0, 14 2)"}
groups:
  - floor: lower
    positions: people/one.csv
    speed: 1.34
    stair_speed: {up: 1, down: 0.6}
