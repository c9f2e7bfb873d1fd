"""Transcription, speaking, voice mode and the wake word."""

from unittest.mock import patch

from .probe import TEXT, Probe, call_to, config

STT = "tools.transcription_tools"


def trimming(audio):
    return audio._cloud_trim_settings(config()["stt"])


def live_model(streaming):
    def start():
        streaming._builtin_session("openai", config()["stt"], None, None, None)

    with patch.object(streaming, "_openai_credentials"):
        return call_to(streaming, "OpenAIRealtimeSession", start)[2]


def sample_rate(streaming):
    settings = config()["tts"]
    return streaming.OpenAIStreamer(settings, settings["openai"]).sample_rate


def listens_in_cli(wake):
    return wake.wake_surface_enabled("cli")


PROBES = {
    "stt.cloud_trim_keep_ms": Probe("tools.transcription_audio", trimming, (100, 200)),
    "stt.cloud_trim_threshold_db": Probe("tools.transcription_audio", trimming, (-30, -50)),
    "stt.local.no_speech_prob_threshold": Probe(
        "tools.transcription_local", lambda local: local.build_local_transcribe_kwargs(config()["stt"]), (0.4, 0.8)
    ),
    "stt.openai.language": Probe(STT, lambda stt: stt._resolve_stt_language("openai"), TEXT),
    "stt.openai.streaming_model": Probe("tools.transcription_streaming", live_model, TEXT),
    "stt.xai.language": Probe(STT, lambda stt: stt._resolve_stt_language("xai"), TEXT),
    "stt.xai.model": Probe(STT, lambda stt: stt._builtin_model_name("xai", stt._load_stt_config(), None), TEXT),
    "tts.keep_warm_seconds": Probe("tools.tts_tool_lifecycle", "_keep_warm_seconds", (10, 20)),
    "tts.openai.pcm_sample_rate": Probe("tools.tts_streaming", sample_rate, (16000, 44100)),
    "voice.barge_in_grace_seconds": Probe(
        "tui_gateway.server", lambda server: server._fd_barge_params(server._voice_cfg_dict()), (1, 2)
    ),
    "voice.client_direct": Probe("tools.voice_client_config", "_client_direct_enabled"),
    "voice.voice_chat_mode": Probe("tools.voice_live", "voice_chat_mode", ("chained", "gpt-live")),
    "wake_word.enabled": Probe("tools.wake_word", listens_in_cli),
    "wake_word.surface": Probe("tools.wake_word", listens_in_cli, ("cli", "gui"), {"wake_word.enabled": True}),
}
