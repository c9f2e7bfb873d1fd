//! A key's facts in words, for messages, `explain` and hover.

use super::{Format, Key, Range, Shapes, Spec, Status, Traits};
use crate::text::enumerate;

impl Key {
    /// What the key takes, as a noun phrase: `a list or a mapping`, `one of auto, native or text`.
    pub fn expectation(&self) -> String {
        let shapes = self.shapes;
        let text = match self.format {
            Some(Format::Url) => "a URL",
            Some(Format::Timezone) => "a time zone",
            Some(Format::EnvName) => "the name of a variable",
            Some(Format::Toolset) => "the name of a toolset",
            Some(Format::Id) => "one ID",
            Some(Format::Provider) => "the name of a provider",
            None => "a string",
        };
        let booleans = if self.traits.contains(Traits::TRUE_FAILS) { &["false"][..] } else { &["true", "false"] };
        let mut forms: Vec<&str> = self.values.to_vec();
        for (shape, words) in [
            (Shapes::ANY, &["anything"][..]),
            (Shapes::LIST, &["a list"]),
            (Shapes::MAP, &["a mapping"]),
            (Shapes::STRING | Shapes::STRING_ONLY, &[text][..usize::from(self.values.is_empty())]),
            (Shapes::CSV, &["a comma-separated string"]),
            (Shapes::FRACTIONAL, &["a number"]),
            (Shapes::WHOLE, &["a whole number"]),
            (Shapes::BOOLEAN, booleans),
        ] {
            forms.extend(words.iter().filter(|_| shapes.intersects(shape)));
        }
        enumerate(&forms, "or")
    }

    /// `at least 1`, `from 0 to 23`, or nothing.
    pub fn range(&self) -> Option<String> {
        match (self.min, self.max) {
            (Some(min), Some(max)) => Some(format!("from {min} to {max}")),
            (Some(min), None) => Some(format!("at least {min}")),
            (None, max) => max.map(|max| format!("at most {max}")),
        }
    }
}

impl Spec {
    /// Everything known about the key besides its description, as labelled facts.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let has = |flag| self.traits.contains(flag);
        let list = |words: &[&str]| (!words.is_empty()).then(|| words.join(", "));
        let since = self.version.map_or(String::new(), |version| format!(" (config version {version})"));
        let status = match self.status {
            Status::Read => None,
            Status::AliasOf(path) => Some(format!("another name for {path}")),
            Status::Belongs(path) => Some(format!("not read here, only at {path}")),
            Status::Moved(path) => Some(format!("moved to {path}{since}")),
            Status::Retired => Some(format!("retired{since}")),
            Status::Dead(advice) => Some(format!("not read; {advice}")),
        };
        let mut names: Vec<&str> = self.current_children().map(|(name, _)| name).collect();
        names.sort_unstable();
        let facts = [
            ("Status", status),
            ("Takes", (!self.shapes.is_empty()).then(|| self.expectation())),
            ("Each item", self.item.map(Key::expectation)),
            ("Each entry", self.any_child.map(Key::expectation)),
            ("Range", self.range()),
            ("Default", self.default.map(str::to_owned)),
            ("Known values", list(self.examples)),
            ("Keys", list(&names)),
            ("If wrong", self.effect.map(str::to_owned)),
            ("Overridden by", self.env.map(|name| format!("{name} in .env"))),
            ("Release", self.releases()),
            ("Changes", self.changes_in_words()),
            ("Variables", has(Traits::LITERAL).then(|| "${NAME} is not expanded here".into())),
            ("Secret", has(Traits::SECRET).then(|| "masked in all output".into())),
            ("Caution", has(Traits::GRANTS).then(|| "a change may let the agent do or reach more".into())),
            ("Restart", has(Traits::RESTART).then(|| "the gateway reads it only when it starts".into())),
        ];
        facts.into_iter().filter_map(|(label, fact)| Some((label, fact?))).collect()
    }

    fn releases(&self) -> Option<String> {
        let since = self.since.filter(|&since| since > super::Release::default().oldest());
        let until = if self.is_read() { self.first_change(|key| !key.is_read()) } else { None };
        let range = Range { since, until };
        (range != Range::ALWAYS).then(|| format!("read by Hermes {range}"))
    }

    /// What later releases take, and their defaults.
    fn changes_in_words(&self) -> Option<String> {
        let mut clauses = Vec::new();
        let mut before = self.key;
        for &(since, key) in self.base.changes.iter().filter(|(since, _)| *since > self.release.oldest()) {
            let when = format!("from {since}");
            if key.expectation() != before.expectation() {
                clauses.push(format!("{when} it takes {}", key.expectation()));
            }
            if key.default != before.default {
                clauses.push(format!("{when} the default is {}", key.default.unwrap_or("null")));
            }
            before = key;
        }
        (!clauses.is_empty()).then(|| clauses.join("; "))
    }
}
