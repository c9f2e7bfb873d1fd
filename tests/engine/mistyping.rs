//! Random Hermes configs, and the mistakes that people make in them.

use fastrand::Rng;

/// Sections of a config. `<a|b>` is one of the two. Each line that decides what the agent can do or reach ends in `!`.
const SECTIONS: [&str; 16] = [
    "model:\n  default: <small|vendor/large>\n  provider: <custom|zai|openrouter>!\n  base_url: https://<llm|lab>.example.com/v1!\n  context_length: 128000",
    "agent:\n  max_turns: <40|60>  # enough\n  disabled_toolsets:\n    - <tts|browser>\n    - <clarify|terminal>\n  api_max_retries: 2",
    "display:\n  # How it looks.\n  compact: <true|false>\n  skin: mono\n  show_reasoning: false",
    "approvals:\n  mode: <manual|smart|'off'>!\n  timeout: 45\n  deny:\n    - sudo*\n    - shutdown*",
    "command_allowlist:\n  - <ls|git>!\n  - make!",
    "platform_toolsets:\n  cli:\n    - <web|file>!\n    - todo!\n  telegram:\n    - <web|terminal>!\n  webhook:\n    - <web|terminal>!\n    - file!",
    "platforms:\n  api_server:\n    enabled: <true|false>!\n    extra:\n      port: <8642|9000>!\n  webhook:\n    enabled: <true|false>!\n  telegram:\n    reply_to_mode: first",
    "discord:\n  require_mention: <true|false>!\n  auto_thread: false\n  allowed_channels:\n    - '1001'!\n    - '1002'!",
    "custom_providers:\n  - name: big!\n    base_url: https://big.example.com/v1!\n    key_env: LAB_KEY!\n  - name: tiny!\n    base_url: https://<big|tiny>.example.com/v1!\n    key_env: LAB_KEY!",
    "fallback_providers:\n  - provider: openrouter!\n    model: vendor/spare!",
    "auxiliary:\n  vision:\n    provider: <auto|openrouter>!\n    timeout: 90\n  compression:\n    provider: <auto|openrouter>!\n    timeout: <90|150>",
    "mcp_servers:\n  notes:\n    command: notes-mcp!\n    args:\n      - serve!\n      - stdio!\n    enabled: <true|false>!\n  wiki:\n    url: https://mcp.example.com/mcp!",
    "terminal:\n  backend: <local|docker>!\n  timeout: 120  # seconds",
    "security:\n  redact_secrets: <true|false>!\n  allow_private_urls: <true|false>!",
    "compression:\n  enabled: true\n  threshold: 0.6\n  protect_last_n: 12",
    "timezone: Europe/Lisbon",
];

#[derive(Clone)]
pub struct Line {
    pub text: String,
    pub is_powerful: bool,
}

pub fn config(rng: &mut Rng) -> Vec<Line> {
    let mut sections = SECTIONS;
    rng.shuffle(&mut sections);
    sections[..rng.usize(3..9)].iter().flat_map(|template| section(rng, template)).collect()
}

fn section(rng: &mut Rng, template: &str) -> Vec<Line> {
    let mut text = String::new();
    for (index, part) in template.split(['<', '>']).enumerate() {
        text += if index % 2 == 0 { part } else { rng.choice(Vec::from_iter(part.split('|'))).unwrap() };
    }
    let line = |text: &str| Line { text: text.trim_end_matches('!').to_owned(), is_powerful: text.ends_with('!') };
    text.lines().map(line).collect()
}

pub fn joined(lines: &[Line]) -> String {
    lines.iter().map(|line| format!("{}\n", line.text)).collect()
}

/// One slip of the hand, which leaves the number of lines and every word as they were.
pub fn slip(rng: &mut Rng, lines: &mut [Line]) {
    let text = &mut lines[rng.usize(..lines.len())].text;
    let content = text.trim_start_matches(' ').to_owned();
    let margin = " ".repeat(text.len() - content.len());
    *text = match rng.usize(..14) {
        _ if content.starts_with('#') => return,
        0 => format!(" {text}"),
        1 | 2 => format!("  {text}"),
        3 => text.replacen(' ', "", usize::from(!margin.is_empty())),
        4 | 5 => text.strip_prefix("  ").unwrap_or(text).to_owned(),
        6 => text.trim_end_matches(':').to_owned(),
        7 => text.replacen("- ", "  ", 1),
        8 => text.replacen("- ", "-", 1),
        9 => text.replacen(": ", ":", 1),
        10 => text.replacen(": ", "：", 1),
        11 => text.replacen(": ", &format!(":\n{margin}"), 1),
        12 => format!("{}{content}", "\u{a0}".repeat(margin.len())),
        _ => format!("{text}\t"),
    };
}

/// A value or a name written in a form that does not work.
pub fn misspell(rng: &mut Rng, lines: &mut Vec<Line>) {
    let at = rng.usize(..lines.len());
    let items: Vec<String> = lines[at + 1..]
        .iter()
        .map_while(|line| line.text.trim_start().strip_prefix("- ").filter(|item| !item.contains(':')))
        .map(|item| format!("\"{}\"", item.trim_matches('\'')))
        .collect();
    if lines[at].text.ends_with(':') && !items.is_empty() {
        lines[at].text += &format!(" '[{}]'", items.join(","));
        lines[at].is_powerful |= lines[at + 1].is_powerful;
        lines.drain(at + 1..=at + items.len());
    } else if let Some((key, value)) = lines[at]
        .text
        .split_once(": ")
        .filter(|(key, value)| !value.contains([' ', '\'', '"', '“']) && !key.contains('-'))
    {
        lines[at].text = match rng.usize(..4) {
            0 | 1 => format!("{key}: \"{value}\""),
            2 => format!("{key}: “{value}”"),
            _ => format!("{}: {value}", key.replace('_', "-")),
        };
    }
}

/// A line, a key with an empty value, or a part of a section, written a second time further down.
pub fn repeat(rng: &mut Rng, lines: &mut Vec<Line>) {
    let at = rng.usize(..lines.len());
    let indent = |line: &Line| line.text.len() - line.text.trim_start_matches(' ').len();
    let line = lines[at].clone();
    let parent_end = (at + 1..lines.len()).find(|&index| indent(&lines[index]) < indent(&line)).unwrap_or(lines.len());
    let Some((key, value)) = line.text.split_once(':').filter(|(key, _)| !key.contains(['-', '#'])) else { return };
    let copy = match rng.usize(..3) {
        0 => vec![Line { text: format!("{key}:{}", ["", " []"][rng.usize(..2)]), ..line.clone() }],
        _ if !value.is_empty() => vec![line.clone()],
        // The section's last entry goes under a second header.
        _ => {
            let end =
                (at + 1..lines.len()).find(|&index| indent(&lines[index]) <= indent(&line)).unwrap_or(lines.len());
            let Some(last) = (at + 2..end).rfind(|&index| indent(&lines[index]) == indent(&line) + 2) else { return };
            lines.insert(last, line);
            return;
        }
    };
    lines.splice(parent_end..parent_end, copy);
}
