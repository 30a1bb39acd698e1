# /// script
# requires-python = ">=3.12"
# dependencies = ["peft==0.22.0", "torch==2.13.0", "transformers==5.17.0"]
# ///
"""Trains one adapter on the texts of its name, and rewrites its file in `../adapters`."""

import argparse
import random
from pathlib import Path

import actions
import incidents
import torch
import transformers
from encoder import Encoder

TOPICS = {"actions": actions, "incidents": incidents}
HERE = Path(__file__).parent
# One example in this many is kept out of training, to measure it by.
HELD_OUT = 25
# The share of the steps in which the rate climbs.
WARM_UP = 0.08


def train(name: str) -> None:
    transformers.set_seed(1)
    topic, encoder = TOPICS[name], Encoder()
    areas = [topic.read(path.read_text()) for path in sorted(HERE.glob(f"{name}/*.txt"))]
    held_out = tuple(example for area in areas for example in area[::HELD_OUT])
    for area in areas:
        del area[::HELD_OUT]
    epochs = [topic.batches(areas) for _ in range(topic.EPOCHS)]

    steps = sum(map(len, epochs))
    optimiser = torch.optim.Adam(encoder.weights(), topic.RATE)
    schedule = transformers.get_linear_schedule_with_warmup(optimiser, int(WARM_UP * steps), steps)
    with torch.no_grad():
        print(f"found first, before: {topic.found_first(encoder, held_out):.3f}")
    for batches in epochs:
        for batch in random.sample(batches, len(batches)):
            optimiser.zero_grad()
            topic.loss(encoder, batch).backward()
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            print(f"after another epoch: {topic.found_first(encoder, held_out):.3f}")
    encoder.save(HERE.parent / f"adapters/{name}.safetensors")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topic", choices=TOPICS)
    train(parser.parse_args().topic)
