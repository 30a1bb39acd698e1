"""all-MiniLM-L6-v2 with a low-rank adapter, which is all that training changes."""

from collections.abc import Sequence
from pathlib import Path

import peft
import safetensors.torch
import torch
import transformers
from torch import Tensor

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
RANK = 8
# Texts are run in groups of about one length, so that little time goes on padding.
TEXTS_AT_ONCE = 32


class Encoder:
    def __init__(self) -> None:
        # An alpha equal to the rank leaves the correction unscaled, as `src/adapter.rs` assumes.
        config = peft.LoraConfig(r=RANK, lora_alpha=RANK, target_modules="all-linear")
        base = transformers.AutoModel.from_pretrained(MODEL, add_pooling_layer=False)
        self.model = peft.get_peft_model(base, config).eval()
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)

    def embed(self, texts: Sequence[str]) -> Tensor:
        """A row of length one for each text."""
        order = torch.tensor([len(ids) for ids in self.tokenizer(list(texts)).input_ids]).argsort()
        groups = [[texts[at] for at in group] for group in order.split(TEXTS_AT_ONCE)]
        return torch.cat([self._run(group) for group in groups])[order.argsort()]

    def embed_untuned(self, texts: Sequence[str]) -> Tensor:
        with torch.no_grad(), self.model.disable_adapter():
            return self.embed(texts)

    def weights(self) -> list[Tensor]:
        return [weight for weight in self.model.parameters() if weight.requires_grad]

    def save(self, path: Path) -> None:
        adapter = peft.get_peft_model_state_dict(self.model)
        safetensors.torch.save_file({name: it.bfloat16() for name, it in adapter.items()}, path)

    def _run(self, texts: list[str]) -> Tensor:
        tokens = self.tokenizer(texts, padding=True, return_tensors="pt")
        states = self.model(**tokens).last_hidden_state * tokens.attention_mask[..., None]
        return torch.nn.functional.normalize(states.sum(dim=1))
