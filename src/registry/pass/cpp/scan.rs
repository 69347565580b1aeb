//! Finds the classes and registrations in one C++ file that may describe passes.

use std::path::Path;
use std::sync::Arc;

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::fragments;
use super::syntax::{self, Tokens, TypeName};
use crate::base::Location;
use crate::registry::Docs;
use crate::registry::cpp_lexer::{self, is_name};
use crate::registry::pass::{PassOption, Shape};

/// A file with none of these defines no pass, pipeline or option.
const LANDMARKS: [&str; 5] =
    ["getArgument()", "Option<", "PassPipeline", "PassWrapper", "initializeOptions"];
/// How far a list of bases or of template arguments may run, so that an unclosed one costs little.
const LONGEST_HEAD: usize = 256;

#[derive(Debug, Default, PartialEq)]
pub struct CppFile {
    pub(super) classes: Vec<Class>,
    pub(super) pipelines: Vec<Registration>,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Class {
    /// Empty for the methods of a class that are defined outside it. That class is then the base.
    pub name: String,
    pub bases: Vec<String>,
    pub argument: Argument,
    pub docs: Docs,
    pub options: Vec<PassOption>,
    pub has_hidden_options: bool,
}

/// What `getArgument` returns.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Argument {
    #[default]
    Inherited,
    Known(String),
    Computed,
}

#[derive(Debug, PartialEq)]
pub(super) struct Registration {
    pub name: String,
    pub docs: Docs,
    /// The struct that holds its options. `None` if it parses them itself.
    pub options: Option<String>,
}

impl CppFile {
    /// A quick test, which spares most files from being lexed.
    pub fn may_define_passes(text: &str) -> bool {
        LANDMARKS
            .iter()
            .any(|landmark| memmem::find(text.as_bytes(), landmark.as_bytes()).is_some())
    }

    pub fn scan(path: &Arc<Path>, text: &str) -> Self {
        let tokens = &cpp_lexer::tokens(text);
        let scanner =
            Scanner { path, text, tokens, ends: ends(tokens), constants: constants(tokens) };
        let mut file = Self::default();
        for (at, &token) in tokens.iter().enumerate() {
            match token {
                "class" | "struct" => file.classes.extend(scanner.class(at)),
                "getArgument" | "getDescription" => scanner.outer_method(at, &mut file.classes),
                "PassPipelineRegistration" | "registerPassPipeline" => {
                    file.pipelines.extend(scanner.registration(at));
                }
                _ => {}
            }
        }
        file
    }
}

struct Scanner<'a> {
    path: &'a Arc<Path>,
    text: &'a str,
    tokens: Tokens<'a>,
    /// The index of the token that closes each bracket.
    ends: FxHashMap<usize, usize>,
    /// The macros and variables that hold a string. `None` for a name with several values.
    constants: FxHashMap<&'a str, Option<String>>,
}

impl<'a> Scanner<'a> {
    fn class(&self, keyword: usize) -> Option<Class> {
        let head = self.head(keyword + 1);
        let length = head.iter().position(|&token| matches!(token, "{" | ";"))?;
        let colon = head[..length].iter().position(|&token| token == ":")?;
        let named = head[..colon].strip_suffix(&["final"]).unwrap_or(&head[..colon]);
        let is_path = named.iter().all(|&token| is_name(token) || token == "::");
        let name =
            named.last().filter(|_| is_path && self.tokens[..keyword].last() != Some(&"enum"))?;
        let bases = syntax::split(&head[colon + 1..length], true);
        let mut class = Class {
            name: (*name).to_owned(),
            bases: bases.into_iter().map(syntax::spelling).collect(),
            ..Class::default()
        };
        let body = keyword + 1 + length;
        self.members(body + 1, *self.ends.get(&body)?, &mut class);
        Some(class)
    }

