//! Random edits of random documents, against a model that only knows data.

use asmeant::edit::EditError;
use asmeant::edit::keys::PlanError;
use asmeant::key::input::ValueType;
use asmeant::key::request::RequestError;
use asmeant::lint::Dialect;
use asmeant::text::{Span, lines};
use asmeant::yaml::{self, KeyPath, Kind, Node, Step, Style};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::generator;
use crate::support::{data, edited, rounds};

/// Mostly a path that exists, and sometimes one that leads on into a mapping or past the end of a list.
fn pick_path(rng: &mut Rng, mut data: &Value) -> KeyPath {
    let mut path = KeyPath::default();
    while path.is_empty() || rng.usize(..4) > 0 {
        let (step, child) = match data {
            Value::Object(entries) => match entries.iter().nth(rng.usize(..=entries.len())) {
                Some((name, child)) => (name.as_str().into(), Some(child)),
                None => (format!("new{}", rng.u32(..)).as_str().into(), None),
            },
            Value::Array(items) => {
                Some(rng.usize(..=items.len())).map(|index| (Step::Index(index), items.get(index))).unwrap()
            }
            _ => break,
        };
        path.0.push(step);
        let Some(child) = child else { return if rng.usize(..4) == 0 { path.join("deeper") } else { path } };
        data = child;
    }
    path
}

fn find<'v>(data: &'v Value, path: &[Step]) -> Option<&'v Value> {
    path.iter().try_fold(data, |data, step| match step {
        Step::Name(name) => data.get(name),
        Step::Index(index) => data.get(index),
    })
}

fn put(data: &mut Value, path: &[Step], value: Option<Value>) {
    match (path, data, value) {
        ([], data, value) => *data = value.unwrap(),
        ([Step::Name(name)], data, None) => drop(data.as_object_mut().unwrap().shift_remove(name)),
        ([Step::Index(index)], data, None) => drop(data.as_array_mut().unwrap().remove(*index)),
        ([Step::Name(name), rest @ ..], data, value) => put(&mut data[name], rest, value),
        ([Step::Index(index), rest @ ..], data, value) => {
            let items = data.as_array_mut().unwrap();
            items.resize(items.len().max(index + 1), Value::Null);
            put(&mut items[*index], rest, value);
        }
    }
}

/// The lines that an edit of `path` may rewrite: its entry, or the flow collection, alias or empty value that it goes into.
fn entry_lines(text: &str, path: &[Step], removes: bool) -> Span {
    let tree = yaml::parse(text).unwrap();
    let mut node = tree.root();
    for (depth, step) in path.iter().enumerate() {
        let empties = removes && depth + 1 == path.len() && node.member_count() == 1;
        match node.child(step).filter(|child| child.parent().map(Node::id) == Some(node.id())) {
            _ if node.style() != Style::Block || empties => break,
            Some(child) => node = child,
            None => return Span::at(0),
        }
    }
    // An item begins with its dash, and what follows a removed first key moves up beside that.
    let mut start = node.key().unwrap_or(node).span().start;
    if node.parent().is_some_and(|parent| parent.kind() == Kind::List) {
        start = lines::skip_trivia(
            text,
            node.previous_sibling().map_or(node.parent().unwrap().content_span().start, |item| item.span().end),
        );
    }
    let shares_line = removes && !lines::begins_line(text, start);
    let end = if shares_line { lines::skip_trivia(text, node.span().end) } else { node.span().end };
    Span::new(lines::start(text, start), lines::next_start(text, end))
}

/// Asserts that the lines outside `allowed` are all there, in their order.
fn assert_only_changed(old: &str, new: &str, allowed: Span) {
    let mut remaining = lines::all(new).map(|line| line.slice(new));
    let next_to_block_scalar = old.contains(['|', '>']);
    for line in lines::all(old).filter(|line| !allowed.contains(line.start)).map(|line| line.slice(old)) {
        // To keep a block scalar's text as it is, its header may gain a `-` and the white space below it may go.
        let is_header = line.contains(['|', '>']) && !old.ends_with('\n');
        let yields = next_to_block_scalar && (line.trim().is_empty() || is_header);
        let is_same = |other: &str| {
            other == line || (next_to_block_scalar && line.trim().starts_with('#') && other.trim() == line.trim())
        };
        assert!(yields || remaining.any(is_same), "{line:?} is lost:\n{old}\n=====\n{new}");
    }
    assert_eq!(old.starts_with('\u{feff}'), new.starts_with('\u{feff}'));
    assert!(!old.contains("\r\n") || !new.replace("\r\n", "").contains('\n'), "{new:?}");
}

#[test]
fn the_data_follows_the_model_and_other_lines_stay() {
    let (mut made, mut leaks) = (0, 0);
    for seed in 0..rounds(1500) {
        let mut rng = Rng::with_seed(seed);
        let mut text = generator::document(&mut rng);
        let mut model = data(&text);
        for _ in 0..6 {
            let path = pick_path(&mut rng, &model);
            let (old, mut argument) = (find(&model, &path), generator::value(&mut rng, 2));
            let (verb, new) = match (rng.usize(..5), old) {
                (0 | 1, Some(Value::Array(items))) if !items.contains(&argument) => {
                    ("add", Some(json!([&items[..], &[argument.clone()]].concat())))
                }
                (2, Some(Value::Array(items))) if !items.is_empty() => {
                    argument = items[rng.usize(..items.len())].clone();
                    ("remove", Some(items.iter().filter(|item| **item != argument).cloned().collect()))
                }
                (3, Some(_)) => ("unset", None),
                _ => ("set", Some(argument.clone())),
            };
            // The model knows no merges, and removing an override brings back the merged value.
            let parent_merges =
                yaml::parse(&text).unwrap().root().find(&path[..path.len() - 1]).is_some_and(Node::has_merge);
            if new.is_none() && parent_merges {
                continue;
            }
            let words = [verb, &path.to_string(), &argument.to_string()];
            match edited(&text, &Dialect::Yaml, &words, Some(ValueType::Json)) {
                Ok(result) => {
                    put(&mut model, &path, new);
                    assert_eq!(data(&result), model, "seed {seed}: {words:?}\n{text}\n=====\n{result}");
                    assert_only_changed(&text, &result, entry_lines(&text, &path, verb == "unset"));
                    (text, made) = (result, made + 1);
                }
                Err(RequestError::Edit(EditError::Leak { .. }) | RequestError::Plan(PlanError::Merged(_))) => {
                    leaks += 1
                }
                Err(error) => panic!("seed {seed}: {words:?}: {error}\n{text}\n{text:?}"),
            }
        }
    }
    println!("{made} edits made, {leaks} refused as leaks");
    assert!(leaks > 0 && leaks * 20 < made);
}
