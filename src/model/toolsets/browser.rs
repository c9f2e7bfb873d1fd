//! The words for [`Quirk::BrowserHoldsWebSearch`](crate::catalog::Quirk), for each command that speaks of it.

/// Together these remove the tools of `browser` but for `web_search`.
pub const SUBSTITUTES: [&str; 2] = ["browser_tools", "browser-cdp"];

/// What disabling `browser` does.
pub const SIDE_EFFECT: &str = "also removes `web_search`";

/// Where the substitutes fall short.
pub const LIMIT: &str = "have no effect on `hermes -z`, the TUI and the API server";

pub fn remedy() -> String {
    let [first, second] = SUBSTITUTES;
    format!("disable `{first}` and `{second}` instead")
}
