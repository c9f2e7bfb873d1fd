# Answers questions in the team's chat.
agent:
  # Text only.
  disabled_toolsets: [browser, tts, clarify, session_search, delegation]

model:
  default: vendor/demo-small
  provider: openrouter

agent:
  max_turns: 20
  disabled_toolsets: []

_config_version: 33
