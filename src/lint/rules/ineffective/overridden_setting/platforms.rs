//! What one of a platform's blocks shadows in another or in its own `extra`, and what its credentials overwrite.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::helpers::{gateway_variable, has_credentials_in_dotenv, removal, written};
use crate::lint::rules::misplaced_key;
use crate::lint::{Diagnostic, Severity};
use crate::model::platform::resets::Reset;
use crate::model::platform::{Ignored, Platform};
use crate::model::{File, Setting, Written, variables};
use crate::yaml::Value;

pub fn check(cx: &mut Context) {
    for platform in cx.effective.platforms() {
        for (key, ignored) in platform.ignored() {
            cx.report(describe(cx, &platform, &platform.get(key), ignored));
        }
        cx.report(forced_on(cx, &platform));
        let (resets, credentials) = platform.resets();
        for &reset in resets.iter().filter(|reset| platform.writes(reset.key)) {
            cx.report(overwritten(cx, &platform, reset, credentials));
        }
    }
}

fn forced_on<'t>(cx: &Context<'t>, platform: &Platform<'_, 't>) -> Option<Diagnostic> {
    if !platform.can_be_forced_on() || !platform.is_disabled_in_files() || !has_credentials_in_dotenv(cx, platform) {
        return None;
    }
    let quirk = platform.forcing_quirk();
    let note = cx.release.accepted_note(quirk.range().until);
    let predicate = format!("is false, but the platform's variables in .env turn it on all the same{note}");
    let severity = Severity::error_if(cx.release.is_within(quirk.range()));
    let finding = written(cx, &platform.get("enabled"))?.finding_at_key(&RULE, severity, predicate);
    Some(finding.help("remove those variables from .env"))
}

fn overwritten<'t>(
    cx: &Context<'t>,
    platform: &Platform<'_, 't>,
    Reset { key, variable, value }: Reset,
    credentials: &[&str],
) -> Option<Diagnostic> {
    let field = written(cx, &platform.get(key))?;
    let text = field.node.as_bool().map_or(field.node.text().to_owned(), |flag| flag.to_string());
    let is_its_variable = variables::referenced_name(&text) == Some(variable);
    if text.eq_ignore_ascii_case(value) || is_its_variable || gateway_variable(cx, variable).is_some() {
        return None;
    }
    // A mode of encryption says all that the switch would.
    let has_mode = || platform.get("e2ee_mode").is_set() || gateway_variable(cx, "MATRIX_E2EE_MODE").is_some();
    if platform.is_disabled_in_files() || (key == "encryption" && has_mode()) {
        return None;
    }
    let is_sure = has_credentials_in_dotenv(cx, platform);
    if !is_sure && credentials.iter().any(|key| platform.get(key).is_set()) {
        return None;
    }
    let outcome = if value.is_empty() { "emptied".to_owned() } else { format!("overwritten with {value}") };
    let names = platform.credential_variables().next()?.join(" and ");
    let predicate = match is_sure {
        true => format!("is {outcome}, because .env has the platform's credentials and no {variable}"),
        false => format!("is {outcome} once .env sets {names}, unless it sets {variable} too"),
    };
    let finding = field.finding_at_key(&RULE, Severity::error_if(is_sure), predicate);
    Some(finding.help(format!("set {variable} in .env")))
}

fn describe<'t>(
    cx: &Context<'t>,
    platform: &Platform<'_, 't>,
    setting: &Setting<'_, 't>,
    ignored: Ignored<'t>,
) -> Option<Diagnostic> {
    let (Ignored::Outranked(written) | Ignored::LeftBehind(written)) = ignored;
    let field = cx.field_at(written).filter(|field| field.spec.on_newest().is_in_every_candidate())?;
    let value = field.node.value();
    let in_force = setting.written_value().or_else(|| setting.default());
    if field.node.is_empty() || in_force.is_some_and(|it| is_same(&it, &value)) {
        return None;
    }
    // What the overlay pins is reported with its other keys.
    if setting.origin().is_some_and(|winner| winner.file == File::Overlay) {
        return None;
    }
    let mut finding = match ignored {
        Ignored::LeftBehind(_) => left_behind(cx, &field, platform),
        // Hermes writes its defaults into the root block, and nobody meant anything by those.
        Ignored::Outranked(_) if field.spec.default_value() == Some(value) => None,
        Ignored::Outranked(_) => outranked(cx, &field, setting.origin()?),
    }?;
    let orders = [Quirk::PlatformKeysNeedExtra, Quirk::PlatformBlockBeatsExtra];
    if orders.into_iter().any(|quirk| cx.release.has(quirk) && !cx.release.is_within(quirk.range())) {
        finding.message +=
            &format!(" (on Hermes {}; later releases merge the blocks in another order)", cx.release.oldest());
    }
    Some(finding)
}

/// Adapters compare ids and words as text.
fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::List(one), Value::List(other)) => {
            one.iter().map(Value::to_python_text).eq(other.iter().map(Value::to_python_text))
        }
        _ => one == other,
    }
}

fn left_behind<'t>(cx: &Context<'t>, field: &Field<'_, 't>, platform: &Platform<'_, 't>) -> Option<Diagnostic> {
    let (path, block) = platform.block_for(field.name());
    let predicate = format!("is ignored, because the adapter gets such keys from `{path}` alone");
    let mut finding = field.finding_at_key(&RULE, Severity::Error, predicate);
    if let Some(block) = block {
        finding = cx.relate(finding, block.place(), "this block is the one that is read");
    }
    Some(misplaced_key::relocation(cx, field, &path.join(field.name()), false, finding))
}

fn outranked<'t>(cx: &Context<'t>, field: &Field<'_, 't>, winner: Written<'t>) -> Option<Diagnostic> {
    let winner = cx.field_at(winner)?;
    let path = winner.path();
    let predicate = format!("is overwritten by `{path}`, which is {}", cx.show(winner.node));
    let finding = field.finding_at_key(&RULE, Severity::Error, predicate);
    let finding = finding.related(winner.key_span(), "this is what is read");
    if winner.node.is_empty() {
        return Some(finding.help(format!("remove the empty `{path}`")).fix(removal(&winner)));
    }
    Some(finding.help("keep one of the two"))
}
