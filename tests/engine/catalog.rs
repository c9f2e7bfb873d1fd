//! Walks the catalogue and plants a fault at every key that can have one.

use asmeant::catalog::{Key, Release, Shapes, Spec, builtin::HERMES, load};
use asmeant::lint::Options;
use asmeant::yaml::{KeyPath, Step};

use crate::support::{findings, hermes, line_of};

/// The oldest release, the newest that was run, and the newest that was read.
fn releases() -> [Release; 3] {
    let known = Release::default().candidates();
    let last_run = known.iter().rfind(|release| !release.is_only_read).unwrap();
    [&known[0], last_run, &known[known.len() - 1]].map(|release| Release::named(release.version))
}

fn options(spec: Spec) -> Options {
    Options { hermes_version: Some(spec.release.newest()), ..hermes() }
}

/// Every key that the oldest release reads, and then those that are new or changed in each later one. A name that the
/// user chooses is `demo`.
fn keys() -> Vec<(KeyPath, Spec)> {
    let mut seen = std::collections::HashSet::new();
    let all = releases().into_iter().flat_map(keys_of);
    all.filter(|(path, spec)| seen.insert((path.to_string(), std::ptr::from_ref(spec.key)))).collect()
}

fn keys_of(release: Release) -> Vec<(KeyPath, Spec)> {
    let mut found = vec![(KeyPath::default(), HERMES.root().on(release))];
    let mut next = 0;
    while let Some((path, spec)) = found.get(next).cloned() {
        let named =
            spec.children.iter().filter(|_| spec.shapes.contains(Shapes::MAP)).map(|&(name, _)| Step::from(name));
        let chosen = spec.any_child.map(|_| "demo".into()).into_iter().chain(spec.item.map(|_| Step::Index(0)));
        let below = named.chain(chosen).filter_map(|step| Some((path.join(step.clone()), spec.step(&step)?)));
        found.extend(below.filter(|(_, spec)| spec.is_read() && spec.is_in_every_candidate()));
        next += 1;
    }
    found.split_off(1)
}

/// A config with one step a line, so that the value is on the last.
fn config(path: &[Step], value: &str) -> String {
    let line =
        |(depth, step): (usize, &Step)| "  ".repeat(depth) + &step.name().map_or("-".into(), |name| format!("{name}:"));
    format!("{} {value}\n", path.iter().enumerate().map(line).collect::<Vec<_>>().join("\n"))
}

fn sample(key: &Key) -> String {
    let by_shape =
        [(Shapes::BOOLEAN, "false"), (Shapes::NUMERIC, "5"), (Shapes::LIST, "[demo]"), (Shapes::MAP, "{demo: 1}")];
    let typed = by_shape.into_iter().find(|(shape, _)| key.shapes.intersects(*shape)).map(|(_, text)| text);
    key.values.first().map_or(typed.unwrap_or("demo").to_owned(), |value| format!("'{value}'"))
}

/// Where a key is written, what it is on its release, and its value.
type Fault = (KeyPath, Spec, String);

/// Asserts that each fault is reported at its line by one of `rules`, and that there are at least `least`.
fn assert_caught(kind: &str, faults: impl Iterator<Item = Fault>, rules: &[&str], least: usize) {
    let (mut count, mut missed) = (0, Vec::new());
    for (path, spec, value) in faults {
        let text = config(&path, &value);
        let found = findings(&text, &options(spec));
        count += 1;
        if !found.iter().any(|finding| rules.contains(&finding.rule.name) && line_of(&text, finding) == path.len()) {
            missed.push(format!("{path} on {}", spec.release));
        }
    }
    println!("{kind}: {count} planted, {} missed", missed.len());
    assert!(missed.is_empty() && count >= least, "{count} planted; missed {missed:?}");
}

