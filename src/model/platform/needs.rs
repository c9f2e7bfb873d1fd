//! What an adapter cannot connect without.

use super::{Platform, is_true};
use crate::catalog::Traits;
use crate::model::variables::referenced_name;
use crate::model::{Place, Setting};

/// The platforms that need all the variables of a set that enables them. The others can log in, or need none.
const NEED_A_WHOLE_SET: [&str; 17] = [
    "bluebubbles",
    "dingtalk",
    "discord",
    "email",
    "feishu",
    "homeassistant",
    "irc",
    "line",
    "matrix",
    "mattermost",
    "signal",
    "slack",
    "sms",
    "teams",
    "telegram",
    "wecom",
    "whatsapp_cloud",
];

/// What a platform needs besides.
const ALSO_NEEDED: [(&str, &str); 5] = [
    ("api_server", "API_SERVER_KEY"),
    ("matrix", "MATRIX_HOMESERVER"),
    ("mattermost", "MATTERMOST_URL"),
    ("slack", "SLACK_APP_TOKEN"),
    ("sms", "TWILIO_AUTH_TOKEN"),
];

impl Platform<'_, '_> {
    /// The line that turns it on. `None` if it is off, or if no file has a part in that.
    pub fn enabling_place(&self) -> Option<Place> {
        let in_file = |name: &str| self.effective.home.variable(name).filter(|it| !it.value.is_empty());
        let in_config = || {
            let switch = self.has_block().then(|| self.get("enabled").origin())??;
            is_true(switch.value().text()).then(|| switch.place())
        };
        let by_switch = || in_file(self.switch_variable()?).filter(|switch| is_true(&switch.value))?.place;
        let by_key = || self.needed_variables().find_map(|name| in_file(name)?.place);
        in_config().or_else(by_switch).or_else(by_key).filter(|_| self.is_enabled())
    }

    /// Every variable that has a part in its credentials.
    pub fn needed_variables(&self) -> impl Iterator<Item = &'static str> {
        self.credential_variables().flatten().copied().chain(self.also_needed())
    }

    fn also_needed(&self) -> impl Iterator<Item = &'static str> {
        ALSO_NEEDED.iter().filter(|(platform, _)| *platform == self.name).map(|&(_, variable)| variable)
    }

    /// The variables that it needs and that neither they nor a key in its blocks supply.
    pub fn lacking_variables(&self) -> Vec<&'static str> {
        let lacks = |name: &&'static str| !self.effective.may_have_variable(name) && !self.has_key_for(name);
        let sets = self.credential_variables().filter(|_| NEED_A_WHOLE_SET.contains(&self.name));
        let nearest = sets.map(|set| Vec::from_iter(set.iter().copied().filter(lacks))).min_by_key(Vec::len);
        nearest.into_iter().flatten().chain(self.also_needed().filter(lacks)).collect()
    }

    /// A key is named after the last words of its variable. One in a wrong place is a fault of its own, so it counts.
    fn has_key_for(&self, variable: &str) -> bool {
        // No key gives this one, and `token` is the bot's.
        if variable == "SLACK_APP_TOKEN" {
            return false;
        }
        let name = variable.to_lowercase();
        let mut keys = name.match_indices('_').map(|(at, _)| &name[at + 1..]);
        let is_void = |key: Setting| {
            let is_literal = key.spec.is_some_and(|spec| spec.traits.contains(Traits::LITERAL));
            key.node().is_some_and(|it| it.is_empty() || (is_literal && referenced_name(it.text()) == Some(variable)))
        };
        keys.any(|key| self.writes(key) && !is_void(self.get(key)))
    }
}
