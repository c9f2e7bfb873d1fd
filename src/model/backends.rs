//! The services behind tools, and what each needs before it works.

use super::Effective;
use super::toolsets::DISABLED_KEY;
use crate::catalog::Quirk;

/// A key that chooses a service.
pub struct Chooser {
    pub path: [&'static str; 2],
    pub toolset: Option<&'static str>,
    /// What follows where the service lacks its key.
    pub effect: &'static str,
    pub backends: &'static [Backend],
}

pub struct Backend {
    pub name: &'static str,
    /// Any one of them will do. The first is the one to recommend.
    pub variables: &'static [&'static str],
    /// The logins and pools in `auth.json` that can stand in.
    stored: &'static [&'static str],
    /// Files of its own that can, below a profile's folder or the user's.
    files: &'static [&'static str],
    /// On some releases it needs no key.
    has_free_tier: bool,
}

const fn needs(name: &'static str, variables: &'static [&'static str]) -> Backend {
    Backend { name, variables, stored: &[], files: &[], has_free_tier: false }
}

impl Backend {
    const fn or_stored(self, stored: &'static [&'static str]) -> Backend {
        Backend { stored, ..self }
    }

    const fn or_files(self, files: &'static [&'static str]) -> Backend {
        Backend { files, ..self }
    }

    const fn or_free(self) -> Backend {
        Backend { has_free_tier: true, ..self }
    }
}

/// A subscriber's tools can go through Nous.
const NOUS: &str = "nous";

const XAI: Backend = needs("xai", &["XAI_API_KEY"]).or_stored(&["xai", "xai-oauth"]);
const FAL: Backend = needs("fal", &["FAL_KEY"]).or_stored(&[NOUS, "fal"]);
const DEEPINFRA: Backend = needs("deepinfra", &["DEEPINFRA_API_KEY"]).or_stored(&["deepinfra"]);
const ELEVENLABS: Backend = needs("elevenlabs", &["ELEVENLABS_API_KEY"]).or_stored(&["elevenlabs"]);
const MISTRAL: Backend = needs("mistral", &["MISTRAL_API_KEY"]).or_stored(&["mistral"]);
const OPENAI_AUDIO: Backend =
    needs("openai", &["VOICE_TOOLS_OPENAI_KEY", "OPENAI_API_KEY"]).or_stored(&[NOUS, "openai-api"]);

const WEB: &[Backend] = &[
    needs("firecrawl", &["FIRECRAWL_API_KEY", "FIRECRAWL_API_URL"]).or_stored(&[NOUS]).or_free(),
    needs("tavily", &["TAVILY_API_KEY"]).or_free(),
    needs("exa", &["EXA_API_KEY"]).or_free(),
    needs("parallel", &["PARALLEL_API_KEY"]).or_free(),
    needs("keenable", &["KEENABLE_API_KEY"]).or_free(),
    needs("perplexity", &["PERPLEXITY_API_KEY"]).or_stored(&[NOUS]),
    needs("searxng", &["SEARXNG_URL"]),
    needs("brave-free", &["BRAVE_SEARCH_API_KEY"]),
    XAI,
];

const fn web(key: &'static str, effect: &'static str) -> Chooser {
    Chooser { path: ["web", key], toolset: Some("web"), effect, backends: WEB }
}

pub static SHARED_WEB: Chooser = web("backend", "the web tools fail or are hidden");
pub static SEARCH: Chooser = web("search_backend", "searches fail or go to another service");
pub static EXTRACTION: Chooser = web("extract_backend", "pages are extracted by another service or not at all");

