use super::finding;
use crate::catalog::Quirk;
use crate::lint::documents::DocumentContext;
use crate::lint::{Diagnostic, Rule, Severity, closest};
use crate::model::jobs::Job;
use crate::model::jobs::delivery::home_variable;
use crate::text::Span;

pub static RULE: Rule = Rule {
    name: "undelivered-job",
    summary: "The result of a scheduled job reaches nobody.",
    explanation: "`deliver` takes `local`, `origin`, `all`, a platform, or a platform and a chat. `origin` needs the \
chat in which the job was made, and a platform by itself needs a home channel. Without them, or when the platform is \
off or misspelt, the result stays on the disk. For `origin`, Hermes does not even record a failure.

A misspelt word is an error. The rest is reported only in a home that Hermes runs in, and is a warning, since a \
service's environment may hold the token or the channel.",
    bad: r#"==> cron/jobs.json <==
{"jobs": [{"id": "a1", "prompt": "Sum up.", "deliver": "origin", "schedule": {"kind": "interval", "minutes": 60}}]}
"#,
    good: r#"==> cron/jobs.json <==
{"jobs": [{"id": "a1", "prompt": "Sum up.", "deliver": "local", "schedule": {"kind": "interval", "minutes": 60}}]}
"#,
};

/// What the profile can send to. It is worked out once, for the first job that sends anything.
pub struct Routes {
    enabled: Vec<&'static str>,
    with_home: Vec<&'static str>,
    /// Nothing that we cannot see supplies tokens or carries messages.
    are_known: bool,
}

impl Routes {
    fn of(cx: &DocumentContext) -> Routes {
        let (effective, home) = (cx.effective, cx.home);
        let enabled = Vec::from_iter(effective.enabled_platforms());
        let has_manager = effective.has_secret_manager();
        let main_config = home.folder().and_then(|it| it.parent()).filter(|above| above.ends_with("profiles"));
        let main_config = main_config.and_then(|profiles| home.read_at(&profiles.with_file_name("config.yaml")));
        let is_routed = main_config.is_some_and(|config| config.source.contains("profile_routes"));
        let is_broken = home.config().is_some_and(|config| config.tree.is_err());
        Routes {
            with_home: effective.platform_names().filter(|name| effective.has_home_channel(name)).collect(),
            are_known: home.is_live() && !has_manager && !is_routed && !is_broken && !enabled.contains(&"relay"),
            enabled,
        }
    }
}

pub fn check(cx: &mut DocumentContext, job: Job, routes: &mut Option<Routes>) {
    for (target, span) in [job.targets("deliver"), job.targets("failure_deliver")].concat() {
        let is_bot_chat = target.starts_with("bot-chat") && cx.release.has(Quirk::JobsReachBotChat);
        if !is_bot_chat && !["local", "none"].contains(&target.to_lowercase().as_str()) {
            let routes = routes.get_or_insert_with(|| Routes::of(cx));
            cx.report(unreachable(cx, job, routes, target, span));
        }
    }
}

fn unreachable(cx: &DocumentContext, job: Job, routes: &Routes, target: &str, span: Span) -> Option<Diagnostic> {
    let report = |severity, what: String| {
        finding(cx, job, &RULE, severity, span, format!("delivers to {what}, so its result is not sent"))
    };
    let has_plugins = || cx.effective.at(&["plugins", "enabled"]).is_set();
    let is_to_any_home = target.eq_ignore_ascii_case("all") || (target == "origin" && job.origin().is_none());
    if is_to_any_home {
        let what = match target {
            "origin" => "`origin`, but has no chat as its origin and finds no home channel",
            _ => "`all`, but finds no home channel",
        };
        let help = "write `PLATFORM:CHAT`, or send `/sethome` in the chat that should get it";
        let has_home = routes.with_home.iter().any(|name| routes.enabled.contains(name));
        let may_have_other = routes.enabled.is_empty() && has_plugins();
        return (routes.are_known && !has_home && !may_have_other)
            .then(|| report(Severity::Warning, what.into()).help(help));
    }
    let written = if target == "origin" { job.origin()? } else { target.split(':').next()? };
    let Some(name) = cx.effective.platform_names().find(|name| name.eq_ignore_ascii_case(written)) else {
        let meant = closest(written, cx.effective.platform_names().chain(["origin", "local"]));
        if target == "origin" || meant == Some("local") || (meant.is_none() && (has_plugins() || !routes.are_known)) {
            return None;
        }
        let what = format!("`{}`, which is no platform", cx.show_name(written));
        let finding = report(Severity::error_if(meant.is_some() && !has_plugins()), what);
        return Some(match meant {
            Some(meant) => finding.suggest(meant),
            None => finding.help("write `local`, `origin`, a platform, or `PLATFORM:CHAT`"),
        });
    };
    if !routes.are_known {
        return None;
    }
    if !routes.enabled.contains(&name) {
        let finding = report(Severity::Warning, format!("`{name}`, which is not enabled in this profile"));
        return Some(finding.help("set the platform up with `hermes gateway setup`, or deliver elsewhere"));
    }
    if target.contains(':') || job.origin() == Some(written) || routes.with_home.contains(&name) {
        return None;
    }
    let variable = home_variable(name);
    let finding =
        report(Severity::Warning, format!("`{name}`, but names no chat and finds no home channel in {variable}"));
    Some(finding.help(format!("write `{name}:CHAT`, or set {variable} in `.env`")))
}
