"""Two floors of 20 m by 10 m, and two stairs that are 2 m wide."""

import numpy as np

# Each stair's length, its top line on `first`, and its bottom line on `ground`. A line starts on
# the left of someone who walks down.
STAIRS = {
    "east": (6, [(20, 2), (20, 0)], [(20, 8), (20, 10)]),
    "west": (8, [(0, 4), (0, 6)], [(0, 2), (0, 0)]),
}
SURFACES = ["ground", "first", "east", "west"]
CROWD = """
exits: {out: {floor: ground, shape: "LINESTRING (9 0, 11 0)"}}
groups: [{name: up, floor: first, count: 12}, {name: down, floor: ground, count: 4}]
"""


def house(more="", place=lambda points: points):
    """`place` moves an array of points to where the house is to stand."""

    def listed(points):
        return ", ".join(f"{x:.9f} {y:.9f}" for x, y in place(np.array(points, float)))

    plan = f'"POLYGON (({listed([(0, 0), (20, 0), (20, 10), (0, 10), (0, 0)])}))"'
    text = f"floors:\n  ground: {{plan: {plan}, level: 0}}\n  first: {{plan: {plan}, level: 3}}\n"
    text += "stairs:\n"
    for name, (length, top, bottom) in STAIRS.items():
        text += f"  {name}:\n    length: {length}\n"
        text += f'    top: {{floor: first, shape: "LINESTRING ({listed(top)})"}}\n'
        text += f'    bottom: {{floor: ground, shape: "LINESTRING ({listed(bottom)})"}}\n'
    return text + more
