//! Random documents in every style that people write, and random values to put in them.

use fastrand::Rng;
use serde_json::{Value, json};

const SCALARS: [&str; 14] = [
    "word",
    "two words",
    "12",
    "-1.5",
    "true",
    "off",
    "~",
    "'it''s'",
    "\"a\\nb # c\"",
    "''",
    "名前",
    "😀",
    "012",
    "!!str 5",
];
const AWKWARD: [&str; 24] = [
    "off",
    "y",
    "012",
    "1e3",
    "22:30",
    "a: b",
    "#x",
    "${X}",
    "",
    "two\nlines",
    "ends\nhere\n",
    "😀",
    " padded ",
    "- x",
    "[a]",
    "it's",
    "\"q\"",
    "a\\b",
    "a, b",
    "*x",
    "null",
    "<<",
    "tab\there",
    "plain",
];

pub fn value(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(0..if depth == 0 { 6 } else { 9 }) {
        0 => [json!(null), json!(true), json!(-3), json!(0.25), json!(1e21)][rng.usize(..5)].clone(),
        1..6 => json!(AWKWARD[rng.usize(..AWKWARD.len())]),
        6 | 7 => (0..rng.usize(..4)).map(|_| value(rng, depth - 1)).collect(),
        _ => (0..rng.usize(..3))
            .map(|_| (["k0", "k1", "on", "a b", "1"][rng.usize(..5)], value(rng, depth - 1)))
            .collect(),
    }
}

pub fn document(rng: &mut Rng) -> String {
    let mut writer = Writer { indent: [2, 2, 4, 3][rng.usize(..4)], rng, text: String::new(), anchors: Vec::new() };
    writer.text += ["", "", "# Title\n", "---\n"][writer.rng.usize(..4)];
    writer.mapping(0, 3, false);
    let text = if writer.chance(4) { writer.text.trim_end().to_owned() } else { writer.text };
    let text = if rng.usize(..4) == 0 { text.replace('\n', "\r\n") } else { text };
    if rng.usize(..5) == 0 { format!("\u{feff}{text}") } else { text }
}

struct Writer<'r> {
    rng: &'r mut Rng,
    text: String,
    indent: usize,
    /// Whether each finished anchor is on a mapping.
    anchors: Vec<bool>,
}

impl Writer<'_> {
    fn chance(&mut self, one_in: usize) -> bool {
        self.rng.usize(..one_in) == 0
    }

    fn end_line(&mut self) {
        self.text += ["\n", "\n", "\n", "  # 注释\n", " \n"][self.rng.usize(..5)];
    }

    /// Begins a member, unless it continues the line of a dash.
    fn begin(&mut self, column: usize, continues: bool) {
        if !continues {
            let comment = format!("{}# note\n", " ".repeat(column));
            self.text += ["", "", "", "", "\n", &comment, "# far left\n"][self.rng.usize(..7)];
            self.text += &" ".repeat(column);
        }
    }

    fn mapping(&mut self, column: usize, depth: usize, after_dash: bool) {
        for index in 0..self.rng.usize(1..5) {
            self.begin(column, after_dash && index == 0);
            if let Some(anchor) =
                self.anchors.iter().rposition(|&is_map| is_map).filter(|_| index == 1 && self.chance(3))
            {
                self.text += &format!("<<: *a{anchor}\n");
                continue;
            }
            self.text += &[format!("k{index}:"), format!("\"k{index}\":"), format!("键{index}:")][self.rng.usize(..3)];
            self.value(column, depth, false);
        }
    }

    fn list(&mut self, column: usize, depth: usize, after_dash: bool) {
        for index in 0..self.rng.usize(1..4) {
            self.begin(column, after_dash && index == 0);
            self.text += "-";
            self.value(column, depth, true);
        }
    }

    fn value(&mut self, column: usize, depth: usize, after_dash: bool) {
        let (kind, inner) = (self.rng.usize(..if depth == 0 { 7 } else { 13 }), column + self.indent);
        if !self.anchors.is_empty() && self.chance(12) {
            self.text += &format!(" *a{}", self.rng.usize(..self.anchors.len()));
            return self.end_line();
        }
        // An anchor is numbered when its value is finished, so that no alias refers to what holds it.
        let anchor_at = self.chance(12).then_some(self.text.len());
        match kind {
            0..3 => self.text += &format!(" {}", SCALARS[self.rng.usize(..SCALARS.len())]),
            3 => self.text += ["", " []", " {}", &format!(" folded\n{}text", " ".repeat(inner))][self.rng.usize(..4)],
            4 => {
                let margin = " ".repeat(inner);
                self.text += &format!(
                    " {}\n{margin}one\n\n{margin}  # two\n",
                    ["|", "|-", ">", "|+", "| # head"][self.rng.usize(..5)]
                );
            }
            5 | 6 => {
                self.text += " ";
                self.flow(inner, 1);
            }
            _ => {
                let compact = after_dash && anchor_at.is_none() && !self.chance(4);
                if compact {
                    self.text += " "
                } else {
                    self.end_line()
                }
                let inner = if compact { column + 2 } else { inner };
                match kind {
                    7..10 => self.mapping(inner, depth - 1, compact),
                    10 if !after_dash => self.list(column, depth - 1, false),
                    _ => self.list(inner, depth - 1, compact),
                }
            }
        }
        if kind < 7 && kind != 4 {
            self.end_line();
        }
        if self.chance(15) && !self.text.ends_with("# two\n") {
            self.text += &format!("{}# deeper\n", " ".repeat(inner));
        }
        if let Some(at) = anchor_at {
            self.text.insert_str(at, &format!(" &a{}", self.anchors.len()));
            self.anchors.push((7..10).contains(&kind));
        }
    }

    fn flow(&mut self, column: usize, depth: usize) {
        let (is_map, count, tall) = (self.chance(3), self.rng.usize(1..4), self.chance(3));
        let new_line = format!("\n{}", " ".repeat(column));
        self.text += if is_map { "{" } else { "[" };
        for index in 0..count {
            self.text +=
                if tall && (index > 0 || self.rng.bool()) { &new_line } else { ["", " "][self.rng.usize(..2)] };
            self.text += &if is_map { format!("k{index}: ") } else { String::new() };
            if depth > 0 && self.chance(5) {
                self.flow(column, depth - 1)
            } else {
                self.text += SCALARS[self.rng.usize(..SCALARS.len())]
            }
            self.text += if index + 1 < count || self.rng.usize(..4) == 0 { "," } else { "" };
            if tall && self.chance(3) {
                self.text += &format!(" # why{new_line}");
            }
        }
        self.text += if tall && self.rng.bool() { &new_line } else { "" };
        self.text += if is_map { "}" } else { "]" };
    }
}
