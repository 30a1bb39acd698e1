"""Teaches that a report and a postmortem's account are of one failure.

A line of `incidents/` holds a chat message, the account and sometimes an alert, with " | " between.
"""

import random
from dataclasses import dataclass
from itertools import batched

import torch
from encoder import Encoder
from torch import Tensor
from torch.nn.functional import cross_entropy

EPOCHS = 2
RATE = 0.002
BATCH = 96
# Turns a cosine into log-odds.
SHARPNESS = 20
# Accounts stay about as alike as they were, since thresholds are set on that scale.
STEADINESS = 30


@dataclass(frozen=True)
class Incident:
    account: str
    reports: tuple[str, ...]


def read(text: str) -> list[Incident]:
    lines = (line.split(" | ") for line in text.splitlines())
    return [Incident(account, (chat, *alerts)) for chat, account, *alerts in lines]


def batches(areas: list[list[Incident]]) -> list[tuple[Incident, ...]]:
    """Each is from one area, whose failures are the hardest to tell apart."""
    shuffled = (random.sample(area, len(area)) for area in areas)
    return [batch for area in shuffled for batch in batched(area, BATCH)]


def loss(encoder: Encoder, batch: tuple[Incident, ...]) -> Tensor:
    reports, accounts, answers = _embed(encoder, batch)
    untuned = encoder.embed_untuned([incident.account for incident in batch])
    drift = (accounts @ accounts.T - untuned @ untuned.T).square().mean()
    return cross_entropy(SHARPNESS * reports @ accounts.T, answers) + STEADINESS * drift


def found_first(encoder: Encoder, incidents: tuple[Incident, ...]) -> float:
    """The share of reports that are nearest to their own account."""
    reports, accounts, answers = _embed(encoder, incidents)
    return float(((reports @ accounts.T).argmax(dim=1) == answers).float().mean())


def _embed(encoder: Encoder, incidents: tuple[Incident, ...]) -> tuple[Tensor, Tensor, Tensor]:
    """The reports, the accounts, and for each report the row of its account."""
    reports = encoder.embed([report for incident in incidents for report in incident.reports])
    answers = [row for row, incident in enumerate(incidents) for _ in incident.reports]
    return reports, encoder.embed([it.account for it in incidents]), torch.tensor(answers)
