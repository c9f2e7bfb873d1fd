//! A key's facts in words, for messages, `explain` and hover.

use super::{Format, Key, Range, Release, Shapes, Spec, Status, Traits, Version};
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

    /// What the reader does with a wrong shape or value, as a clause.
    pub fn effect_of_mistake(&self) -> Option<String> {
        self.effect.map(str::to_owned).or_else(|| Some(format!("it counts as {}", self.fallback?)))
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
    /// Why the key is not read under this name, if it is not.
    pub fn status_in_words(&self) -> Option<String> {
        let since = self.version.map_or(String::new(), |version| format!(" (config version {version})"));
        match self.status {
            Status::Read => None,
            Status::AliasOf(path) => Some(format!("another name for {path}")),
            Status::Belongs(path) => Some(format!("not read here, only at {path}")),
            Status::Moved(path) => Some(format!("moved to {path}{since}")),
            Status::Retired if let Some(lost) = self.lost => Some(format!("no longer read, so {lost}")),
            Status::Retired => Some(format!("retired{since}")),
            Status::Dead(advice) => Some(format!("not read; {advice}")),
        }
    }

    /// Everything known about the key besides its description, as labelled facts. They are those of the newest
    /// candidate, or of the first release that has the key.
    pub fn facts(self) -> Vec<(&'static str, String)> {
        let version = self.since.unwrap_or(Version::OLDEST).max(self.release.newest());
        self.on(Release::named(version)).facts_of_one_release()
    }

    /// Like [`Spec::facts`], but a key in a retired section has that section's status.
    pub fn facts_in(self, retired_section: Option<Spec>) -> Vec<(&'static str, String)> {
        let mut facts = self.facts();
        if let Some(section) = retired_section {
            let of_section = section.facts().into_iter().filter(|(label, _)| matches!(*label, "Status" | "Read by"));
            facts.retain(|(label, _)| !matches!(*label, "Status" | "Read by" | "Restart"));
            facts.splice(0..0, of_section);
        }
        facts
    }

    fn facts_of_one_release(self) -> Vec<(&'static str, String)> {
        let has = |flag| self.traits.contains(flag);
        let list = |words: &[&str]| (!words.is_empty()).then(|| words.join(", "));
        let mut names: Vec<&str> = self.current_children().map(|(name, _)| name).collect();
        names.sort_unstable();
        let facts = [
            ("Status", self.status_in_words()),
            ("Takes", (!self.shapes.is_empty()).then(|| self.expectation())),
            ("Each item", self.item.map(Key::expectation)),
            ("Each entry", self.any_child.map(Key::expectation)),
            ("Range", self.range()),
            ("Default", self.default.map(str::to_owned)),
            ("Known values", list(self.examples)),
            ("Keys", list(&names)),
            ("If wrong", self.effect_of_mistake()),
            ("Overridden by", self.env.filter(|_| !has(Traits::ENV_YIELDS)).map(|name| format!("{name} in .env"))),
            ("If not set", self.env.filter(|_| has(Traits::ENV_YIELDS)).map(|name| format!("{name} in .env applies"))),
            ("Read by", self.readers()),
            ("Differences", self.differences()),
            ("Variables", has(Traits::LITERAL).then(|| "${NAME} is not expanded here".into())),
            ("Secret", has(Traits::SECRET).then(|| "masked in all output".into())),
            ("Caution", has(Traits::GRANTS).then(|| "a change may let the agent do or reach more".into())),
            ("Restart", has(Traits::RESTART).then(|| "the gateway reads it only when it starts".into())),
        ];
        facts.into_iter().filter_map(|(label, fact)| Some((label, fact?))).collect()
    }

    /// The releases that read the key, unless all or none do.
    fn readers(self) -> Option<String> {
        let ranges = self.ranges_by(|_| ());
        let ranges = Vec::from_iter(ranges.iter().filter(|(range, _)| *range != Range::ALWAYS));
        let ranges = Vec::from_iter(ranges.iter().map(|(range, _)| range.to_string()));
        (!ranges.is_empty()).then(|| format!("Hermes {}", enumerate(&ranges, "and")))
    }

    /// What other releases take, and their defaults.
    fn differences(self) -> Option<String> {
        let mut clauses = Vec::new();
        for (range, takes) in self.ranges_by(Key::expectation) {
            clauses.extend((takes != self.expectation()).then(|| format!("Hermes {range} takes {takes}")));
        }
        for (range, default) in self.ranges_by(|key| key.default) {
            let shown = default.unwrap_or("null");
            clauses.extend((default != self.default).then(|| format!("Hermes {range} has the default {shown}")));
        }
        (!clauses.is_empty()).then(|| clauses.join("; "))
    }

    /// The known releases that read the key, in ranges over which one of its facts stays the same.
    fn ranges_by<Fact: PartialEq>(self, fact_of: impl Fn(&Key) -> Fact) -> Vec<(Range, Fact)> {
        let mut ranges: Vec<(Range, Fact)> = Vec::new();
        for (index, known) in Release::default().candidates().iter().enumerate() {
            let key = self.base.at(known.version);
            let is_read = key.is_read() && self.since.is_none_or(|since| since <= known.version);
            let fact = is_read.then(|| fact_of(key));
            if let Some((range, running)) = ranges.last_mut().filter(|(range, _)| range.until.is_none()) {
                if fact.as_ref() == Some(running) {
                    continue;
                }
                range.until = Some(known.version);
            }
            let since = (index > 0).then_some(known.version);
            ranges.extend(fact.map(|fact| (Range { since, until: None }, fact)));
        }
        ranges
    }
}
