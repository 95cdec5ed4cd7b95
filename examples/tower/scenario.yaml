# An office tower of ten storeys, with 300 people on each and a dog-leg stair at either end.
# Five minutes after the alarm, a flight of the east stair is lost. Those above it cross their
# floor to the west stair.
format: 1
seed: 1
record: {fps: 2}
floors:
  ground: {plan: storey.wkt, level: 0}
  floor-1: {plan: storey.wkt, level: 3.5}
  floor-2: {plan: storey.wkt, level: 7}
  floor-3: {plan: storey.wkt, level: 10.5}
  floor-4: {plan: storey.wkt, level: 14}
  floor-5: {plan: storey.wkt, level: 17.5}
  floor-6: {plan: storey.wkt, level: 21}
  floor-7: {plan: storey.wkt, level: 24.5}
  floor-8: {plan: storey.wkt, level: 28}
  floor-9: {plan: storey.wkt, level: 31.5}
stairs:
  west-1:
    top: {floor: floor-1, shape: "LINESTRING (4.5 10.2, 4.5 11.9)"}
    bottom: {floor: ground, shape: "LINESTRING (4.5 12.1, 4.5 13.8)"}
  west-2:
    top: {floor: floor-2, shape: "LINESTRING (4.5 10.2, 4.5 11.9)"}
    bottom: {floor: floor-1, shape: "LINESTRING (4.5 12.1, 4.5 13.8)"}
  west-3:
    top: {floor: floor-3, shape: "LINESTRING (4.5 10.2, 4.5 11.9)"}
    bottom: {floor: floor-2, shape: "LINESTRING (4.5 12.1, 4.5 13.8)"}
  west-4:
    top: {floor: floor-4, shape: "LINESTRING (4.5 10.2, 4.5 11.9)"}
    bottom: {floor: floor-3, shape: "LINESTRING (4.5 12.1, 4.5 13.8)"}
  west-5:
    top: {floor: floor-5, shape: "LINESTRING (4.5 10.2, 4.5 11.9)"}
    bottom: {floor: floor-4, shape: "LINESTRING (4.5 12.1, 4.5 13.8)"}
  west-6:
    top: {floor: floor-6, shape: "LINESTRING (4.5 10.2, 4.5 11.9)"}
    bottom: {floor: floor-5, shape: "LINESTRING (4.5 12.1, 4.5 13.8)"}
  west-7:
    top: {floor: floor-7, shape: "LINESTRING (4.5 10.2, 4.5 11.9)"}
    bottom: {floor: floor-6, shape: "LINESTRING (4.5 12.1, 4.5 13.8)"}
  west-8:
    top: {floor: floor-8, shape: "LINESTRING (4.5 10.2, 4.5 11.9)"}
    bottom: {floor: floor-7, shape: "LINESTRING (4.5 12.1, 4.5 13.8)"}
  west-9:
    top: {floor: floor-9, shape: "LINESTRING (4.5 10.2, 4.5 11.9)"}
    bottom: {floor: floor-8, shape: "LINESTRING (4.5 12.1, 4.5 13.8)"}
  east-1:
    top: {floor: floor-1, shape: "LINESTRING (43.5 10.2, 43.5 11.9)"}
    bottom: {floor: ground, shape: "LINESTRING (43.5 12.1, 43.5 13.8)"}
  east-2:
    top: {floor: floor-2, shape: "LINESTRING (43.5 10.2, 43.5 11.9)"}
    bottom: {floor: floor-1, shape: "LINESTRING (43.5 12.1, 43.5 13.8)"}
  east-3:
    top: {floor: floor-3, shape: "LINESTRING (43.5 10.2, 43.5 11.9)"}
    bottom: {floor: floor-2, shape: "LINESTRING (43.5 12.1, 43.5 13.8)"}
  east-4:
    top: {floor: floor-4, shape: "LINESTRING (43.5 10.2, 43.5 11.9)"}
    bottom: {floor: floor-3, shape: "LINESTRING (43.5 12.1, 43.5 13.8)"}
  east-5:
    top: {floor: floor-5, shape: "LINESTRING (43.5 10.2, 43.5 11.9)"}
    bottom: {floor: floor-4, shape: "LINESTRING (43.5 12.1, 43.5 13.8)"}
  east-6:
    top: {floor: floor-6, shape: "LINESTRING (43.5 10.2, 43.5 11.9)"}
    bottom: {floor: floor-5, shape: "LINESTRING (43.5 12.1, 43.5 13.8)"}
  east-7:
    top: {floor: floor-7, shape: "LINESTRING (43.5 10.2, 43.5 11.9)"}
    bottom: {floor: floor-6, shape: "LINESTRING (43.5 12.1, 43.5 13.8)"}
  east-8:
    top: {floor: floor-8, shape: "LINESTRING (43.5 10.2, 43.5 11.9)"}
    bottom: {floor: floor-7, shape: "LINESTRING (43.5 12.1, 43.5 13.8)"}
  east-9:
    top: {floor: floor-9, shape: "LINESTRING (43.5 10.2, 43.5 11.9)"}
    bottom: {floor: floor-8, shape: "LINESTRING (43.5 12.1, 43.5 13.8)"}
exits:
  south: {floor: ground, shape: "LINESTRING (9 0, 11.4 0)"}
  north: {floor: ground, shape: "LINESTRING (36.6 24, 39 24)"}
groups:
  - {name: staff-0, floor: ground, count: 300, speed: &speed {normal: [1.34, 0.26], min: 0.7},
     premovement: &delay {uniform: [0, 60]}}
  - {name: staff-1, floor: floor-1, count: 300, speed: *speed, premovement: *delay}
  - {name: staff-2, floor: floor-2, count: 300, speed: *speed, premovement: *delay}
  - {name: staff-3, floor: floor-3, count: 300, speed: *speed, premovement: *delay}
  - {name: staff-4, floor: floor-4, count: 300, speed: *speed, premovement: *delay}
  - {name: staff-5, floor: floor-5, count: 300, speed: *speed, premovement: *delay}
  - {name: staff-6, floor: floor-6, count: 300, speed: *speed, premovement: *delay}
  - {name: staff-7, floor: floor-7, count: 300, speed: *speed, premovement: *delay}
  - {name: staff-8, floor: floor-8, count: 300, speed: *speed, premovement: *delay}
  - {name: staff-9, floor: floor-9, count: 300, speed: *speed, premovement: *delay}
events:
  - {at: 0, alarm: true}
  - {at: 300, close: east-5}
