//! From the dotted text of a key to the path that it means in one file.

use crate::catalog::{Catalog, Release, Shapes, Spec};
use crate::lint::closest;
use crate::yaml::{KeyPath, Kind, Node, Step};

/// Joins names where the file has a key with dots in it, and takes a number for an index where there is a list.
pub fn resolve(written: &KeyPath, root: Option<Node>, catalog: Option<&Catalog>) -> KeyPath {
    let (mut node, mut spec) = (root, catalog.map(Catalog::root));
    let (mut rest, mut path) = (&written[..], KeyPath::default());
    while !rest.is_empty() {
        let (step, used) = next_step(rest, node, spec);
        (node, spec) = (node.and_then(|node| node.child(&step)), spec.and_then(|spec| spec.step(&step)));
        path.0.push(step);
        rest = &rest[used..];
    }
    path
}

fn next_step(rest: &[Step], node: Option<Node>, spec: Option<Spec>) -> (Step, usize) {
    let names: Vec<&str> = rest.iter().map_while(Step::name).collect();
    let Some(&first) = names.first() else { return (rest[0].clone(), 1) };
    let joined = |count: usize| (Step::Name(names[..count].join(".")), count);
    // Where the catalogue has the first name, a dotted key is debris that Hermes does not read.
    let is_catalogued = spec.is_some_and(|spec| spec.named(first).is_some());
    let exists = |(step, _): &(Step, usize)| node.is_some_and(|node| node.child(step).is_some());
    let shortest = if is_catalogued { 1 } else { names.len() };
    if let Some(found) = (1..=shortest).rev().map(joined).find(exists) {
        return found;
    }
    let is_list = match node.map(Node::resolved).filter(|node| !node.is_empty()) {
        Some(node) => node.kind() == Kind::List,
        None => {
            node.is_some_and(|node| node.resolved().kind() == Kind::List)
                || spec.is_some_and(|spec| spec.item.is_some() && spec.any_child.is_none())
        }
    };
    if let Some(index) = first.parse().ok().filter(|_| is_list) {
        return (Step::Index(index), 1);
    }
    // A new name of the user's choice runs on until a key of its entry begins.
    let entry = spec
        .and_then(|spec| spec.any_child)
        .filter(|entry| !is_catalogued && !entry.shapes.intersects(Shapes::LIST | Shapes::ANY));
    let continues = |name: &&&str| {
        entry.is_some_and(|entry| {
            !entry.shapes.contains(Shapes::MAP) || name.starts_with(|char: char| char.is_ascii_digit())
        })
    };
    joined(1 + names[1..].iter().take_while(continues).count())
}

/// The known key that `path` is probably a slip for: a near miss, or the same name in its only place.
pub fn suggest(catalog: &Catalog, release: Release, path: &[Step]) -> Option<String> {
    let root = catalog.root().on(release);
    let known = (0..path.len()).rev().find(|&depth| root.find(&path[..depth]).is_some())?;
    let names = root.find(&path[..known])?.current_children().map(|(name, _)| name);
    if let Some(meant) = closest(path[known].name()?, names) {
        return Some(KeyPath([&path[..known], &[meant.into()], &path[known + 1..]].concat()).to_string());
    }
    // A name of one word, such as `port`, means something else in each section.
    let last = path.last()?.name()?;
    let places = catalog.places_of(last);
    let is_distinctive = last.contains('_') || (path.len() == 1 && places.len() == 1);
    let place = places.filter(|_| is_distinctive).min_by_key(|place| place.len())?;
    Some(format!("{place}.{last}").trim_start_matches('.').to_owned())
}
