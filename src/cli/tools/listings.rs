//! The lists of tools that MCP servers gave: to Hermes, which keeps them, or to the user.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;

use super::json_of;
use crate::budget::servers;
use crate::model::Home;
use crate::model::toolsets::{ServerTool, Setup};
use crate::store;

const CACHE: &str = "cache/mcp_schema_cache.json";

/// The results of `tools/list` that the user gives, by server.
pub struct Listings(pub BTreeMap<String, Json>);

impl Listings {
    pub fn read(files: &[(String, PathBuf)]) -> Result<Listings> {
        let mut listings = BTreeMap::new();
        for (server, path) in files {
            let name = path.display();
            let bytes = store::read(path).with_context(|| format!("cannot read {name}"))?;
            let answer = json_of(&String::from_utf8_lossy(&bytes)).unwrap_or_default();
            let result = answer.get("result").unwrap_or(&answer);
            ensure!(
                result["tools"].is_array(),
                "{name} is no result of `tools/list`, which is JSON with a list `tools`"
            );
            ensure!(
                result["nextCursor"].is_null(),
                "{name} has a `nextCursor`; join the tools of all pages, and remove it"
            );
            listings.insert(server.clone(), result.clone());
        }
        Ok(Listings(listings))
    }

    /// What the user gives wins over the cache. A cache that cannot be read leaves the sizes unknown.
    pub fn tools_of(&self, home: &Home, setup: &Setup) -> BTreeMap<String, Vec<ServerTool>> {
        let cache = home.path_of(CACHE).and_then(|path| json_of(&home.read_at(&path)?.source)).unwrap_or_default();
        let effective = home.effective();
        let tools = |server: &String| {
            let listing = self.0.get(server).or(cache.get(server))?;
            let filter = effective.at(&["mcp_servers", server, "tools"]);
            Some((server.clone(), servers::tools(server, listing, &filter, setup.release.only_newest())?))
        };
        setup.servers.iter().filter_map(tools).collect()
    }
}
