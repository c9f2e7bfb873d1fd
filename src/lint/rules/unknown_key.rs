use super::{misplaced_key, misread_scalar, shifted_key};
use crate::catalog::{Key, Shapes, Spec, Status};
use crate::edit::Operation;
use crate::lint::context::{Context, Field};
use crate::lint::hermes_keys::HermesKeys;
use crate::lint::judge::could_ever_take;
use crate::lint::{Diagnostic, Fix, Rule, Severity, spelling};
use crate::secret;
use crate::text::enumerate;
use crate::yaml::{KeyPath, Kind, Type};

pub static RULE: Rule = Rule {
    name: "unknown-key",
    summary: "Nothing reads a key of this name.",
    explanation: "The key is misspelt, comes from another tool, or was made up. This is always a warning, since a \
plugin may read it; [a catalogue of your own](catalogues.md) makes it known. For a Hermes newer than the \
catalogue whose code is not at hand, and in mappings that take keys of your choice, only near misses are reported. Keys without a suggestion are summed up in one warning. A root key is left alone if it \
holds an anchor, begins with `x-`, or is a text that the gateway exports as a variable.

The fix renames the key. It is a guess unless the two names differ in nothing but case and separators.",
    bad: "agent:\n  max_turn: 60\n",
    good: "agent:\n  max_turns: 60\n",
};

/// What a key without a line of its own is in its mapping.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unlisted {
    /// An entry with a name of the user's choice.
    Entry,
    Stray,
}

pub fn check(cx: &Context, field: &Field, unlisted: Unlisted) -> Option<Diagnostic> {
    let name = field.name();
    if unlisted == Unlisted::Entry
        && let Some(finding) = shifted_key::check_entry(cx, field)
    {
        return Some(finding);
    }
    let parent = field.parent.filter(|parent| !parent.spec.children.is_empty())?;
    let hermes = HermesKeys::of(cx);
    let is_root_key = parent.parent.is_none();
    if let Some(hermes) = hermes
        && is_root_key
        && hermes.is_foreign_root_key(field)
    {
        if cx.options.doubts_root_texts && hermes.belongs_in_dotenv(field) {
            return Some(only_in_gateway(field));
        }
        return misread_scalar::check_variable(cx, field);
    }
    if let Some((meant, key)) = mistaken_for(parent.spec, name) {
        if let Status::Belongs(place) = key.status {
            let destination = misplaced_key::listed_destination(field, place);
            let finding = misplaced_key::report(cx, field, &destination, Severity::Warning, false);
            return Some(Diagnostic { is_slip: true, ..finding });
        }
        if hermes.is_some_and(|hermes| hermes.is_harmless_mistake(field, meant)) {
            return None;
        }
        return Some(misnamed(cx, field, parent, meant));
    }
    let is_closed = parent.spec.is_closed() || (parent.spec.any_child.is_some() && unlisted == Unlisted::Stray);
    if !is_closed {
        return misspelt_in_open_mapping(cx, field, parent);
    }
    // A name that is known elsewhere is more likely misplaced than misspelt.
    let explained = misplaced_key::check_unlisted(cx, field)
        .or_else(|| shifted_key::check_swallowed(cx, field))
        .or_else(|| misspelt(cx, field, parent));
    if explained.is_some() {
        return explained;
    }
    // The gateway exports a text at the root as a variable, which the file may rely on.
    let is_exported = hermes.is_some() && is_root_key && field.node.as_str().is_some();
    let may_be_meant = is_exported && cx.catalog()?.places_of(name).len() == 0 && !cx.options.doubts_root_texts;
    if may_be_meant || !cx.release.knows_every_key() {
        return None;
    }
    Some(unknown(cx, field).help(advice(cx, field, parent)))
}

fn misspelt(cx: &Context, field: &Field, parent: &Field) -> Option<Diagnostic> {
    // `timeout: 60` is no typo for the section `timeouts`.
    let is_number = matches!(field.node.kind(), Kind::Scalar(Type::Int | Type::Float));
    let is_section = |key: &Key| key.shapes == Shapes::MAP && key.shorthand.is_none();
    let meant = closest_key(field, parent, |key| !(is_number && is_section(key)) || could_ever_take(key, field.node))?;
    Some(misnamed(cx, field, parent, meant))
}

