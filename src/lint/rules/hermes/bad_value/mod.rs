//! Values of the right type that their reader cannot use.

mod approvals;
mod arguments;
mod dashboard;
mod hooks;
mod mcp;
mod media;
mod personality;
mod platforms;
mod plugin_names;
mod reasoning;
mod terminal;
mod voice;
mod window;

use crate::lint::context::Context;

pub fn check(cx: &mut Context) {
    approvals::check(cx);
    dashboard::check(cx);
    hooks::check(cx);
    mcp::check(cx);
    media::check(cx);
    personality::check(cx);
    platforms::check(cx);
    plugin_names::check(cx);
    cx.report(reasoning::check(cx));
    terminal::check(cx);
    voice::check(cx);
    window::check(cx);
}
