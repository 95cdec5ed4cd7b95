"""The soak, which is too long for the tests, must notice a message that is lost or doubled."""

from ledger import Ledger
from raw_protocol import hall
from soak import judge_clients
from throng import Throng
from visitor import WORLD, Client


def test_the_soak_accounts_for_each_message(daemon, muster):
    muster("world", "create", WORLD, muster.write("hall.yaml", hall()))
    ledger = Ledger(seats=1, most_messages=2)
    client = Client(daemon.endpoint, ledger, seat=0)

    def verdict():
        _, (passed, finding) = judge_clients(Throng(daemon.endpoint, ledger, until=0))
        return passed, finding.rpartition("), ")[2]

    def take(count):
        while ledger.taken.sum() < count:
            client.take_mail(0.01)

    with client.platform:
        client.send()
        take(1)
        assert verdict() == (True, "0 lost, 0 doubled")

        client.send()
        lost = client.agent.receive()
        assert verdict() == (False, "1 lost, 0 doubled")

        for _ in range(2):
            client.agent.send(client.name, "inform", "", conversation_id=lost.conversation_id)
        take(3)
        assert verdict() == (False, "0 lost, 1 doubled")