    fn members(&self, mut at: usize, end: usize, class: &mut Class) {
        let mut start = at;
        while at < end {
            let token = self.tokens[at];
            let declared = &self.tokens[start..at];
            match token {
                "getArgument" | "getDescription" => self.method(at, class),
                "initializeOptions" => class.has_hidden_options = true,
                "(" | "{" if self.inside(at).is_some_and(is_given_owner) => {
                    let option = self.inside(at).and_then(|it| self.option(declared, it));
                    class.has_hidden_options |= option.is_none();
                    class.options.extend(option);
                }
                _ if declared.is_empty() => class.has_hidden_options |= may_hide_members(token),
                _ => {}
            }
            let is_label = token == ":" && matches!(declared, ["public" | "protected" | "private"]);
            let is_macro = token == "(" && matches!(declared, [name] if is_macro_name(name));
            at = self.ends.get(&at).unwrap_or(&at) + 1;
            if matches!(token, ";" | "{") || token.starts_with('#') || is_label || is_macro {
                start = at;
            }
        }
    }

    /// Reads `Option<T> member` and its initialiser `*this, "name", ...`.
    fn option(&self, declared: Tokens, initializer: Tokens) -> Option<PassOption> {
        let declared = declared.strip_suffix(&["="]).unwrap_or(declared);
        let member_type = declared.split_last().and_then(|(_, it)| TypeName::parse(it));
        let written = *syntax::split(initializer, false).get(1)?;
        let (shape, value_type): (_, Tokens) = match &member_type {
            Some(TypeName { name, arguments, .. }) => match (*name, &arguments[..]) {
                // A second argument is a parser, which may accept anything.
                ("Option", &[value_type]) => (Shape::Scalar, value_type),
                ("ListOption", &[value_type]) => (Shape::List, value_type),
                _ => (Shape::Unknown, &[]),
            },
            None => (Shape::Unknown, &[]),
        };
        let argument = |function| syntax::passed_to(function, initializer).unwrap_or_default();
        let flags = if value_type.is_empty() { &[] } else { initializer };
        let (value, default) = fragments::option_of(value_type, flags, argument("init"));
        let docs = self.docs(written, argument("desc"));
        Some(PassOption {
            name: self.string(written)?,
            value,
            shape,
            default,
            docs,
            ..<_>::default()
        })
    }

    /// Reads the `getArgument` or `getDescription` whose name is at `at`.
    fn method(&self, at: usize, class: &mut Class) {
        let Some(specifiers) = self.head(at + 1).strip_prefix(&["(", ")", "const"]) else { return };
        let opener = at + 4 + specifiers.iter().take_while(|token| is_name(token)).count();
        let body =
            self.inside(opener).and_then(|it| it.strip_prefix(&["return"])?.strip_suffix(&[";"]));
        let returned = body.unwrap_or_default();
        if self.tokens[at] == "getDescription" {
            class.docs.summary = self.string(returned).unwrap_or_default();
        } else {
            class.argument = self.string(returned).map_or(Argument::Computed, Argument::Known);
            class.docs.location = self.location(returned);
        }
    }

    /// Reads `Class::getArgument() const { ... }`.
    fn outer_method(&self, at: usize, classes: &mut Vec<Class>) {
        let [.., owner, "::"] = self.tokens[..at] else { return };
        if !classes.last().is_some_and(|last| last.name.is_empty() && last.bases == [owner]) {
            classes.push(Class { bases: vec![owner.to_owned()], ..Class::default() });
        }
        classes.last_mut().into_iter().for_each(|class| self.method(at, class));
    }

    fn registration(&self, at: usize) -> Option<Registration> {
        let head = self.head(at + 1);
        let template = syntax::bracketed(head).filter(|_| head[0] == "<");
        let after_type = at + 1 + template.map_or(0, |arguments| arguments.len() + 2);
        let opener = after_type + usize::from(is_name(self.tokens.get(after_type)?));
        let arguments = syntax::split(self.head(opener + 1), false);
        let [name, description, ..] = arguments[..] else { return None };
        self.ends.get(&opener)?;
        let options = (self.tokens[at] == "PassPipelineRegistration").then(|| match template {
            None | Some([]) => "EmptyPipelineOptions".to_owned(),
            Some(options) => syntax::spelling(options),
        });
        Some(Registration { name: self.string(name)?, docs: self.docs(name, description), options })
    }

