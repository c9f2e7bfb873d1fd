//! A variable that wins over a setting, or over another variable.
//!
//! Where variables force a platform on against `enabled: false`, the finding lies in the config.

use super::{finding, is_false, relate_setting};
use crate::catalog::Traits;
use crate::lint::documents::DocumentContext;
use crate::lint::rules::ineffective::overridden_setting::RULE;
use crate::lint::{Diagnostic, Severity};
use crate::model::dotenv::{Assignment, Dotenv};
use crate::model::platform::{Platform, is_true};
use crate::model::variables::has_reference;
use crate::model::{File, Setting};
use crate::secret;
use crate::yaml::Value;

/// A config with this many keys at their defaults has them from Hermes, and nobody meant anything by them.
const WRITTEN_BY_HERMES: usize = 10;

pub fn check(cx: &mut DocumentContext, dotenv: &Dotenv) {
    let effective = cx.effective;
    let mut settings = Vec::new();
    collect_written(effective.root(), &mut settings);
    let is_default = |setting: &Setting| setting.written_value() == setting.default();
    let has_all_defaults = settings.iter().filter(|setting| is_default(setting)).nth(WRITTEN_BY_HERMES).is_some();
    let mut reported = Vec::new();
    for setting in settings.iter().filter(|setting| !has_all_defaults || !is_default(setting)) {
        if let Some(assignment) = overriding(setting, dotenv).filter(|it| !reported.contains(&it.span)) {
            reported.push(assignment.span);
            cx.report(describe(cx, assignment, setting));
        }
    }
    for platform in effective.platform_names().filter_map(|name| effective.platform(name)) {
        cx.report(switched_off(cx, dotenv, &platform));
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
    // `locked-out` says what becomes of a list of users.
    let is_elsewhere = variable.place?.file != File::Dotenv || name.ends_with("_ALLOWED_USERS");
    let is_reference = setting.node().is_some_and(|node| has_reference(node.text()));
    dotenv.last(name).filter(|_| !is_elsewhere && !is_reference && !says_the_same(&own, &variable.value))
}

fn says_the_same(own: &Value, variable: &str) -> bool {
    let items = |text: &str| {
        let parts = text.split(',').map(|part| part.trim_matches([' ', '[', ']', '"', '\'']).trim_end_matches('/'));
        std::collections::BTreeSet::from_iter(parts.filter(|part| !part.is_empty()).map(str::to_lowercase))
    };
    let own = match own {
        Value::List(list) => Vec::from_iter(list.iter().map(Value::to_python_text)).join(","),
        _ => own.to_python_text(),
    };
    let is_same_number = own.parse::<f64>().is_ok_and(|number| variable.trim().parse() == Ok(number));
    let is_same_switch = [is_true, is_false].iter().any(|is| is(&own) && is(variable));
    is_same_number || is_same_switch || items(&own) == items(variable)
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
