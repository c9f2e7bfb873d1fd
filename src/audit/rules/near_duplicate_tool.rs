use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::audit::context::{Context, Subject};
use crate::audit::tool::Tool;
use crate::audit::{Size, words};
use crate::lint::Rule;

pub static RULE: Rule = Rule {
    name: "near-duplicate-tool",
    summary: "Two tools of a file say nearly the same.",
    explanation: "Both are paid for in every request, and a model has to guess between them. `audit` warns where two \
tools have one name, or share 70% of the words of their descriptions and half of their parameters. Synonyms such as \
`get` and `fetch` count as one word. Siblings such as `start_server` and `stop_server`, whose names and descriptions \
each say something that the other's do not, are left alone.

The smaller of the two counts as wasted. There is no fix.",
    bad: "- {name: get_weather, description: Get the weather in a city., parameters: {city: {type: string}}}
- {name: fetch_weather, description: Fetch the weather for a given city., parameters: {city: {type: string}}}
",
    good: "- {name: get_weather, description: Get the weather in a city., parameters: {city: {type: string}}}
- {name: get_time, description: Get the time in a city., parameters: {city: {type: string}}}
",
};

const SHARED_WORDS: f64 = 0.7;
const SHARED_PARAMETERS: f64 = 0.5;
/// Each tool is compared with this many earlier ones, those that share its rarest words, which keeps the time linear.
const MOST_CANDIDATES: usize = 32;

/// Sets of terms, each a sorted list of numbers.
struct Profile {
    name: Vec<usize>,
    description: Vec<usize>,
    parameters: Vec<usize>,
}

pub fn check(cx: &mut Context, tools: &[Tool], sizes: &[Size]) {
    let mut vocabulary = IndexSet::<String, FxBuildHasher>::default();
    let profiles: Vec<_> = tools.iter().map(|tool| Profile::new(tool, &mut vocabulary)).collect();
    let mut users = vec![Vec::new(); vocabulary.len()];
    let mut by_name = FxHashMap::default();
    for (index, (tool, profile)) in tools.iter().zip(&profiles).enumerate() {
        let namesake = Some(*by_name.entry(tool.name).or_insert(index)).filter(|&first| first != index);
        let twin = || candidates(profile, &users).into_iter().find(|&other| profile.resembles(&profiles[other]));
        let Some(other) = namesake.or_else(twin) else {
            profile.description.iter().for_each(|&term| users[term].push(index));
            continue;
        };
        let earlier = Subject { tool: &tools[other], parameter: None };
        let (predicate, help) = match namesake {
            Some(_) => ("is declared twice".to_owned(), "remove or rename one of them"),
            None => (
                format!("is nearly the same as `{}`", earlier.key()),
                "merge them, or say in each when to call it and not the other",
            ),
        };
        let finding = Subject { tool, parameter: None }.finding(&RULE, tool.name_span, predicate).help(help);
        let wasted = sizes[index].tokens.min(sizes[other].tokens);
        cx.report(finding.related(earlier.tool.name_span, "the other tool"), wasted);
    }
}

fn candidates(profile: &Profile, users: &[Vec<usize>]) -> IndexSet<usize, FxBuildHasher> {
    let mut lists: Vec<_> = profile.description.iter().map(|&term| &users[term]).collect();
    lists.sort_by_key(|list| list.len());
    let mut candidates = IndexSet::default();
    for &other in lists.into_iter().flatten() {
        if candidates.insert(other) && candidates.len() == MOST_CANDIDATES {
            break;
        }
    }
    candidates
}

impl Profile {
    fn new(tool: &Tool, vocabulary: &mut IndexSet<String, FxBuildHasher>) -> Profile {
        let mut set = |terms: Vec<String>| {
            let mut numbers: Vec<_> = terms.into_iter().map(|term| vocabulary.insert_full(term).0).collect();
            numbers.sort_unstable();
            numbers.dedup();
            numbers
        };
        Profile {
            name: set(words::terms(tool.name)),
            description: set(words::terms(tool.description.map_or("", |prose| prose.text))),
            parameters: set(tool.top_parameters().map(|parameter| words::split(parameter.name).concat()).collect()),
        }
    }

    fn resembles(&self, other: &Profile) -> bool {
        let descriptions = Overlap::of(&self.description, &other.description);
        descriptions.reaches(SHARED_WORDS)
            && Overlap::of(&self.parameters, &other.parameters).reaches(SHARED_PARAMETERS)
            && (Overlap::of(&self.name, &other.name).is_containment()
                || descriptions.is_containment() && !self.explains_its_name(other) && !other.explains_its_name(self))
    }

    /// Whether a word of its name is in its description, and nowhere in the other tool.
    fn explains_its_name(&self, other: &Profile) -> bool {
        let has = |terms: &[usize], term| terms.binary_search(term).is_ok();
        self.name
            .iter()
            .any(|term| has(&self.description, term) && !has(&other.description, term) && !has(&other.name, term))
    }
}

struct Overlap {
    shared: usize,
    smaller: usize,
    larger: usize,
}

impl Overlap {
    fn of(left: &[usize], right: &[usize]) -> Overlap {
        let (smaller, larger) = if left.len() < right.len() { (left, right) } else { (right, left) };
        let shared = smaller.iter().filter(|term| larger.binary_search(term).is_ok()).count();
        Overlap { shared, smaller: smaller.len(), larger: larger.len() }
    }

    /// Whether the shared terms are this part of all terms.
    fn reaches(&self, part: f64) -> bool {
        self.shared as f64 >= part * (self.smaller + self.larger - self.shared) as f64
    }

    fn is_containment(&self) -> bool {
        self.shared == self.smaller
    }
}
