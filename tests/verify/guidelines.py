"""The tests of RiMEA and of IMO MSC.1/Circ.1533, each with its judge."""

from functools import partial

import bottlenecks
import diagrams
import individuals
import routes
from cases import Case

RIMEA = [
    Case(
        "rimea-1",
        "Corridor 40 x 2; one person at 1.33 m/s",
        partial(individuals.corridor, "rimea-1", 26, 34, False),
        quick=True,
    ),
    Case(
        "rimea-2",
        "Up a stair 10 x 2 at 0.5 m/s",
        partial(individuals.stair, "rimea-2", 0.5),
        quick=True,
    ),
    Case("rimea-3", "Down it at 0.65 m/s", partial(individuals.stair, "rimea-3", 0.65), quick=True),
    Case("rimea-4", "Corridor 1000 x 10; 5,000 to 60,000 people", diagrams.corridor),
    Case(
        "rimea-5",
        "Room 8 x 5; 10 people with delays of 10 to 100 s",
        partial(individuals.delays, "rimea-5"),
        quick=True,
    ),
    Case(
        "rimea-6",
        "A left turn 2 wide; 20 people; 5 seeds",
        partial(individuals.corner, "rimea-6"),
        quick=True,
    ),
    Case("rimea-7", "Open floor; 50 adults", individuals.speed_by_age, quick=True),
    Case("rimea-8", "Three storeys, 112 rooms; 448 people", routes.storeys),
    Case("rimea-9", "Hall 30 x 20; 1,000 people; 3 seeds", partial(routes.closed_exits, "rimea-9")),
    Case("rimea-10", "12 cabins; 23 people", partial(routes.cabins, "rimea-10"), quick=True),
    Case("rimea-11", "Hall 30 x 20, two exits; 1,000 people; 3 seeds", routes.exit_choice),
    Case(
        "rimea-12",
        "Two rooms, a link 5 x 1, an exit 1 wide; 150 people; 5 seeds",
        partial(bottlenecks.two_gaps, "rimea-12", "the exit", 25),
        quick=True,
    ),
    Case(
        "rimea-12a",
        "The goal 10, 5 and 0 behind a gap; 150 people; 5 seeds",
        bottlenecks.goal_distance,
    ),
    Case("rimea-12b", "A gap 0.2 or 5 long; 150 people; 5 seeds", bottlenecks.gap_length),
    Case(
        "rimea-12c",
        "Three rooms, two equal gaps; 150 people; 5 seeds",
        partial(bottlenecks.two_gaps, "rimea-12c", "the second", 20.2),
    ),
    Case("rimea-12d", "A gap 0.8, 1 and 1.2 wide; 150 people; 5 seeds", bottlenecks.gap_width),
    Case(
        "rimea-13-jam",
        "Version 3.0: a room, a corridor 12 x 2, a stair up; 150 people; 5 seeds",
        partial(bottlenecks.stair_foot, "rimea-13-jam", False),
    ),
    Case("rimea-13", "Version 4: a room and a stair 5 x 2; 100 people; 5 seeds", diagrams.stair),
    Case("rimea-14", "A short route over two stairs, a long one on the level", routes.route_choice),
    Case(
        "rimea-15",
        "Corridors 20 wide: 50, 81.4, and a corner; 500 people; 3 seeds",
        routes.wide_corner,
    ),
    Case(
        "rimea-16",
        "A ring 30 round; 12 to 66 people in single file; 3 seeds",
        diagrams.single_file,
        quick=True,
    ),
]

IMO = [
    Case(
        "imo-1",
        "Corridor 40 x 2; one person at 1 m/s",
        partial(individuals.corridor, "imo-1", 39.6, 40.4, True),
        quick=True,
    ),
    Case("imo-2", "Up a stair 10 x 2 at 1 m/s", partial(individuals.stair, "imo-2", 1), quick=True),
    Case("imo-3", "Down it at 1 m/s", partial(individuals.stair, "imo-3", 1), quick=True),
    Case(
        "imo-4", "Room 8 x 5, a door 1 wide; 100 people; 5 seeds", bottlenecks.door_flow, quick=True
    ),
    Case("imo-5", "As RiMEA 5", partial(individuals.delays, "imo-5"), quick=True),
    Case("imo-6", "As RiMEA 6", partial(individuals.corner, "imo-6")),
    Case("imo-7", "Open floor; 50 men of 30 to 50; 10 seeds", individuals.speed_of_men, quick=True),
    Case(
        "imo-8",
        "Corridor 10 x 2; 100 against 0, 10, 50 and 100; 5 seeds",
        routes.counterflow,
        quick=True,
    ),
    Case("imo-9", "As RiMEA 9", partial(routes.closed_exits, "imo-9")),
    Case("imo-10", "As RiMEA 10", partial(routes.cabins, "imo-10"), quick=True),
    Case("imo-11", "As RiMEA 13 in version 3.0", partial(bottlenecks.stair_foot, "imo-11", True)),
]
