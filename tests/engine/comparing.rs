//! Seeded properties of `diff`: spelling is no difference, and an edit of one key is one.

use asmeant::catalog::{Release, Shapes, Spec, Status, builtin::HERMES};
use asmeant::compare::{self, View};
use asmeant::lint::{Dialect, Options};
use asmeant::yaml::write::{self, Quoting};
use asmeant::yaml::{KeyPath, Step, Value};
use fastrand::Rng;

use crate::support::{edited, hermes, rounds};

/// The switches, numbers and closed sets that a release reads under these very names, with a value for each that is
/// not the default.
fn settings(release: Release) -> Vec<(KeyPath, Spec, Value)> {
    let mut sections = vec![(KeyPath::default(), HERMES.root().on(release))];
    let mut found = Vec::new();
    while let Some((above, section)) = sections.pop() {
        for (name, spec) in section.current_children().filter(|(_, spec)| spec.status == Status::Read) {
            let choices: Vec<Value> = match spec.shapes {
                shapes if shapes == Shapes::MAP => {
                    sections.push((above.join(name), spec));
                    continue;
                }
                shapes if shapes == Shapes::STRING => spec.values.iter().map(|&word| word.into()).collect(),
                shapes if shapes == Shapes::BOOL || shapes == Shapes::BOOL_WORD => {
                    vec![Value::Bool(true), Value::Bool(false)]
                }
                shapes if shapes == Shapes::INT && spec.range().is_none() => vec![Value::Int(777)],
                _ => Vec::new(),
            };
            // Without a default, the other places of the key may have one.
            let default = spec.default_value();
            let other = choices.into_iter().find(|choice| default.as_ref().is_some_and(|default| default != choice));
            found.extend(other.filter(|_| name != "_config_version").map(|value| (above.join(name), spec, value)));
        }
    }
    found
}

fn changed_keys(texts: [&str; 2], options: &Options) -> Vec<String> {
    let parsed = texts.map(|text| options.parse(text).unwrap());
    let secrets = parsed.each_ref().map(|parsed| options.secrets_of(parsed));
    let [old, new] = secrets.each_ref().map(|secrets| View::new(secrets, options));
    assert!(compare::between(&new, &old).len() == compare::between(&old, &new).len());
    compare::between(&old, &new).into_iter().map(|change| change.key).collect()
}

fn spell(rng: &mut Rng, spec: Spec, value: &Value) -> String {
    let plain = write::inline(value, Quoting::default());
    match value {
        Value::Bool(flag) if spec.shapes == Shapes::BOOL_WORD && spec.true_words.is_empty() && rng.bool() => {
            format!("'{flag}'")
        }
        Value::Bool(flag) => {
            rng.choice(if *flag { ["true", "yes", "On"] } else { ["false", "no", "OFF"] }).unwrap().to_owned()
        }
        Value::Int(number) => rng.choice([plain, format!("\"{number}\""), format!("{number:#x}")]).unwrap(),
        _ => rng.choice([plain, write::quoted(value.as_str().unwrap(), true)]).unwrap(),
    }
}

/// In a random order, indent and spelling, with comments.
fn write_out(rng: &mut Rng, chosen: &[&(KeyPath, Spec, Value)], depth: usize, indent: usize) -> String {
    let mut names =
        Vec::from_iter(indexmap::IndexSet::<&str>::from_iter(chosen.iter().map(|it| it.0[depth].name().unwrap())));
    rng.shuffle(&mut names);
    let mut text = String::new();
    for name in names {
        let below = Vec::from_iter(chosen.iter().copied().filter(|it| it.0[depth].name() == Some(name)));
        let comment = if rng.bool() { "  # Why not." } else { "" };
        text += &match below[0] {
            (path, spec, value) if path.len() == depth + 1 => {
                format!("{:indent$}{name}: {}{comment}\n", "", spell(rng, *spec, value))
            }
            _ => {
                let deeper = indent + rng.usize(1..5);
                format!("{:indent$}{name}:{comment}\n{}", "", write_out(rng, &below, depth + 1, deeper))
            }
        };
    }
    text
}

#[test]
fn spelling_makes_no_difference_and_setting_a_key_makes_one() {
    for version in ["0.19.0", "0.22.2"] {
        let options = Options { hermes_version: version.parse().ok(), ..hermes() };
        let all = settings(options.release(None));
        assert!(all.len() > 200);
        for seed in 0..rounds(25) {
            let rng = &mut Rng::with_seed(seed);
            let mut chosen = rng.choose_multiple(&all, 13);
            // A platform's key is one setting in all of its blocks.
            chosen.sort_by_key(|(path, ..)| path.last().and_then(Step::name));
            chosen.dedup_by_key(|(path, ..)| path.last().cloned());
            rng.shuffle(&mut chosen);
            let (path, _, value) = chosen.pop().unwrap();
            let texts = [(); 2].map(|()| write_out(rng, &chosen, 0, 0));
            assert_eq!(changed_keys([&texts[0], &texts[1]], &options), [""; 0], "{texts:#?}");

            let (key, argument) = (path.to_string(), value.to_python_text().to_lowercase());
            let argument = value.as_str().unwrap_or(&argument);
            let after = edited(&texts[0], &Dialect::hermes(), &["set", &key, argument], None).unwrap();
            assert!(changed_keys([&texts[1], &after], &options).contains(&key), "{key} on {version} in:\n{after}");
        }
    }
}
