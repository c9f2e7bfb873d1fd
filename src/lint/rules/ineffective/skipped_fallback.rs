use crate::lint::Rule;

pub static RULE: Rule = Rule {
    name: "skipped-fallback",
    summary: "A fallback is taken for a repeat of the model that failed, and is never tried.",
    explanation:
        "Hermes skips a fallback whose provider and model are those that just failed. It does not compare the \
address or the key, so a second server or a second account for the same model is no way out.

It is a warning, since the fallback is still tried after a switch to another model. Define the second endpoint under \
`providers`, and name it in the fallback.",
    bad: "model:\n  default: large\n  provider: custom\n  base_url: https://a.example.com/v1\n\
fallback_providers:\n  - provider: custom\n    model: large\n    base_url: https://b.example.com/v1\n",
    good: "model:\n  default: large\n  provider: custom\n  base_url: https://a.example.com/v1\n\
providers:\n  spare:\n    base_url: https://b.example.com/v1\n\
fallback_providers:\n  - provider: custom:spare\n    model: large\n",
};
