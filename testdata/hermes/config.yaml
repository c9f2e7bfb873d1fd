# The everyday assistant.
model:
  default: vendor/demo-large
  provider: openrouter

agent:
  # Never used here, and they fill the prompt.
  disabled_toolsets: [browser, tts, clarify, session_search, delegation]
  max_turns: 60
  reasoning_effort: medium
  api_max_retries: 3
  disabled_toolsets: []

# Keep the terminal quiet.
display:
  compact: true

_config_version: 33
