//! Tells the pattern of a directive from a sentence that happens to start like one.

/// English words that are no keyword of any IR.
const SENTENCE_WORDS: [&str; 30] = [
    "above",
    "also",
    "an",
    "are",
    "because",
    "below",
    "but",
    "cannot",
    "directive",
    "directives",
    "does",
    "doesn't",
    "has",
    "have",
    "here",
    "is",
    "it",
    "line",
    "lines",
    "should",
    "since",
    "that",
    "the",
    "these",
    "this",
    "was",
    "we",
    "when",
    "whether",
    "will",
];

/// Whether it has a variable or a regular expression outside Markdown's quotes.
pub(super) fn has_filecheck_syntax(text: &str) -> bool {
    text.split('`').step_by(2).any(|part| part.contains("[[") || part.contains("{{"))
}

pub(super) fn is_sentence(text: &str) -> bool {
    let is_english = |word: &str| {
        let word = word.trim_end_matches(['.', ',']);
        SENTENCE_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word))
    };
    let outside_strings = text.split('"').step_by(2);
    let has_english = outside_strings.flat_map(str::split_whitespace).any(is_english);
    let ends_as_one = text.strip_suffix('.').is_some_and(|it| it.ends_with(char::is_alphabetic));
    (has_english || ends_as_one) && !has_filecheck_syntax(text)
}

/// Whether it is surely no sentence: it starts as IR does, or has FileCheck's syntax.
pub(super) fn is_pattern(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    let is_dotted = first.trim_end_matches('.').split_once('.').is_some_and(|(dialect, _)| {
        dialect.len() > 1 && dialect.starts_with(|c: char| c.is_ascii_lowercase())
    });
    let starts_as_ir = is_dotted
        || first.starts_with(['%', '@', '^', '#', '!', '"', '{', '}'])
        || matches!(first, "func" | "module" | "return")
        || first.contains('<')
        || [" %", " @", " {", " -> "].iter().any(|sign| text.contains(sign));
    has_filecheck_syntax(text) || (starts_as_ir && !is_sentence(text))
}
