"""Whoever adds state to a world must decide whether a snapshot keeps it. This makes them."""

import hashlib
import re

import pytest
from conftest import ROOT

# By header and struct: the members that world/snapshot/ keeps or restores, and after the bar those
# that it need not, since they are built anew from the rest or last for one call.
MEMBERS = {
    "world/state.h muster_world": (
        "terrain zones hazards navigation scene scene_is_stale crowd wayfinder gates itinerary "
        "sources parties helm choice headcount body_count rosters groups top_speeds "
        "smallest_radius largest_radius stair_shares events tick alarm_tick last_start "
        "last_progress has_fresh_mail ledger collisions setup_wall_s step_wall_s | scenario "
        "platform all_open permits stuck news"
    ),
    "world/state.h muster_due_event": "tick type site group point max_flow",
    "world/world.h muster_roster": "name kind first_id count is_body traits tick time_s",
    "world/world.h muster_arrival": "time_s site",
    "world/people/traits.h muster_trait": "stated least mean most",
    "world/people/traits.h muster_traits": "speed radius premovement stair_down stair_up",
    "world/terrain.h muster_terrain": (
        "sites | scenario sheet origin plan grounds portals shapes outline edges site_count low "
        "high"
    ),
    "world/zones.h muster_zones": "active | scenario shapes areas staged",
    "world/hazards.h muster_hazards": "exposures caught trapped | ground safe escapes",
    "world/navigation.h muster_navigation": (
        "meshes boards fields | terrain pool ground closed standing_room outlines rooms editions "
        "has_new_fields"
    ),
    "world/wayfinder.h muster_wayfinder": "styles | platform navigation atlas",
    "world/wayfinder.h muster_route_style": "method clearance",
    "world/paths/method.h muster_method": (
        "graph planner smooth top_speed acceleration | budget wants_points wants_nearest"
    ),
    "world/gates.h muster_gates": (
        "counts flows allowances passages claims | scenario widths passers"
    ),
    "world/gates.h muster_claim": "id turn site",
    "world/gates.h muster_passages": "first last",
    "world/itinerary.h muster_tour": "first_id count stop_count waiting party stops travellers",
    "world/itinerary.h muster_traveller": "goal stop until waits",
    "world/scenario/scenario.h muster_stop": "place together wait | source x y",
    "world/scenario/scenario.h muster_distribution": "law a b min max shift",
    "world/sources/sources.h muster_sources": "all | newcomers",
    "world/sources/sources.h muster_source_group": (
        "group rows next party first_tick rate is_open smallest_radius largest_radius spares low "
        "high late longest_delay"
    ),
    "world/parties.h muster_party_group": "first_id count size speeds",
    "world/helm.h muster_helm": "bodies | commands",
    "world/helm.h muster_steered": (
        "group radius free_speed point to_go least_to_go command pending | field"
    ),
    "world/choice/choice.h muster_choice": "groups minds rounds last_tick next_tick | necks book",
    "world/choice/choice.h muster_choosers": "first_id count party weighs",
    "world/choice/choice.h muster_mind": "exit changes",
    "world/ledger.h muster_ledger": (
        "arrivals accounts present arrived removed roaming awaited routed evacuating "
        "last_arrival_s last_is_void"
    ),
    "world/ledger.h muster_account": "place guidance awaited routed",
    "kernels/scene.h muster_scene_site": (
        "closed gated | first_edge edge_count low high is_exit is_place is_area"
    ),
    "kernels/scene.h muster_scene_group": "batch guidance params via via_count",
    "kernels/scene.h muster_batch": "kind range",
    "kernels/tick.h muster_command": "id activity goal aim speed leash",
    "kernels/crowd_state.h muster_crowd": (
        "backend stagehand errands lives postroom present changed | scene notices order lineup"
    ),
    "kernels/lives.h muster_lives": (
        "count states in_rows reads_mail is_to_come to_come low end | changes"
    ),
    "kernels/mail/postroom.h muster_postroom": (
        "serial unread broadcasts unread_counts id_count may_be_due | lives may_be_orphans dealt "
        "round outgoing"
    ),
    "kernels/mail/round.h muster_missive": "mail serial centre radius to",
    "kernels/include/muster/mail.h muster_mail": "topic from performative values",
    "kernels/routes/errands.h muster_errands": "pending book | router found",
    "kernels/routes/errands.h muster_errand": "id group due from to radius | answer",
    "kernels/routes/book.h muster_book": "points pages spare first_new end_new",
    "kernels/include/muster/agent.h muster_route_point": "position speed to_go",
    "kernels/stage/stagehand.h muster_stagehand": (
        "blocks | pool scene bodies id_count stage gained status error"
    ),
}

# What the built-in stages keep is stored as it lies in memory. By kind: its MUSTER_MEMORY_LAYOUT,
# and a digest of the structs in its folder.
LAYOUTS = {"continuum": (0, "32585cf1"), "grid": (0, "3bb1d365"), "squad": (0, "b7383eac")}


def structs(path):
    """The body of each struct that the file defines, by name and without comments."""
    text = re.sub(r"/\*.*?\*/", "", (ROOT / path).read_text(encoding="utf-8"), flags=re.DOTALL)
    found = re.findall(r"^(?:typedef )?struct (\w*) ?\{\n(.*?)^\} ?(\w*);", text, re.DOTALL | re.M)
    return {name or tag: " ".join(body.split()) for tag, body, name in found}


def members(body):
    return set(re.findall(r"(\w+) ?[,;]", re.sub(r"\[[^]]*\]", "", body)))


@pytest.mark.parametrize("place", MEMBERS)
def test_each_member_of_a_worlds_state_is_accounted_for(place):
    path, name = place.split()
    assert members(structs(path)[name]) == set(MEMBERS[place].replace("|", " ").split()), (
        "if a new member lasts from one tick to the next, keep it in world/snapshot/, with a "
        "default for the snapshots that lack it; either way, list it in this file"
    )


def layout(kind):
    source = (ROOT / f"agents/{kind}.c").read_text(encoding="utf-8")
    number = re.search(r"#define MUSTER_MEMORY_LAYOUT (\d+)", source)
    shapes = [structs(path) for path in sorted((ROOT / "agents" / kind).glob("*.h"))]
    return int(number[1]) if number else 0, hashlib.sha256(repr(shapes).encode()).hexdigest()[:8]


def test_no_stage_changes_its_memory_unnoticed():
    sources = (ROOT / "agents").glob("*.c")
    staged = [path.stem for path in sources if "MUSTER_SERIAL" in path.read_text(encoding="utf-8")]
    assert {kind: layout(kind) for kind in staged} == LAYOUTS, (
        "if a struct in the stage's memory has changed, raise the kind's MUSTER_MEMORY_LAYOUT; "
        "either way, bring this file up to date"
    )
