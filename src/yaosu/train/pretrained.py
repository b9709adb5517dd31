"""A pretrained BERT-like encoder, by name or folder, cut down to one token per character."""

import torch
from transformers import AutoModel, AutoTokenizer, logging

from yaosu.errors import UsageError
from yaosu.model.vocab import Vocab
from yaosu.prepare.clean import fold
from yaosu.train.encoder import Encoder, Shape

_LAYER_NAMES = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}


def load_pretrained(name: str, paired: bool = False) -> tuple[Encoder, Vocab]:
    logging.set_verbosity_error()  # It would list the pretraining heads, which go unused.
    try:
        model, tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise UsageError(
            f"cannot load the encoder {name!r}: {error}\n"
            "Give the name of a model on huggingface.co, or a folder that holds one."
        ) from error
    config, source = model.config, model.state_dict()
    words = source.get("embeddings.word_embeddings.weight")
    if words is None or "encoder.layer.0.attention.self.query.weight" not in source:
        raise UsageError(f"{name!r} is a {config.model_type} model; give one with BERT's layers.")
    if words.shape[1] != config.hidden_size:
        raise UsageError(f"{name!r} has narrow embeddings; give one with BERT's layers.")

    known = tokenizer.get_vocab()
    chars = sorted(c for c in known if len(c) == 1 and fold(c) == c and not c.isspace())
    special = [getattr(tokenizer, f"{kind}_token_id") for kind in ("pad", "unk", "cls", "sep")]
    # BERT has no token for a space or a row's end; both start from the separator's vector.
    added = [c for c in " ¶" if c not in chars]
    rows = special + [known[c] for c in chars] + [tokenizer.sep_token_id] * len(added)
    # RoBERTa's positions count from after its padding id.
    first = getattr(model.embeddings, "padding_idx", -1) + 1
    positions = source["embeddings.position_embeddings.weight"][first:]
    segments = source["embeddings.token_type_embeddings.weight"]
    weights = {"tokens.weight": words[rows], "positions.weight": positions + segments[0]}
    if paired:
        weights["second"] = segments[:2][-1] - segments[0]  # RoBERTa has one segment
    for kind in ("weight", "bias"):
        weights[f"norm.{kind}"] = source[f"embeddings.LayerNorm.{kind}"]
        for index in range(config.num_hidden_layers):
            theirs, ours = f"encoder.layer.{index}", f"layers.{index}"
            weights[f"{ours}.qkv.{kind}"] = torch.cat(
                [source[f"{theirs}.attention.self.{p}.{kind}"] for p in ("query", "key", "value")]
            )
            for our_name, their_name in _LAYER_NAMES.items():
                weights[f"{ours}.{our_name}.{kind}"] = source[f"{theirs}.{their_name}.{kind}"]
    shape = Shape(
        layers=config.num_hidden_layers,
        heads=config.num_attention_heads,
        feed_forward=config.intermediate_size,
        width=config.hidden_size,
        head_width=config.hidden_size // config.num_attention_heads,
        positions=len(positions),
        paired=paired,
    )
    encoder = Encoder(shape, len(rows))
    encoder.load_state_dict(weights)
    return encoder, Vocab("".join(chars + added))
