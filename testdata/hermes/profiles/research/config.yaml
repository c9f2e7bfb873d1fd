# 研究助手：读论文，写摘要。
model:
    default: vendor/demo-large
    provider: openrouter

agent:
    system_prompt: |
        Cite every source.
        回答要简短。
    disabled_toolsets: "['browser', 'tts', 'clarify', 'session_search', 'delegation']"

timezone: Asia/Shanghai
_config_version: 33
