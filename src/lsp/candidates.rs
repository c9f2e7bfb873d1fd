//! The values worth offering for a key, the likeliest first.

use super::outline;
use crate::catalog::toolsets::{self, Toolset, ToolsetKind};
use crate::catalog::{Format, Shapes, Spec, Traits};
use crate::catalog::{Release, providers};
use crate::lint::Options;
use crate::model::Effective;
use crate::yaml::{self, KeyPath, Parsed, Value};

pub struct Candidate {
    pub value: Value,
    /// A word or two on where the value comes from.
    pub origin: Option<&'static str>,
    pub toolset: Option<&'static Toolset>,
}

impl Candidate {
    fn word(word: impl Into<String>, origin: Option<&'static str>) -> Candidate {
        Candidate { value: Value::String(word.into()), origin, toolset: None }
    }
}

/// What a profile adds to the catalogue.
pub struct Additions {
    servers: Vec<String>,
    providers: Vec<String>,
    pub release: Release,
}

impl Additions {
    pub fn of(parsed: &Parsed, options: &Options) -> Additions {
        if let Ok(tree) = &parsed.tree {
            return Additions::in_effect(&options.effective(Some(tree)));
        }
        // The line that is being typed is often what keeps the file from parsing.
        let sound =
            outline::sections(parsed.source, &["mcp_servers", "providers", "custom_providers", "_config_version"]);
        Additions::in_effect(&options.effective(yaml::parse(&sound).ok().as_ref()))
    }

    fn in_effect(effective: &Effective) -> Additions {
        Additions {
            servers: effective.at(&["mcp_servers"]).entries().map(|server| server.name().to_owned()).collect(),
            providers: effective.provider_entries().names().iter().map(|name| format!("custom:{name}")).collect(),
            release: effective.release,
        }
    }

    /// The scalars for the key at `path`. One may come twice.
    pub fn candidates(&self, path: &KeyPath, spec: Spec) -> Vec<Candidate> {
        let words = [spec.values, spec.examples].concat();
        let mut found: Vec<_> = words.into_iter().map(|word| Candidate::word(word, None)).collect();
        match spec.format {
            Some(Format::Toolset) => found.extend(self.toolsets()),
            Some(Format::Provider) => found.extend(self.providers(path)),
            _ => {}
        }
        let flags = [true, false].into_iter().filter(|&flag| !(flag && spec.traits.contains(Traits::TRUE_FAILS)));
        let flags = flags.filter(|_| spec.shapes.intersects(Shapes::BOOLEAN)).map(Value::Bool);
        found.extend(flags.map(|value| Candidate { value, origin: None, toolset: None }));
        let default = spec.on_newest().default.and_then(Value::from_json_text);
        let default = default.filter(|value| !value.is_empty() && !matches!(value, Value::List(_) | Value::Map(_)));
        default
            .map(|value| Candidate { value, origin: Some("default"), toolset: None })
            .into_iter()
            .chain(found)
            .collect()
    }

    fn toolsets(&self) -> impl Iterator<Item = Candidate> {
        let (usual, others): (Vec<_>, Vec<_>) = toolsets::current(self.release)
            .filter(|toolset| self.release.each().all(|release| toolsets::find(toolset.name, release).is_some()))
            .partition(|toolset| toolset.kind == ToolsetKind::Configurable);
        let built_in = |toolset: &'static Toolset| Candidate {
            toolset: Some(toolset),
            ..Candidate::word(toolset.name, Some("toolset"))
        };
        let servers = self.servers.iter().map(|name| Candidate::word(name, Some("MCP server")));
        usual.into_iter().map(built_in).chain(servers).chain(others.into_iter().map(built_in))
    }

    fn providers(&self, path: &KeyPath) -> impl Iterator<Item = Candidate> {
        // `main` stands for the provider of the main model, so that one cannot be it.
        let is_main_model = *path == KeyPath::from_names(["model", "provider"]);
        let built_in = providers::names(self.release).filter(move |&name| !(is_main_model && name == "main"));
        let own = self.providers.iter().map(|name| Candidate::word(name, Some("provider in this file")));
        own.chain(built_in.map(|name| Candidate::word(name, Some("provider"))))
    }
}
