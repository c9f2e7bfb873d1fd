//! What a key's other name, or the managed overlay, shadows.

use super::RULE;
use crate::edit::Operation;
use crate::lint::context::Context;
use crate::lint::{Diagnostic, Fix, Severity};
use crate::model::{File, Setting, Written};
use crate::secret;
use crate::yaml::{Kind, Node};

pub fn check(cx: &mut Context) {
    let mut seen = Vec::new();
    for (setting, _) in cx.effective.aliased() {
        if !seen.contains(&setting.path) {
            report_shadows(cx, &setting, File::Config);
            seen.push(setting.path);
        }
    }
    if let Some(Ok(overlay)) = cx.effective.home.overlay().map(|overlay| &overlay.tree) {
        check_pinned(cx, &cx.effective.root(), overlay.root());
    }
}

/// Each key of one of the overlay's mappings.
fn check_pinned<'t>(cx: &mut Context<'t>, section: &Setting<'_, 't>, pinned: Node) {
    for entry in pinned.entries() {
        let setting = section.get(entry.name());
        report_shadows(cx, &setting, File::Overlay);
        if setting.shadows().is_empty() {
            check_pinned(cx, &setting, entry.value.resolved());
        }
    }
}

/// Reports what the setting shadows, if it comes from `winning_file`.
fn report_shadows<'t>(cx: &mut Context<'t>, setting: &Setting<'_, 't>, winning_file: File) {
    let Some(winner) = setting.origin().filter(|winner| winner.file == winning_file) else { return };
    for &shadow in setting.shadows() {
        // Hermes writes its defaults into the file, and nobody meant anything by those.
        let is_default = winning_file == File::Overlay && setting.default() == Some(shadow.node.value());
        if !shadow.node.is_empty() && !repeats(shadow.value(), winner.value()) && !is_default {
            cx.report(describe(cx, shadow, winner));
        }
    }
}

fn repeats(shadow: Node, winner: Node) -> bool {
    match shadow.kind() {
        Kind::Map => {
            shadow.entries().all(|own| winner.get(own.name()).is_some_and(|it| it.value() == own.value.value()))
        }
        _ => shadow.value() == winner.value(),
    }
}

fn describe<'t>(cx: &Context<'t>, shadow: Written<'t>, winner: Written<'t>) -> Option<Diagnostic> {
    let field = cx.field_at(shadow)?;
    let path = secret::scrub_path(&winner.node.path());
    if winner.file == File::Overlay {
        let predicate = format!("is ignored, because the managed overlay sets `{path}` to {}", cx.show_written(winner));
        let finding = field.finding_at_key(&RULE, Severity::Warning, predicate).help("remove it, or change it there");
        return Some(cx.relate(finding, winner.place(), "this is what is read"));
    }
    let severity = Severity::error_if(field.node.kind() == Kind::Map);
    let finding = field.finding_at_key(&RULE, severity, format!("is ignored, because `{path}` is set too and wins"));
    let finding = cx.relate(finding, winner.place(), "this is what is read");
    if winner.node.is_empty() {
        let removal = Fix::new("Remove it", vec![Operation::Retract(winner.node.id())]);
        return Some(finding.help(format!("remove the empty `{path}`")).fix(removal));
    }
    Some(finding.help(format!("put what you mean in `{path}`, and remove this one")))
}
