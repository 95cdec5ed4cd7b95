# RiMEA 8: three storeys of small rooms, with four people in each, who walk at 1.25 m/s.
record: {fps: 2}
floors:
  ground: {plan: plans/ground-floor.wkt, level: 0}
  lower-landing: {plan: plans/half-landing.wkt, level: 1.5}
  first: {plan: plans/upper-floor.wkt, level: 3}
  upper-landing: {plan: plans/half-landing.wkt, level: 4.5}
  second: {plan: plans/upper-floor.wkt, level: 6}
stairs:
  flight-4:
    top: {floor: second, shape: "LINESTRING (20 4.9, 20 6.9)"}
    bottom: {floor: upper-landing, shape: "LINESTRING (17.4 4.9, 17.4 6.9)"}
    length: 3
  flight-3:
    top: {floor: upper-landing, shape: "LINESTRING (17.4 7.1, 17.4 9.1)"}
    bottom: {floor: first, shape: "LINESTRING (20 7.1, 20 9.1)"}
    length: 3
  flight-2:
    top: {floor: first, shape: "LINESTRING (20 4.9, 20 6.9)"}
    bottom: {floor: lower-landing, shape: "LINESTRING (17.4 4.9, 17.4 6.9)"}
    length: 3
  flight-1:
    top: {floor: lower-landing, shape: "LINESTRING (17.4 7.1, 17.4 9.1)"}
    bottom: {floor: ground, shape: "LINESTRING (20 7.1, 20 9.1)"}
    length: 3
exits:
  out: {floor: ground, shape: "LINESTRING (18 16, 22 16)"}
groups:
  - {floor: ground, positions: people/ground-floor.csv, speed: &speed 1.25}
  - {floor: first, positions: people/upper-floor.csv, speed: *speed}
  - {floor: second, positions: people/upper-floor.csv, speed: *speed}
