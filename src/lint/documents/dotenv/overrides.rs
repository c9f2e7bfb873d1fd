//! A variable that wins over a setting, or over another variable.
//!
//! Where variables force a platform on against `enabled: false`, the finding lies in the config.

use std::cell::LazyCell;

use super::{finding, is_false, relate_setting, says_the_same, setting};
use crate::catalog::{Traits, variables};
use crate::lint::documents::DocumentContext;
use crate::lint::rules::ineffective::overridden_setting::RULE;
use crate::lint::{Diagnostic, Severity};
use crate::model::dotenv::{Assignment, Dotenv};
use crate::model::platform::{Platform, is_true};
use crate::model::variables::has_reference;
use crate::model::{File, Setting};
use crate::secret;

/// A config with this many keys at their defaults has them from Hermes, and nobody meant anything by them.
const WRITTEN_BY_HERMES: usize = 10;

pub fn check(cx: &mut DocumentContext, dotenv: &Dotenv) {
    let effective = cx.effective;
    let mut settings = Vec::new();
    if dotenv.in_force().any(|assignment| variables::overridden_key(&assignment.name, cx.release).is_some()) {
        collect_written(effective.root(), &mut settings);
    }
    let is_default = |setting: &Setting| setting.written_value() == setting.default();
    let has_all_defaults =
        LazyCell::new(|| settings.iter().filter(|setting| is_default(setting)).nth(WRITTEN_BY_HERMES).is_some());
    let mut reported = Vec::new();
    for setting in &settings {
        let Some(assignment) = overriding(setting, dotenv) else { continue };
        let is_unmeant = is_default(setting) && *has_all_defaults;
        if !is_unmeant && !reported.contains(&assignment.span) {
            reported.push(assignment.span);
            cx.report(describe(cx, assignment, setting));
        }
    }
    for platform in effective.all_platforms() {
        cx.report(switched_off(cx, dotenv, &platform));
    }
    cx.report(main_address(cx, dotenv));
    for assignment in dotenv.in_force() {
        cx.report(in_part(cx, assignment).or_else(|| disabling(cx, assignment)).or_else(|| blanking(cx, assignment)));
    }
}

/// The settings with a value in a file, as far as the catalogue has them.
fn collect_written<'e, 't>(section: Setting<'e, 't>, settings: &mut Vec<Setting<'e, 't>>) {
    for setting in section.entries().filter(|setting| setting.is_set() && setting.spec.is_some_and(|it| it.is_read())) {
        let is_off = || setting.get("enabled").flag() == Some(false);
        match setting.spec.is_some_and(|spec| spec.env.is_none()) && setting.is_map() {
            true if is_off() && setting.effective.platform(setting.name()).is_some() => {}
            true => collect_written(setting, settings),
            false => settings.push(setting),
        }
    }
}

fn overriding<'d>(setting: &Setting, dotenv: &'d Dotenv) -> Option<&'d Assignment> {
    let (name, variable) = setting.overriding_variable()?;
    let own = setting.written_value()?;
    // `locked-out` says what becomes of a list of users, and `lifted-safeguard` of a safeguard.
    let is_elsewhere = variable.place?.file != File::Dotenv
        || name.ends_with("_ALLOWED_USERS")
        || variables::note(name).is_some_and(|note| note.lifts.is_some());
    let is_reference = setting.node().is_some_and(|node| has_reference(node.text()));
    dotenv.last(name).filter(|_| !is_elsewhere && !is_reference && !says_the_same(&own, &variable.value))
}

fn describe(cx: &DocumentContext, assignment: &Assignment, setting: &Setting) -> Diagnostic {
    let path = secret::scrub_path(&setting.path);
    let is_secret = setting.spec.is_some_and(|spec| spec.traits.contains(Traits::SECRET));
    let help = match is_secret {
        true => "keep the right one here, and remove the other from config.yaml",
        false => "remove this line, or change the value here",
    };
    let predicate = format!("overrides `{path}`, so the other value in the config is ignored");
    let finding = finding(cx, assignment, &RULE, Severity::Warning, predicate).help(help);
    relate_setting(cx, finding, setting, "this is ignored")
}

/// A platform's switch that is false, while something else says that the platform is on.
fn switched_off(cx: &DocumentContext, dotenv: &Dotenv, platform: &Platform) -> Option<Diagnostic> {
    let switch = dotenv.last(platform.switch_variable()?).filter(|switch| is_false(switch.text()))?;
    let enabled = platform.get("enabled");
    let report = |severity, predicate: &str| finding(cx, switch, &RULE, severity, predicate);
    match (platform.is_enabled(), enabled.flag()) {
        (false, Some(true)) if platform.name == "whatsapp" => {
            let finding = report(Severity::Warning, "turns WhatsApp off, although the config enables it");
            Some(relate_setting(cx, finding.help("remove one of the two"), &enabled, "this is ignored"))
        }
        (true, Some(true)) => {
            let finding = report(Severity::Warning, "is false, but the config turns the platform on all the same");
            Some(relate_setting(cx, finding.help("set `enabled: false` there"), &enabled, "this wins"))
        }
        (true, None) if platform.name == "api_server" => {
            let key = cx.home.variable("API_SERVER_KEY")?.place?;
            let finding =
                report(Severity::Error, "is false, but `API_SERVER_KEY` turns the API server on all the same");
            Some(cx.relate(finding.help("to keep it off, remove the key"), key, "this turns it on"))
        }
        _ => None,
    }
}

fn main_address(cx: &DocumentContext, dotenv: &Dotenv) -> Option<Diagnostic> {
    let route = cx.effective.provider().route;
    let origin = route.address.origin.as_ref().filter(|origin| origin.written().is_none())?;
    let assignment = dotenv.last(origin.variable()?)?;
    let written = setting(cx, "model.base_url");
    // Hermes writes a provider's usual address into the config by itself.
    let vendor = variables::vendor_of(&assignment.name, cx.release);
    let is_meant = written.is_set() && !vendor.is_some_and(|vendor| vendor.is_at(&written.text()));
    let differs = written.text().trim_end_matches('/') != assignment.text().trim_end_matches('/');
    (is_meant && differs).then(|| describe(cx, assignment, &written))
}

/// A variable that only some parts of Hermes prefer to its key.
fn in_part(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let note = variables::note(&assignment.name)?;
    let (place, path) = (note.wins?, note.key?);
    let written = setting(cx, path);
    if assignment.text().is_empty() || !written.is_set() || written.text() == assignment.text() {
        return None;
    }
    let finding = finding(cx, assignment, &RULE, Severity::Warning, format!("overrides `{path}` {place}"));
    Some(relate_setting(cx, finding.help("remove this line"), &written, "this is ignored there"))
}

fn disabling(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let unused = variables::note(&assignment.name)?.disables.filter(|_| is_true(assignment.text()))?;
    let finding = finding(cx, assignment, &RULE, Severity::Warning, format!("makes sessions start without {unused}"));
    Some(finding.help("remove this line; the variable is meant for a single run"))
}

/// An empty line, as in a template, that takes away a key from the shell or the container.
fn blanking(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    if !assignment.text().is_empty() || !cx.home.is_live() || !variables::form(&assignment.name, cx.release).is_token()
    {
        return None;
    }
    cx.home.inherited(&assignment.name).filter(|value| !value.is_empty())?;
    let finding =
        finding(cx, assignment, &RULE, Severity::Warning, "is empty, and wins over the key in the environment");
    Some(finding.help("remove this line, or put the key here"))
}
