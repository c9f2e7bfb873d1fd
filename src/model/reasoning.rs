//! How a name in `agent.reasoning_overrides` is matched with a model.

/// What Hermes tries in front of the model's name (`_canonical_model_variants`).
pub const KNOWN_PREFIXES: [&str; 13] = [
    "anthropic",
    "cohere",
    "deepseek",
    "fireworks",
    "google",
    "groq",
    "mistral",
    "openai",
    "opencode",
    "openrouter",
    "perplexity",
    "together",
    "xai",
];
