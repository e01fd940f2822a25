"""What "Why?" shows after a run. This file is optional."""

from playground.kernel.pictures import Picture, bars
from playground.kernel.recorder import Run

RECORD = ["greedy"]


def explain(run: Run) -> list[Picture]:
    pictures = []
    for call in run.find("greedy")[:3]:
        left = call.args["amount"]
        steps = [("at the start", left)]
        for coin in call.result[:20]:
            left -= coin
            steps.append((f"after a {coin}", left))
        pictures.append(bars("Left to pay", steps))
    return pictures