fn misspelt_in_open_mapping(cx: &Context, field: &Field, parent: &Field) -> Option<Diagnostic> {
    let meant = closest_key(field, parent, |key| could_ever_take(key, field.node))?;
    // Beside its namesake, a name of the user's choice is a choice.
    if parent.node.entry(meant).is_some() {
        return None;
    }
    Some(misnamed(cx, field, parent, meant))
}

fn closest_key(field: &Field, parent: &Field, fits: impl Fn(&'static Key) -> bool) -> Option<&'static str> {
    let names = parent.spec.children.iter().map(|&(name, _)| name);
    spelling::closest_where(field.name(), names, |name| {
        parent.spec.named(name).is_some_and(|key| key.at(field.spec.release.newest()).is_read() && fits(key))
    })
}

fn advice(cx: &Context, field: &Field, parent: &Field) -> String {
    let name = field.name();
    // A name of one word, such as `port`, means something else in each section.
    let is_distinctive = name.contains('_') || parent.parent.is_none();
    let is_read = |path: &KeyPath| {
        cx.spec_at(path).map(Spec::on_newest).is_some_and(|it| it.is_read() && it.is_in_every_candidate())
    };
    let places: Vec<String> = (cx.catalog().filter(|_| is_distinctive).into_iter())
        .flat_map(|catalog| catalog.places_of(name))
        .filter(|place| place.matches('.').count() < 2 && !place.contains(['*', '[']))
        .map(|place| KeyPath::from_names(place.split('.').filter(|step| !step.is_empty())).join(name))
        .filter(is_read)
        .take(4)
        .map(|path| format!("`{path}`"))
        .collect();
    if (1..=3).contains(&places.len()) {
        return format!("a key of this name is read at {}", enumerate(&places, "and"));
    }
    if parent.parent.is_none() {
        return "remove it, or describe it in a catalogue of your own if a plugin reads it".to_owned();
    }
    format!("remove it; `asmeant explain {}` lists the keys that are read here", secret::scrub_path(&parent.path()))
}

/// The key that people write `name` in place of: one that is read here, or else one that belongs elsewhere.
fn mistaken_for(parent: Spec, name: &str) -> Option<(&'static str, &'static Key)> {
    let keys = parent.children.iter().map(|&(meant, key)| (meant, key.at(parent.release.newest())));
    let keys = keys.filter(|(_, key)| key.mistaken.contains(&name));
    keys.filter(|(_, key)| key.is_read() || matches!(key.status, Status::Belongs(_)))
        .min_by_key(|(_, key)| !key.is_read())
}

fn unknown(cx: &Context, field: &Field) -> Diagnostic {
    field
        .finding_at_key(
            &RULE,
            Severity::Warning,
            format!("is not a key that {} reads, so it has no effect", cx.reader()),
        )
        .label("unknown")
}

fn misnamed(cx: &Context, field: &Field, parent: &Field, meant: &str) -> Diagnostic {
    let finding = unknown(cx, field);
    if let Some(present) = parent.node.entry(meant) {
        let help = format!("did you mean `{meant}`? That is set too, so put the value that you mean there");
        return finding.related(present.key.span(), "this is what is read").help(help);
    }
    let is_certain = spelling::same_but_for_style(field.name(), meant);
    let rename = field.key.map(|key| vec![Operation::Rename { key: key.id(), to: meant.into() }]);
    finding
        .suggest(meant)
        .fix(rename.map(|rename| Fix::new(format!("Rename it to `{meant}`"), rename).certain_if(is_certain)))
}

fn only_in_gateway(field: &Field) -> Diagnostic {
    field
        .finding_at_key(&RULE, Severity::Warning, "is exported only by the gateway, so the CLI would not find it")
        .help("put it in the profile's .env, as `hermes config set` does")
}
