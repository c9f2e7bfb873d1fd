//! The words of names and descriptions, in English and Chinese.

/// Words that tell nothing about a tool or a parameter.
const FILLERS: &str = "a an the of to for in on by and is it its this that use given against specific specified \
parameter param argument value field tool string please";
const CHINESE_FILLERS: &str = "指定 给定 某个 某只 一个 参数 字段 工具 这个 以及 的 该 某 和 及 与";

/// Verbs that mean the same in a declaration. The first of each row stands for the others.
const SYNONYMS: [&[&str]; 6] = [
    &["run", "execute", "运行", "执行"],
    &["get", "fetch", "retrieve", "lookup", "obtain", "return", "获取", "查询", "取得", "获得", "查看", "返回"],
    &["search", "find", "搜索", "查找", "检索"],
    &["create", "make", "创建", "新建"],
    &["delete", "remove", "删除", "移除"],
    &["update", "modify", "edit", "更新", "修改"],
];

pub fn is_han(char: char) -> bool {
    matches!(char, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}')
}

/// The words in lower case, split at punctuation and at the humps of camel case. A run of Chinese is one word.
pub fn split(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for char in text.chars() {
        if char.is_alphanumeric() {
            let is_hump = previous.is_lowercase() && char.is_uppercase();
            match words.last_mut() {
                Some(word) if previous.is_alphanumeric() && !is_hump && is_han(previous) == is_han(char) => {
                    word.extend(char.to_lowercase())
                }
                _ => words.push(char.to_lowercase().collect()),
            }
        }
        previous = char;
    }
    words
}

/// The words that carry meaning, in the singular.
pub fn meaningful(text: &str) -> Vec<String> {
    let mut words = split(text);
    words.retain(|word| !FILLERS.split(' ').any(|filler| filler == word));
    for word in &mut words {
        if word.starts_with(is_han) {
            *word = CHINESE_FILLERS.split(' ').fold(std::mem::take(word), |word, filler| word.replace(filler, ""));
        } else if word.len() > 3 && word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us") {
            word.pop();
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// What two texts are compared by: meaningful words with one verb for its synonyms, and single Chinese characters.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for word in meaningful(text) {
        if !word.starts_with(is_han) {
            let synonyms = SYNONYMS.iter().find(|row| row.contains(&word.as_str()));
            let stem = word.strip_suffix("ing").or(word.strip_suffix("ed")).filter(|stem| stem.len() > 3);
            terms.push(synonyms.map(|row| row[0]).or(stem).unwrap_or(&word).to_owned());
            continue;
        }
        let mut rest = word.as_str();
        while let Some(first) = rest.chars().next() {
            let verb = |row: &&[&'static str]| Some((row[0], row.iter().find(|verb| rest.starts_with(**verb))?.len()));
            let (term, length) =
                SYNONYMS.iter().find_map(verb).unwrap_or((&rest[..first.len_utf8()], first.len_utf8()));
            terms.push(term.to_owned());
            rest = &rest[length..];
        }
    }
    terms
}
