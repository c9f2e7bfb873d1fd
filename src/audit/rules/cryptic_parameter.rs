use crate::audit::context::{Context, Subject};
use crate::audit::parameter::Parameter;
use crate::audit::{tokens, words};
use crate::lint::Rule;

pub static RULE: Rule = Rule {
    name: "cryptic-parameter",
    summary: "A parameter's name does not say what it holds.",
    explanation:
        "A whole word is usually one token, as a letter is, and it spares the description that a name such as \
`d`, `usr_nm` or `arg1` needs. `audit` warns of a name of one or two letters, of a word without vowels, and of a \
numbered placeholder. Customary names (`id`, `x`, `cwd`) and acronyms that the description spells in capitals are left \
alone.

The first sentence of the description, which stands in for the name, counts as wasted, or else the name. There is no \
fix, since the tool's code has to change too.",
    bad: "name: get_weather\nparameters:\n  c: {type: string, description: The city}\n",
    good: "name: get_weather\nparameters:\n  city: {type: string}\n",
};

/// Short names and abbreviations that a programmer reads without help.
const CUSTOMARY: &str = "x y z w h k n dx dy id ip to cc at by on in of is as if or no up ok op db os ui pr tz ms ts js \
md ns fn px bcc cwd pwd cmd msg src dst lng ctx sql html xml css csv pdf png jpg svg txt http https ssh ssl tls dns tcp \
ftp smtp cdp rpc grpc jwt ttl tts llm mcp sdk sms rgb fps bpm crm gps cfg npm jql cql kql rss vpc pct std str ctrl mrkdwn \
rsvp kb mb gb km cm mm kg hz vm gh tx pk qr bg fg cn zh ln lt gt nth sms ws tld cdn crc hd";

pub fn check(cx: &mut Context, subject: Subject, parameter: &Parameter) {
    if !parameter.name.is_ascii() || !is_cryptic(subject, parameter) {
        return;
    }
    let explanation = parameter.description.and_then(|description| description.sentences().next());
    let finding = subject.finding(&RULE, parameter.name_span, "has a name that does not say what it holds");
    let wasted = tokens::count(explanation.map_or(parameter.name, |sentence| sentence.text));
    cx.report(finding.help("name it in whole words, which may make its description needless"), wasted);
}

fn is_cryptic(subject: Subject, parameter: &Parameter) -> bool {
    let name = parameter.name;
    if pattern!(r"(?i)^(p|v|arg|param|var|val)_?\d+$|^(tmp|foo|bar)$").is_match(name) {
        return true;
    }
    // Operands, colour channels and command-line flags have no better names.
    if matches!(name, "a" | "b" | "r" | "g") && parameter.is_number() || name.starts_with('-') {
        return false;
    }
    let words = words::split(name);
    let is_obscure = |word: &String| {
        let letters = word.trim_end_matches(|char: char| char.is_ascii_digit());
        let lacks_vowel = !letters.contains(['a', 'e', 'i', 'o', 'u', 'y']) && !letters.contains(char::is_numeric);
        let is_short = words.len() == 1 && matches!(letters.len(), 1 | 2);
        (is_short || lacks_vowel && letters.len() > 1)
            && !CUSTOMARY
                .split(' ')
                .any(|known| known == letters || letters.strip_suffix('s') == Some(known) && known.len() > 1)
            && !is_acronym(subject, parameter, letters)
    };
    words.iter().any(is_obscure)
}

fn is_acronym(subject: Subject, parameter: &Parameter, letters: &str) -> bool {
    let in_capitals = parameter.description.is_some_and(|prose| prose.text.contains(&letters.to_uppercase()));
    letters.len() > 1 && (in_capitals || words::split(subject.tool.name).iter().any(|word| word == letters))
}
