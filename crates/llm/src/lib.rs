//! Precedent's client for OpenAI-compatible language models.
