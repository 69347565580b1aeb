//! The keywords, enum cases, names of attributes and types that can be written at the cursor.

use rustc_hash::FxHashSet;

use super::candidates::{Candidate, MOST_NAMES};
use super::prefix::Prefix;
use super::synopsis::Part;
use super::{NameKind, Query};
use crate::ir::FloatKind;
use crate::mlir::language::OpSyntax;
use crate::mlir::lexer::Kind;
use crate::mlir::parser::Notes;
use crate::registry::format::Element;
use crate::registry::{Presence, ValueKind};

const SCALARS: [&str; 11] =
    ["i32", "f32", "index", "i1", "i8", "i16", "i64", "si32", "ui8", "ui32", "none"];
const COMPOUNDS: [&str; 5] = ["tensor", "memref", "vector", "complex", "tuple"];

impl Query<'_> {
    /// Keywords, cases, names of attributes and types; and values, if nothing is typed yet.
    pub(super) fn word_candidates(&self, prefix: &mut Prefix<'_>) -> Vec<Candidate> {
        if let Some(length) = dimensions_length(prefix) {
            prefix.word.start += length as u32;
            prefix.typed.drain(..length);
            return scalar_types().collect();
        }
        let mut notes = self.notes(prefix);
        if !notes.is_understood {
            self.guess(prefix, &mut notes);
        }
        let info = prefix.op().and_then(|op| op.info);
        let is_written = |name: &str| prefix.tokens.iter().any(|it| prefix.written(it) == name);
        let mut found = Vec::new();
        if let Some(info) = info.filter(|_| notes.wants_attribute_name) {
            let mut missing: Vec<_> =
                info.def.attributes.iter().filter(|it| !is_written(&it.name)).collect();
            missing.sort_by_key(|it| it.presence != Presence::Required);
            found.extend(missing.into_iter().map(|it| {
                Candidate::new(&it.name, NameKind::Key)
                    .detailed(info.dialect.constraint(it.constraint).label())
            }));
        }
        if let Some(op) = prefix.op().filter(|_| notes.wants_attribute_name) {
            let others = self.nearby_units(prefix).flat_map(|unit| {
                let same = unit
                    .statements
                    .iter()
                    .filter(|it| it.head == op.data.head && it.span != op.data.span);
                same.flat_map(|it| it.attrs.of(&unit.attrs))
            });
            let names = others.take(MOST_NAMES).map(|it| self.context.text(it.name));
            found.extend(
                names.filter(|it| !is_written(it)).map(|it| Candidate::new(it, NameKind::Key)),
            );
        }
        found.extend(notes.cases.iter().map(|it| Candidate::new(it, NameKind::Case)));
        let keywords = notes.keywords.iter().filter(|it| {
            it.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && (*it != "loc" || !prefix.typed.is_empty())
        });
        found.extend(keywords.map(|it| Candidate::new(it, NameKind::Keyword)));
        if notes.wants_value && prefix.typed.is_empty() {
            found.extend(self.value_candidates(prefix));
        }
        if notes.wants_type {
            found.extend(self.types(prefix));
        }
        found
    }

    /// The keywords with which the op above may go on at the start of a line.
    pub(super) fn continuations(&self, prefix: &Prefix<'_>) -> Vec<Candidate> {
        let keywords = self.notes(prefix).keywords.into_iter();
        let begun = keywords
            .filter(|it| !prefix.typed.is_empty() && it.starts_with(&prefix.typed) && it != "loc");
        begun.map(|it| Candidate::new(it, NameKind::Keyword)).collect()
    }

    /// Where the op's parser cannot get as far as the cursor, the tokens before it must do.
    fn guess(&self, prefix: &Prefix<'_>, notes: &mut Notes) {
        let alias_value = match &prefix.tokens[..] {
            [name, equal, ..] if [name.kind, equal.kind] == [Kind::Hash, Kind::Equal] => {
                Some(equal.span.end)
            }
            _ => None,
        };
        let bracket =
            prefix.open.iter().find(|&&it| prefix.tokens[it].kind == Kind::Less && it > 0);
        let name = bracket
            .map(|&it| prefix.tokens[it - 1])
            .filter(|it| matches!(it.kind, Kind::Hash | Kind::Bang | Kind::Word));
        for start in alias_value.into_iter().chain(name.map(|it| it.span.start)) {
            let text = format!("{} ", &prefix.before[start as usize..]);
            let inner = self.reparse(prefix.place, &text, |fragment| fragment.attribute_notes());
            if inner.is_understood {
                return *notes = inner;
            }
        }
        let is_listed = matches!(prefix.last(), Some(Kind::LBrace | Kind::Comma));
        let is_alias = prefix.last() == Some(Kind::Equal) && prefix.tokens[0].kind == Kind::Bang;
        notes.wants_attribute_name = is_listed && prefix.innermost_bracket() == Some(Kind::LBrace);
        notes.wants_type |= is_alias || matches!(prefix.last(), Some(Kind::Colon | Kind::Arrow));
        let info = prefix
            .op()
            .and_then(|op| op.info)
            .filter(|_| !notes.wants_type && !notes.wants_attribute_name);
        let Some(info) = info else { return };
        let mut add = |keyword: &str| {
            if prefix.tokens.iter().all(|it| prefix.written(it) != keyword) {
                notes.keywords.push(keyword.to_owned());
            }
        };
        if let OpSyntax::Format(format) = &info.rules.syntax {
            let mut visit = |element: &Element| match element {
                Element::Literal(literal) => add(literal),
                Element::Oilist(clauses) => clauses.iter().for_each(|(keyword, _)| add(keyword)),
                _ => {}
            };
            format.elements.iter().for_each(|element| element.walk(&mut visit));
        }
        let enums = info
            .def
            .attributes
            .iter()
            .filter_map(|it| info.dialect.constraint(it.constraint).syntax.as_enum());
        notes.cases.extend(enums.flat_map(|def| def.keywords()).map(str::to_owned));
    }

    /// Those of the op's operands first, then those of other values in scope.
    fn types(&self, prefix: &Prefix<'_>) -> Vec<Candidate> {
        let used: Vec<_> = prefix.operands_so_far().map(|it| prefix.written(it)).collect();
        let mut values = self.visible_values(prefix.place, prefix.word.start);
        values.sort_by_cached_key(|&at| {
            !used.contains(&self.value(at).name.spelled('%', self.context).as_str())
        });
        let mut seen = FxHashSet::default();
        let types = values.into_iter().map(|at| self.value(at).ty).filter(|&ty| seen.insert(ty));
        let spelled =
            types.filter_map(|ty| self.context.ty(ty).known()).take(16).map(|ty| ty.to_string());
        // A long type is abridged for display, and could not be parsed.
        let whole = spelled.filter(|text| !text.contains("..."));
        let compounds = COMPOUNDS.map(|name| {
            let blank = Part::Blank(String::new(), String::new());
            let snippet = vec![Part::Text(format!("{name}<")), blank, Part::Text(">".to_owned())];
            Candidate { snippet: Some(snippet), ..Candidate::new(name, NameKind::Type) }
        });
        let aliases = self.aliases_and_defs(prefix, ValueKind::Type).into_iter();
        let whole = whole.map(|text| Candidate::new(text, NameKind::Type));
        whole
            .chain(aliases.filter(|it| it.kind == NameKind::Alias))
            .chain(compounds)
            .chain(scalar_types())
            .collect()
    }
}

fn scalar_types() -> impl Iterator<Item = Candidate> {
    let names = SCALARS.into_iter().chain(FloatKind::all().map(FloatKind::keyword));
    names.map(|name| Candidate::new(name, NameKind::Type))
}

/// How much of the word is the `4x8x` of `tensor<4x8xf32>`.
fn dimensions_length(prefix: &Prefix<'_>) -> Option<usize> {
    let length = prefix.typed.bytes().take_while(|it| it.is_ascii_digit() || *it == b'x').count();
    let is_shape =
        prefix.innermost_bracket() == Some(Kind::Less) && prefix.typed[..length].ends_with('x');
    is_shape.then_some(length)
}
