"""A plain question, and a gate that notes what it is told."""

from contextlib import nullcontext

from verifield.llm.ask import ask
from verifield.model.question import Question

QUESTION = Question(
    kind="llm",
    model="minimax/minimax-m3",
    instructions="Name the total's block.",
    text="p1b2 12.00",
    reply_schema={"type": "object"},
    max_tokens=100,
)


class NotingGate:
    def __init__(self, attempts=3):
        self.attempts = attempts
        self.entries, self.pauses, self.costs = 0, [], []

    def enter(self, timeout):
        self.entries += 1
        return nullcontext()

    def back_off(self, seconds):
        self.pauses.append(seconds)

    def spend(self, cost_usd):
        self.costs.append(cost_usd)


def ask_at(server, gate=None, **flags):
    return ask(QUESTION, None, server.settings(**flags), gate or NotingGate())