pub static CHOOSERS: [&Chooser; 10] = [
    &SHARED_WEB,
    &SEARCH,
    &EXTRACTION,
    &Chooser {
        path: ["tts", "provider"],
        toolset: Some("tts"),
        effect: "the speech tool is hidden, and no reply is spoken",
        backends: &[
            ELEVENLABS,
            OPENAI_AUDIO,
            DEEPINFRA,
            MISTRAL,
            XAI,
            needs("minimax", &["MINIMAX_API_KEY", "MINIMAX_CN_API_KEY"]).or_stored(&["minimax", "minimax-cn"]),
            needs("gemini", &["GEMINI_API_KEY", "GOOGLE_API_KEY"]).or_stored(&["gemini"]),
        ],
    },
    &Chooser {
        path: ["stt", "provider"],
        toolset: None,
        effect: "it transcribes no voice message",
        backends: &[
            needs("groq", &["GROQ_API_KEY"]).or_stored(&["groq"]),
            ELEVENLABS,
            OPENAI_AUDIO,
            DEEPINFRA,
            MISTRAL,
            XAI,
        ],
    },
    &Chooser {
        path: ["image_gen", "provider"],
        toolset: Some("image_gen"),
        effect: "it makes no image",
        backends: &[
            FAL,
            DEEPINFRA,
            XAI,
            needs("openai", &["OPENAI_API_KEY"]).or_stored(&["openai-api"]),
            needs("krea", &["KREA_API_KEY"]).or_stored(&[NOUS]),
            needs("openrouter", &["OPENROUTER_API_KEY", "OPENAI_API_KEY"]).or_stored(&["openrouter"]),
        ],
    },
    &Chooser {
        path: ["video_gen", "provider"],
        toolset: Some("video_gen"),
        effect: "it makes no video",
        backends: &[FAL, XAI],
    },
    &Chooser {
        path: ["browser", "cloud_provider"],
        toolset: Some("browser"),
        effect: "the agent gets a local browser or none",
        backends: &[
            needs("browserbase", &["BROWSERBASE_API_KEY"]),
            needs("browserbase", &["BROWSERBASE_PROJECT_ID"]),
            needs("browser-use", &["BROWSER_USE_API_KEY"]).or_stored(&[NOUS]),
            needs("firecrawl", &["FIRECRAWL_API_KEY"]),
            needs("camofox", &["CAMOFOX_URL"]),
        ],
    },
    &Chooser {
        path: ["memory", "provider"],
        toolset: None,
        effect: "it stays off, and remembers nothing",
        backends: &[
            needs("honcho", &["HONCHO_API_KEY", "HONCHO_BASE_URL", "HONCHO_URL"])
                .or_files(&["honcho.json", "~/.honcho/config.json"]),
            needs("mem0", &["MEM0_API_KEY", "MEM0_HOST", "MEM0_MODE"]).or_files(&["mem0.json"]),
            needs("hindsight", &["HINDSIGHT_API_KEY", "HINDSIGHT_API_URL", "HINDSIGHT_MODE"])
                .or_files(&["hindsight/config.json", "~/.hindsight/config.json"]),
            needs("openviking", &["OPENVIKING_ENDPOINT"]),
            needs("retaindb", &["RETAINDB_API_KEY"]),
            needs("supermemory", &["SUPERMEMORY_API_KEY"]),
        ],
    },
    &Chooser {
        path: ["terminal", "backend"],
        toolset: Some("terminal"),
        effect: "the agent can run no command",
        backends: &[
            needs("daytona", &["DAYTONA_API_KEY"]),
            needs("modal", &["MODAL_TOKEN_ID"]).or_stored(&[NOUS]).or_files(&["~/.modal.toml"]),
            needs("modal", &["MODAL_TOKEN_SECRET"]).or_stored(&[NOUS]).or_files(&["~/.modal.toml"]),
        ],
    },
];

impl Chooser {
    pub fn is_turned_off(&self, effective: &Effective) -> bool {
        let is_disabled = |toolset| effective.at(&DISABLED_KEY).items().any(|item| item.text() == toolset);
        self.toolset.is_some_and(is_disabled)
            || (self.path[0] == "stt" && effective.at(&["stt", "enabled"]).flag() == Some(false))
    }

    /// What the service of this name needs and does not have.
    pub fn lacking(&self, effective: &Effective, name: &str) -> Option<&'static Backend> {
        let is_free = |it: &Backend| it.has_free_tier && effective.release.has(Quirk::WebWorksWithoutKeys);
        let mut needs = self.backends.iter().filter(|backend| backend.name == name);
        needs.find(|it| !is_free(it) && !it.may_have_key(effective) && !self.is_set_up_in_config(effective, name))
    }

    /// A key or an address of the user's own, or a command under the service's name.
    fn is_set_up_in_config(&self, effective: &Effective, name: &str) -> bool {
        let section = effective.at(&self.path[..1]);
        let keys = ["api_key", "key_env", "base_url", "provider", "endpoint", "use_ovcli_config"];
        let has_own = |key: &&str| {
            section.get(name).get(key).is_set() || (name == "honcho" && effective.at(&[name, key]).is_set())
        };
        keys.iter().any(has_own) || section.get("providers").get(name).is_set()
    }
}

impl Backend {
    pub fn may_have_key(&self, effective: &Effective) -> bool {
        let home = effective.home;
        let is_stored = |name: &&str| {
            home.stores_credential(name)
                || home.stores_credential(&format!("custom:{name}"))
                || (*name == NOUS && effective.may_have_variable("TOOL_GATEWAY_USER_TOKEN"))
        };
        let is_there = |file: &&str| {
            let mut folders = [Some(home), home.root()].into_iter().flatten().filter_map(|home| home.folder());
            home.expand_user(file).is_some_and(|file| folders.any(|folder| home.entry(&folder.join(&file)).is_some()))
        };
        self.variables.iter().any(|name| effective.may_have_variable(name))
            || self.stored.iter().any(is_stored)
            || self.files.iter().any(is_there)
    }
}
