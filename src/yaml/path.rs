//! Dotted keys, as Hermes writes them: `a.b.0.c`, `a.b[0].c`, `a.gpt-5\.5`.

use std::fmt;

use super::{Limit, MAX_DEPTH};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Name(String),
    Index(usize),
}

impl Step {
    pub fn name(&self) -> Option<&str> {
        if let Step::Name(name) = self { Some(name) } else { None }
    }
}

impl From<&str> for Step {
    fn from(name: &str) -> Step {
        Step::Name(name.to_owned())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct KeyPath(pub Vec<Step>);

#[derive(Debug, thiserror::Error)]
pub enum PathError {
    #[error("`{0}` is not a key: write names between dots, as in `agent.max_turns` or `custom_providers[0].name`")]
    Malformed(String),
    #[error("{}", Limit::Depth)]
    TooDeep,
}

impl KeyPath {
    /// Splits at every dot that is not escaped. Only `[0]` is an index here, since `.0` depends on the data.
    pub fn parse(text: &str) -> Result<KeyPath, PathError> {
        let mut names = vec![String::new()];
        for (index, part) in text.split("\\.").enumerate() {
            let mut pieces = part.split('.');
            let open = names.last_mut().expect("starts with one name");
            open.extend((index > 0).then_some("."));
            open.extend(pieces.next());
            names.extend(pieces.map(str::to_owned));
        }
        let mut steps = Vec::new();
        for name in &names {
            let (mut name, start) = (name.as_str(), steps.len());
            while let Some((rest, index)) = split_index(name) {
                steps.insert(start, Step::Index(index));
                name = rest;
                if steps.len() > MAX_DEPTH {
                    return Err(PathError::TooDeep);
                }
            }
            match name {
                "" if start == 0 && !steps.is_empty() => {}
                "" => return Err(PathError::Malformed(text.to_owned())),
                name => steps.insert(start, Step::from(name)),
            }
            if steps.len() > MAX_DEPTH {
                return Err(PathError::TooDeep);
            }
        }
        Ok(KeyPath(steps))
    }

    pub fn from_names<'a>(names: impl IntoIterator<Item = &'a str>) -> KeyPath {
        KeyPath(names.into_iter().map(Step::from).collect())
    }

    pub fn join(&self, step: impl Into<Step>) -> KeyPath {
        let mut steps = Vec::with_capacity(self.len() + 1);
        steps.extend_from_slice(self);
        steps.push(step.into());
        KeyPath(steps)
    }
}

fn split_index(name: &str) -> Option<(&str, usize)> {
    let (rest, digits) = name.strip_suffix(']')?.rsplit_once('[')?;
    Some((rest, digits.parse().ok()?))
}

impl std::ops::Deref for KeyPath {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.0
    }
}

impl From<&[Step]> for KeyPath {
    fn from(steps: &[Step]) -> KeyPath {
        KeyPath(steps.to_vec())
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Index(index) => write!(out, "[{index}]"),
            Step::Name(name) => name.split('.').enumerate().try_for_each(|(part, text)| {
                out.write_str(if part > 0 {
                    "\\."
                } else if position > 0 {
                    "."
                } else {
                    ""
                })?;
                out.write_str(text)
            }),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indexes_and_escapes_round_trip() {
        let path = KeyPath::parse(r"a.gpt-5\.5[1][2].0").unwrap();
        assert_eq!(path.0, ["a".into(), "gpt-5.5".into(), Step::Index(1), Step::Index(2), "0".into()]);
        assert_eq!(path.to_string(), r"a.gpt-5\.5[1][2].0");
    }

    #[test]
    fn empty_names_are_refused() {
        for text in ["", "a..b", "a.", ".a", "a.[0]"] {
            assert!(KeyPath::parse(text).is_err(), "{text}");
        }
    }
}
