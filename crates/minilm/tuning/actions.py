"""Teaches that wordings are of one action, and that the other remedies of an incident are not it.

A block of `actions/` is an incident. Its first line says what was seen, and each other line is one
remedy in several wordings, with " || " between.
"""

import random
from itertools import batched

import torch
from encoder import Encoder
from torch import Tensor
from torch.nn.functional import softplus

EPOCHS = 3
RATE = 0.003
BATCH = 6
# Turns a cosine into log-odds.
SHARPNESS = 12
# The cosine at which two wordings are as likely one action as two.
EVEN = 0.5

type Remedy = list[str]
type Incident = list[Remedy]


def read(text: str) -> list[Incident]:
    blocks = (block.splitlines()[1:] for block in text.strip().split("\n\n"))
    return [[line.split(" || ") for line in lines] for lines in blocks]


def batches(areas: list[list[Incident]]) -> list[tuple[Incident, ...]]:
    incidents = [incident for area in areas for incident in area]
    return list(batched(random.sample(incidents, len(incidents)), BATCH))


def loss(encoder: Encoder, batch: tuple[Incident, ...]) -> Tensor:
    """A wording must beat all other remedies, and be on the right side of even for its incident."""
    cosines, is_same, is_rival = _compare(encoder, batch)
    odds = SHARPNESS * (cosines - EVEN)
    others = odds.masked_fill(is_same | torch.eye(len(odds), dtype=torch.bool), -torch.inf)
    outranked = softplus(others.logsumexp(dim=1, keepdim=True) - odds)[is_same].mean()
    return outranked + softplus(-odds[is_same]).mean() + 3 * softplus(odds[is_rival]).mean()


def found_first(encoder: Encoder, incidents: tuple[Incident, ...]) -> float:
    """The share of pairs of wordings that are closer than the first is to any rival remedy."""
    cosines, is_same, is_rival = _compare(encoder, incidents)
    closest_rival = cosines.masked_fill(~is_rival, -1).amax(dim=1, keepdim=True)
    return float((cosines > closest_rival)[is_same].float().mean())


def _compare(encoder: Encoder, incidents: tuple[Incident, ...]) -> tuple[Tensor, Tensor, Tensor]:
    """For each two wordings: their cosine, whether they are of one remedy, and whether of rivals."""
    remedies = [(place, remedy) for place, incident in enumerate(incidents) for remedy in incident]
    wordings = [(place, row, it) for row, (place, remedy) in enumerate(remedies) for it in remedy]
    places, rows, texts = zip(*wordings, strict=True)
    one_incident, one_remedy = (it[:, None] == it for it in map(torch.tensor, (places, rows)))
    vectors = encoder.embed(texts)
    is_rival = one_incident & ~one_remedy
    return vectors @ vectors.T, one_remedy.fill_diagonal_(False), is_rival
