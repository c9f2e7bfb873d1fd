//! Where the result of a job is sent (`_resolve_delivery_targets`).

use super::Job;
use crate::catalog::Quirk;
use crate::model::Effective;
use crate::model::platform::adapters::ENTRY_POINTS;
use crate::text::Span;

/// These fall back on the one channel that they are connected to.
const HAVE_OWN_HOME: [&str; 2] = ["irc", "ntfy"];

impl<'j> Job<'j> {
    /// Each target is a word, a platform, or a platform with a chat after a colon.
    pub fn targets(self, field: &str) -> Vec<(&'j str, Span)> {
        let parts = self.words(field).flat_map(|(text, span)| text.split(',').map(move |part| (part.trim(), span)));
        parts.filter(|(part, _)| !part.is_empty()).collect()
    }

    /// The platform of the chat in which it was made, if something can be sent there.
    pub fn origin(self) -> Option<&'j str> {
        let origin = self.set("origin").filter(|origin| origin.get("chat_id").is_some_and(|chat| chat.is_truthy()))?;
        origin.get("platform")?.as_str().filter(|name| *name != "api_server" && !ENTRY_POINTS.contains(name))
    }
}

pub fn home_variable(platform: &str) -> String {
    match platform {
        "matrix" => "MATRIX_HOME_ROOM".to_owned(),
        "email" => "EMAIL_HOME_ADDRESS".to_owned(),
        _ => format!("{}_HOME_CHANNEL", platform.to_uppercase()),
    }
}

impl Effective<'_> {
    /// Whether jobs find a home channel on this platform.
    pub fn has_home_channel(&self, name: &str) -> bool {
        let Some(platform) = self.platform(name) else { return false };
        // The gateway exports the root keys of the config.
        let is_set = |name: &str| self.variable(name).is_some_and(|it| !it.is_empty()) || self.at(&[name]).is_set();
        let in_config = platform.get("home_channel");
        is_set(&home_variable(name))
            || (name == "qqbot" && is_set("QQ_HOME_CHANNEL"))
            || (in_config.is_set() && !self.release.only_newest().has(Quirk::JobsNeedHomeVariable))
            || (HAVE_OWN_HOME.contains(&name) && platform.is_enabled())
    }
}
