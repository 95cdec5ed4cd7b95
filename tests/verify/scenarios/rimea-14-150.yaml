# RiMEA 14: 150 people choose between a short way through the basement and a long, level one.
record: {fps: 2}
floors:
  basement: {plan: "POLYGON ((10 3, 20 3, 20 7, 10 7, 10 3))", level: -3}
  ground: {plan: plans/horseshoe.wkt, level: 0}
stairs:
  west:
    top: {floor: ground, shape: "LINESTRING (5 4, 5 6)"}
    bottom: {floor: basement, shape: "LINESTRING (10 4, 10 6)"}
    length: 5.8
  east:
    top: {floor: ground, shape: "LINESTRING (25 4, 25 6)"}
    bottom: {floor: basement, shape: "LINESTRING (20 4, 20 6)"}
    length: 5.8
exits:
  out: {floor: ground, shape: "LINESTRING (25 -2, 30 -2)"}
groups:
  - floor: ground
    count: 150
    area: POLYGON ((0 0, 5 0, 5 10, 0 10, 0 0))
    population: rimea