    fn head(&self, start: usize) -> Tokens<'a> {
        let rest = self.tokens.get(start..).unwrap_or_default();
        &rest[..rest.len().min(LONGEST_HEAD)]
    }

    fn inside(&self, opener: usize) -> Option<Tokens<'a>> {
        Some(&self.tokens[opener + 1..*self.ends.get(&opener)?])
    }

    /// The value of a literal, of a constant, or of either in a wrapper such as `StringRef(...)`.
    fn string(&self, expression: Tokens) -> Option<String> {
        let inner = ["StringRef", "StringLiteral"].iter().find_map(|wrapper| {
            syntax::passed_to(wrapper, expression)
                .filter(|it| expression.ends_with(&[")"]) && it.len() == 1)
        });
        match inner.unwrap_or(expression) {
            [name] if is_name(name) => self.constants.get(name)?.clone(),
            literals => syntax::string(literals),
        }
    }

    fn docs(&self, name: Tokens, description: Tokens) -> Docs {
        let summary = self.string(description).unwrap_or_default();
        Docs { summary, description: String::new(), location: self.location(name) }
    }

    fn location(&self, tokens: Tokens) -> Option<Location> {
        let range = |token: &&str| cpp_lexer::range_of(token, self.text);
        let span = (range(tokens.first()?).start..range(tokens.last()?).end).into();
        Some(Location { path: self.path.clone(), span })
    }
}

/// An option registers itself with the object that it is a member of.
fn is_given_owner(initializer: Tokens) -> bool {
    initializer.starts_with(&["*", "this"])
}

/// Whether a member that starts with `token` is an include or a macro that is not LLVM's.
fn may_hide_members(token: &str) -> bool {
    let is_include =
        token.strip_prefix('#').is_some_and(|it| it.trim_start().starts_with("include"));
    let is_upstream = token.starts_with("MLIR_") || token.starts_with("LLVM_");
    is_include || (is_macro_name(token) && !is_upstream)
}

fn is_macro_name(token: &str) -> bool {
    token.len() > 2 && is_name(token) && !token.contains(|c: char| c.is_ascii_lowercase())
}

/// Pairs brackets. Braces win over parentheses, which a macro is likelier to leave open.
fn ends(tokens: Tokens) -> FxHashMap<usize, usize> {
    let (mut ends, mut open) = (FxHashMap::default(), Vec::new());
    for (at, &token) in tokens.iter().enumerate() {
        let opener = match token {
            "(" | "{" => {
                open.push(at);
                None
            }
            ")" => open.pop_if(|&mut opener| tokens[opener] == "("),
            "}" => std::iter::from_fn(|| open.pop()).find(|&opener| tokens[opener] == "{"),
            _ => None,
        };
        ends.extend(opener.map(|opener| (opener, at)));
    }
    ends
}

fn constants<'a>(tokens: Tokens<'a>) -> FxHashMap<&'a str, Option<String>> {
    let mut constants = FxHashMap::default();
    for at in 0..tokens.len() {
        let (name, value) = match tokens[at..] {
            [directive, ..] if directive.starts_with('#') => {
                let words = cpp_lexer::tokens(&directive[1..]);
                let ["define", name, ref value @ ..] = words[..] else { continue };
                (name, syntax::string(value))
            }
            [name, "=", value, ";", ..]
            | [name, "[", "]", "=", value, ";", ..]
            | [name, "(" | "{", value, ")" | "}", ";", ..] => (name, syntax::string(&[value])),
            _ => continue,
        };
        let known = constants.entry(name).or_insert_with(|| value.clone());
        known.take_if(|known| Some(&*known) != value.as_ref());
    }
    constants
}
