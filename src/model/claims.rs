//! What only one profile of an install can have: a bot, or a port.

use rustc_hash::FxHashMap;

use super::platform::adapters::is_loopback;
use super::platform::{Platform, is_true};
use super::provider::is_usable_secret;
use super::{Effective, Home, Location, Place, variables};
use crate::catalog::Quirk;

/// What tells a platform's bot from others: a key of its block, or else a variable.
const BOTS: [(&str, Option<&str>, &str); 10] = [
    ("discord", Some("token"), "DISCORD_BOT_TOKEN"),
    ("feishu", Some("app_id"), "FEISHU_APP_ID"),
    ("line", Some("channel_access_token"), "LINE_CHANNEL_ACCESS_TOKEN"),
    ("matrix", Some("token"), "MATRIX_ACCESS_TOKEN"),
    ("mattermost", Some("token"), "MATTERMOST_TOKEN"),
    ("qqbot", Some("app_id"), "QQ_APP_ID"),
    ("signal", Some("account"), "SIGNAL_ACCOUNT"),
    ("slack", None, "SLACK_APP_TOKEN"),
    ("telegram", Some("token"), "TELEGRAM_BOT_TOKEN"),
    ("weixin", Some("token"), "WEIXIN_TOKEN"),
];

/// The listeners, each with its port where the catalogue has no default.
const LISTENERS: [(&str, Option<u16>); 4] =
    [("api_server", None), ("webhook", None), ("msgraph_webhook", Some(8646)), ("line", Some(8646))];

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Resource {
    /// `identity` is a secret.
    Bot { platform: &'static str, identity: String },
    /// `host` is empty for the addresses that overlap with the default.
    Port { host: String, number: u16 },
}

pub struct Claim {
    pub platform: &'static str,
    pub resource: Resource,
    pub place: Place,
}

pub struct Holder {
    pub profile: String,
    pub location: Location,
}

/// The first profile that claims each resource.
#[derive(Default)]
pub struct Holders(FxHashMap<Resource, Holder>);

impl Holders {
    pub fn among(profiles: impl Iterator<Item = Home>) -> Holders {
        let mut holders = FxHashMap::default();
        for home in profiles.filter(Home::is_live) {
            for claim in home.effective().claims() {
                let Some(location) = home.locate(claim.place) else { continue };
                holders.entry(claim.resource).or_insert(Holder { profile: home.profile_name(), location });
            }
        }
        Holders(holders)
    }

    pub fn of(&self, resource: &Resource) -> Option<&Holder> {
        self.0.get(resource)
    }
}

impl Home {
    pub fn profile_name(&self) -> String {
        let name = self.root().and(self.folder()).and_then(|folder| folder.file_name());
        name.map_or("default".to_owned(), |name| name.to_string_lossy().into_owned())
    }
}

impl Effective<'_> {
    pub fn claims(&self) -> Vec<Claim> {
        let bots = BOTS.iter().filter_map(|&(name, key, variable)| bot(self, name, key, variable));
        let mut claims = Vec::from_iter(bots);
        let mut ports = self.listeners();
        // Such a profile is served on the default profile's ports.
        if !ports.is_empty() && self.is_served_by_root() {
            ports.clear();
        }
        claims.append(&mut ports);
        claims
    }

    pub fn listeners(&self) -> Vec<Claim> {
        LISTENERS.iter().filter_map(|&(name, default)| port(&self.platform(name)?, default)).collect()
    }

    /// Whether this is a named profile that the default profile's gateway serves too.
    pub fn is_served_by_root(&self) -> bool {
        let is_standalone = is_true(&self.at(&["gateway", "standalone"]).text());
        !is_standalone && self.home.root().is_some_and(|root| root.effective().serves(&self.home.profile_name()))
    }

    /// Where it is the default, Hermes passes over `multiplex_profiles: false` on some releases, so that does not count.
    fn serves(&self, profile: &str) -> bool {
        let switch = self.at(&["multiplex_profiles"]);
        let is_on = match switch.overriding_variable() {
            Some((_, variable)) => is_true(&variable.value),
            None => is_true(&switch.text()),
        };
        let listed = self.at(&["gateway", "multiplex_profile_allowlist"]);
        let is_read =
            listed.origin().is_some() && listed.spec.is_some_and(|spec| spec.on_newest().is_in_every_candidate());
        (is_on || !self.release.only_newest().has(Quirk::MultiplexingOffByDefault))
            && (!is_read || listed.items().any(|item| item.text() == profile))
    }
}

fn bot(effective: &Effective, name: &'static str, key: Option<&str>, variable: &str) -> Option<Claim> {
    let platform = effective.platform(name)?;
    let in_dotenv = effective.home.variable(variable).filter(|it| !it.value.is_empty());
    let (identity, place) = match in_dotenv {
        Some(variable) => (variable.value.trim().to_owned(), variable.place?),
        None => {
            let setting = platform.get(key.filter(|key| platform.writes(key))?);
            (setting.text().into_owned(), setting.origin()?.place())
        }
    };
    let is_real = is_usable_secret(&identity) && !variables::has_reference(&identity) && platform.is_enabled();
    is_real.then_some(Claim { platform: name, resource: Resource::Bot { platform: name, identity }, place })
}

fn port(platform: &Platform, default: Option<u16>) -> Option<Claim> {
    let enabling = platform.enabling_place()?;
    let given = |key| match platform.variable(key) {
        Some(variable) => Some((variable.value, variable.place)),
        None => platform.get(key).origin().map(|origin| (platform.get(key).text().into_owned(), Some(origin.place()))),
    };
    let (number, place) = match given("port") {
        Some((text, place)) => (text.trim().parse().ok()?, place?),
        None => (default.or_else(|| platform.get("port").default()?.to_python_text().parse().ok())?, enabling),
    };
    let host = given("host").map(|(host, _)| host).filter(|it| !is_loopback(it) && !matches!(&**it, "0.0.0.0" | "::"));
    let resource = Resource::Port { host: host.unwrap_or_default(), number };
    // The system picks a free port for 0.
    (number != 0).then_some(Claim { platform: platform.name, resource, place })
}