#[test]
fn every_strict_list_is_reported_when_stringified() {
    let lists = keys()
        .into_iter()
        .filter(|(_, spec)| spec.shapes.contains(Shapes::LIST) && !spec.shapes.intersects(Shapes::JSON | Shapes::ANY));
    assert_caught(
        "stringified lists",
        lists.map(|(path, spec)| (path, spec, r#"'["a","b"]'"#.into())),
        &["stringified-collection"],
        100,
    );
}

#[test]
fn every_strict_boolean_is_reported_when_quoted() {
    let is_strict = |spec: &Spec| {
        spec.shapes.intersects(Shapes::BOOL | Shapes::BOOL_ONLY)
            && !spec.shapes.intersects(Shapes::TEXT | Shapes::BOOL_WORD)
            && !spec.lists(spec.synonyms, "false")
    };
    let booleans = keys().into_iter().filter(|(_, spec)| is_strict(spec));
    assert_caught(
        "quoted booleans",
        booleans.map(|(path, spec)| (path, spec, "\"false\"".into())),
        &["quoted-boolean"],
        100,
    );
}

/// Each key of a closed mapping at another path, unless that is a valid key too.
fn displaced(change: impl Fn(&[Step], &str) -> Option<KeyPath>) -> impl Iterator<Item = Fault> {
    keys().into_iter().filter_map(move |(path, spec)| {
        let is_in_closed = |path: &[Step]| {
            let parent = HERMES.root().on(spec.release).find(&path[..path.len() - 1]);
            parent.is_some_and(|parent| parent.is_closed() && parent.shapes.contains(Shapes::MAP))
        };
        let wrong = change(&path[..path.len() - 1], path.last()?.name()?)?;
        (is_in_closed(&path) && is_in_closed(&wrong) && HERMES.find(&wrong).is_none())
            .then(|| (wrong, spec, sample(&spec)))
    })
}

#[test]
fn every_key_is_reported_when_misspelt() {
    let doubled = |parent: &[Step], name: &str| {
        Some(KeyPath::from(parent).join(format!("{name}{}", name.chars().last()?).as_str()))
    };
    assert_caught("misspelt keys", displaced(doubled), &["unknown-key", "misplaced-key"], 1000);
}

#[test]
fn every_key_is_reported_when_misplaced() {
    let rules = ["misplaced-key", "unknown-key"];
    let higher = |parent: &[Step], name: &str| Some(KeyPath::from(parent.split_last()?.1).join(name));
    assert_caught("keys one level too high", displaced(higher), &rules, 1000);
    let elsewhere = |parent: &[Step], name: &str| {
        Some(KeyPath::from_names([if parent.is_empty() { "agent" } else { "logging" }, name]))
    };
    assert_caught("keys in another section", displaced(elsewhere), &rules, 1000);
}

#[test]
fn every_default_is_accepted() {
    for (path, spec) in keys() {
        let text = spec.default.map(|default| config(&path, default)).unwrap_or_default();
        let found = findings(&text, &options(spec));
        assert!(
            found.iter().all(|finding| ["missing-key", "ineffective-setting", "unknown-provider"]
                .contains(&asmeant::lint::rules::group_of(finding.rule).map_or(finding.rule.name, |group| group.name))),
            "{path} on {}: {found:?}",
            spec.release
        );
    }
}

#[test]
fn a_catalogue_with_a_mistake_is_refused_at_its_line() {
    for (text, message) in [
        ("a = { type = \"map\" }\nb = { type = \"text\" }", "not a type word"),
        ("a = { type = \"map\" }\nb = { typ = \"map\" }", "unknown field `typ`"),
        ("a = { type = \"map\" }\n\"b.c\" = { type = \"int\" }", "needs a line for its parent"),
        ("a = { type = \"map\" }\nb = { doc = \"B.\" }", "needs a `type`"),
        ("a = { type = \"map\" }\nb = { like = \"c\" }", "not in the catalogue"),
        ("a = { type = \"map\" }\nb = { like = \"b\" }", "copied into itself"),
        ("a = { type = \"map\" }\nb = { like = \"b.c\" }", "copied into itself"),
    ] {
        let error = load(None, &[text]).unwrap_err();
        assert!(error.message.contains(message) && error.span.start > text.find('\n').unwrap(), "{error:?}");
    }
}
