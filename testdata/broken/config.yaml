_config_version: 50  # testdata/broken/config.yaml, for Hermes 0.22.2
agent:
  max_turns: 60
  reasoning_effort: low
disabled_toolsets: [terminal, code_execution]  # no shell for this bot
