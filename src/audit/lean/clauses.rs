//! Taking clauses out of a text, and telling whether they say anything new.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::audit::words;

/// Words that only hold a sentence about a parameter together.
const GLUE: &str = "be are which you your want wish would like specifies specify indicates represents sets controls \
determines provide provided desired should will as with from whose used 表示 用于 用来 代表 需要 想要 要 是 为 所 进行";

/// What some texts have said.
pub struct Known(FxHashSet<String>);

impl Known {
    pub fn of(texts: &[&str]) -> Known {
        Known(texts.iter().flat_map(|text| words::terms(text)).collect())
    }

    /// Whether a text has no word of its own. A condition or a direction counts as new, since the order of words matters.
    pub fn covers(&self, text: &str) -> bool {
        let glue = Known::of(&[GLUE]);
        let is_known = |term: &String| self.0.contains(term) || glue.0.contains(term);
        let has_direction = pattern!(r"(?i)\bfrom \S+ (in)?to \S|从.+到").is_match(text);
        !is_condition(text)
            && !has_direction
            && !text.contains(['<', '>', '=', '/', '*', '%'])
            && words::terms(text).iter().all(is_known)
    }
}

/// Whether a text restricts a call, or warns of one.
pub fn is_condition(text: &str) -> bool {
    pattern!(
        r"(?i)(?-u:\b)(if|when|unless|only|must|never|not|no|cannot|without|except|before|after|instead|always|requires?)(?-u:\b)|n't|如果|若|必须|只|仅|不|禁止|勿|否则|除非|之前|之后|先"
    )
    .is_match(text)
        || is_warning(text)
}

fn is_warning(text: &str) -> bool {
    pattern!(
        r"(?i)(?-u:\b)(warn|caution|careful|beware|danger|destructive|irreversibl|permanent|important)|警告|注意|小心|谨慎|危险|永久|无法"
    )
    .is_match(text)
}

/// The parts between stops, commas and brackets, without the white space around them. Quotes are kept whole.
pub fn clauses(text: &str) -> Vec<Range<usize>> {
    let joint = pattern!(
        r#"(?<whole>"[^"\n]*"|`[^`\n]*`|“[^”\n]*”|\B'[^'\n]*'\B|e\.g\.,?|i\.e\.,?|[A-Za-z_]\([^()\n]*\))|[.,;!?](\s|$)|[()（）。，；\n]"#
    );
    let joints = joint.captures_iter(text).filter(|it| it.name("whole").is_none()).map(|it| it.get_match().range());
    let mut start = 0;
    let parts = joints.chain(std::iter::once(text.len()..text.len())).map(|joint| {
        let part = text[std::mem::replace(&mut start, joint.end)..joint.start].trim_start();
        joint.start - part.len()..joint.start - part.len() + part.trim_end().len()
    });
    parts.filter(|part| !part.is_empty()).collect()
}

/// The whole clauses that a range touches.
pub fn around(text: &str, range: Range<usize>) -> Range<usize> {
    let touched = clauses(text).into_iter().filter(|clause| clause.start < range.end && range.start < clause.end);
    touched.fold(range.clone(), |all, clause| all.start.min(clause.start)..all.end.max(clause.end))
}

/// Whether the rest of its sentence sets a condition for a clause, or goes on to explain it.
pub fn depends(text: &str, clause: &Range<usize>) -> bool {
    let stop = pattern!(r"[.!?]\s|[。；;\n]");
    let before = stop.split(&text[..clause.start]).last().unwrap_or_default();
    let after = stop.split(&text[clause.end..]).next().unwrap_or_default();
    pattern!(r"(?i)^\s*(if|when|for|unless)\b|如果|若|时[，,]").is_match(before)
        || pattern!(r"(?i)^\s*[(（]|^[\s,，]*((but|unless|except|if|when|only|for|otherwise|or|which|meaning|so|i\.e)(?-u:\b)|但|除非|仅|即|此时)").is_match(after)
}

/// The text without a clause, and without the punctuation that it leaves over.
pub fn without(text: &str, clause: Range<usize>) -> String {
    const PAUSES: [char; 4] = [',', ';', '，', '；'];
    const STOPS: [char; 2] = ['.', '。'];
    let (before, after) = (text[..clause.start].trim_end_matches(' '), text[clause.end..].trim_start_matches(' '));
    let joined = match (before.strip_suffix(['(', '（']), after.strip_prefix([')', '）'])) {
        (Some(before), Some(after)) => {
            let is_sentence = before.trim_end().is_empty() || before.trim_end().ends_with(STOPS);
            [before.trim_end(), if is_sentence { after.trim_start_matches(STOPS) } else { after }].concat()
        }
        (Some(_), None) => [before, after.trim_start_matches(PAUSES).trim_start()].concat(),
        _ if before.ends_with(PAUSES) => [before.trim_end_matches(PAUSES), after].concat(),
        _ if after.starts_with(['(', '（']) => [&text[..clause.start], after].concat(),
        _ => [&text[..clause.start], after.trim_start_matches(PAUSES).trim_start_matches(STOPS).trim_start()].concat(),
    };
    joined.trim().to_owned()
}

/// One text after another, as two sentences.
pub fn joined(first: &str, second: &str) -> String {
    if !first.is_empty() && second.starts_with(|char: char| char.is_ascii_lowercase()) {
        return [first.trim_end_matches(['.', '。']), "; ", second].concat();
    }
    let is_chinese = first.contains(words::is_han);
    let joint = match first.chars().next_back() {
        _ if second.is_empty() => "",
        None | Some('。' | '；') => "",
        Some('.' | '!' | '?') => " ",
        _ if is_chinese => "。",
        _ => ". ",
    };
    [first, joint, second].concat()
}
