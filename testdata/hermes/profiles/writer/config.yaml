# Drafts and edits prose.
model: vendor/demo-large
agent:
  disabled_toolsets: '["browser","tts","clarify","session_search","delegation"]'
  reasoning_effort: low
display:
  tool_progress: off
_config_version: 33
