//! What a file seems to declare, read from its words alone. It is enough to tell which files are
//! worth evaluating, at a hundredth of the cost.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::syntax::tokens;

/// An identifier, by its hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word(u64);

impl Word {
    pub fn new(text: &str) -> Self {
        Self(FxBuildHasher.hash_one(text))
    }
}

#[derive(Debug, Default)]
pub struct Survey {
    pub templates: Vec<Template>,
    pub defs: Vec<SurveyedDef>,
    /// The words outside its templates.
    pub words: FxHashSet<Word>,
}

/// A class, multiclass or variable: it makes no record until something uses it.
#[derive(Debug)]
pub struct Template {
    pub name: Word,
    pub parent: Option<Word>,
    pub words: Vec<Word>,
}

#[derive(Debug)]
pub struct SurveyedDef {
    pub name: Box<str>,
    pub parent: Option<Word>,
    /// The value that it gives the field `name`, if that is one string.
    pub name_field: Option<Box<str>>,
}

impl Survey {
    pub fn of(text: &str) -> Self {
        let (tokens, mut survey) = (tokens(text).collect::<Vec<_>>(), Self::default());
        let (mut template_end, mut def_end) = (0, 0);
        for (at, &token) in tokens.iter().enumerate() {
            let Some(name) = tokens.get(at + 1) else { break };
            match token {
                "class" | "multiclass" | "defvar" if at >= template_end => {
                    let statement = statement(&tokens[at..]);
                    template_end = at + statement.len();
                    let (name, parent) = (Word::new(name), parent(statement));
                    let words = statement.iter().filter_map(|token| word(token)).collect();
                    survey.templates.push(Template { name, parent, words });
                }
                "def" if at >= def_end => {
                    let statement = statement(&tokens[at..]);
                    def_end = at + statement.len();
                    survey.defs.push(SurveyedDef {
                        name: (*name).into(),
                        parent: parent(statement),
                        name_field: name_field(statement).map(Box::from),
                    });
                }
                _ => survey.words.extend(word(token).filter(|_| at >= template_end)),
            }
        }
        survey
    }
}

fn word(token: &str) -> Option<Word> {
    token.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_').then(|| Word::new(token))
}

/// Each token with the number of brackets that are open after it.
fn with_depth<'a>(tokens: &'a [&'a str]) -> impl Iterator<Item = (&'a str, i32)> {
    tokens.iter().scan(0, |depth, &token| {
        *depth += match token {
            "<" | "(" | "[" | "{" => 1,
            ">" | ")" | "]" | "}" => -1,
            _ => 0,
        };
        Some((token, *depth))
    })
}

/// The tokens of the statement that `tokens` starts with.
fn statement<'a>(tokens: &'a [&'a str]) -> &'a [&'a str] {
    let last =
        with_depth(tokens).position(|(token, depth)| depth <= 0 && matches!(token, ";" | "}"));
    &tokens[..last.map_or(tokens.len(), |last| last + 1)]
}

fn parent(statement: &[&str]) -> Option<Word> {
    word(statement.get(with_depth(statement).position(|token| token == (":", 0))? + 1)?)
}

fn name_field<'a>(statement: &[&'a str]) -> Option<&'a str> {
    statement.windows(4).find_map(|tokens| match tokens {
        ["name", "=", value, ";"] => value.strip_prefix('"')?.strip_suffix('"'),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_templates_from_what_uses_them() {
        let survey = Survey::of(
            r#"// def Commented : Dialect;
            class Base<bits<2> b = {0, 1}> : Op<Shape_Dialect> { code c = [{ def Inside; }]; }
            def Shape_Dialect : Dialect { let name = "shape"; }
            def Computed : Dialect { let name = "a" # "b"; }
            let x = 1 in { def Circle : Base; }"#,
        );
        let defs: Vec<_> =
            survey.defs.iter().map(|def| (&*def.name, def.name_field.as_deref())).collect();
        assert_eq!(defs, [("Shape_Dialect", Some("shape")), ("Computed", None), ("Circle", None)]);
        let [base] = &survey.templates[..] else { panic!("one template") };
        assert_eq!(base.parent, Some(Word::new("Op")));
        assert!(base.words.contains(&Word::new("Shape_Dialect")));
        assert!(survey.words.contains(&base.name) && !survey.words.contains(&Word::new("Op")));
    }
}
