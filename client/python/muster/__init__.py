"""Agents, conversations and crowds on Muster, a FIPA agent platform.

Start with `connect` or `private_daemon`. Only the names listed here are the package's interface.
"""

from ._agent import Agent
from ._ams import Description, Sniffed, State, Transition
from ._body import Body, Trip
from ._bulletins import Arrival, Bulletin, Congestion, DenseArea
from ._contract_net import Call
from ._daemon import private_daemon
from ._directory import Changes, Directory, Entry, Service
from ._errors import Closed, Error, Failed, Invalid, NotFound, Refused, Timeout, Unavailable
from ._exchange import Subscription
from ._floors import Floor, StairEnd
from ._frames import Frame
from ._initiator import Conversation
from ._message import AgentId, Message, Performative
from ._paths import Path, Paths
from ._platform import Platform, connect
from ._responder import Commitment
from ._results import Arrivals, Group, Status, Stuck, Summary, Whereabouts
from ._world import World

__all__ = [
    "Agent",
    "AgentId",
    "Arrival",
    "Arrivals",
    "Body",
    "Bulletin",
    "Call",
    "Changes",
    "Closed",
    "Commitment",
    "Congestion",
    "Conversation",
    "DenseArea",
    "Description",
    "Directory",
    "Entry",
    "Error",
    "Failed",
    "Floor",
    "Frame",
    "Group",
    "Invalid",
    "Message",
    "NotFound",
    "Path",
    "Paths",
    "Performative",
    "Platform",
    "Refused",
    "Service",
    "Sniffed",
    "StairEnd",
    "State",
    "Status",
    "Stuck",
    "Subscription",
    "Summary",
    "Timeout",
    "Transition",
    "Trip",
    "Unavailable",
    "Whereabouts",
    "World",
    "connect",
    "private_daemon",
]

# So that tracebacks show the names that users write.
for _name in __all__:
    if isinstance(_offered := globals()[_name], type) and issubclass(_offered, Error):
        _offered.__module__ = __name__
