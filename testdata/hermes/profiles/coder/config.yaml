# Works in repositories.
model:
  default: vendor/demo-code
  provider: openrouter

agent:
  max_turns: 120  # long refactorings
  disabled_toolsets: '["browser","tts","clarify","session_search","delegation"]'

terminal:
  backend: local
  timeout: 300

_config_version: 33
