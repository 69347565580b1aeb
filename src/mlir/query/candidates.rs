//! What can be written at the cursor.

use rustc_hash::FxHashSet;

use super::prefix::Prefix;
use super::symbols::reference_to;
use super::synopsis::{Part, snippet};
use super::{NameKind, Query, nearest_first};
use crate::base::Span;
use crate::ir::{AttrId, FloatKind};
use crate::mlir::language::{DefaultDialect, OpSyntax, Traits};
use crate::mlir::lexer::{self, Kind};
use crate::mlir::parser::Notes;
use crate::mlir::tree::At;
use crate::mlir::unit::{Head, MentionKind, Unit};
use crate::mlir::view::Op;
use crate::registry::format::Element;
use crate::registry::{Presence, ValueKind, dialect_of};

/// The most names from the file that are offered at once.
pub(super) const MOST_NAMES: usize = 200;
/// How many units around the cursor show which ops and types the file uses.
const NEARBY_UNITS: usize = 32;
/// How many aliases and symbols are compared with what is typed.
const MOST_COMPARED: usize = 50_000;
const SCALARS: [&str; 11] =
    ["i32", "f32", "index", "i1", "i8", "i16", "i64", "si32", "ui8", "ui32", "none"];
const COMPOUNDS: [&str; 5] = ["tensor", "memref", "vector", "complex", "tuple"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidates {
    /// What has been typed, which each replaces.
    pub span: Span,
    /// The likeliest first.
    pub items: Vec<Candidate>,
    /// Typing more may bring others.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub label: String,
    pub kind: NameKind,
    pub detail: String,
    pub snippet: Option<Vec<Part>>,
    /// Its full name, if the registry defines it.
    pub registered: Option<String>,
}

impl Candidate {
    pub(super) fn new(label: impl Into<String>, kind: NameKind) -> Self {
        Self { label: label.into(), kind, detail: String::new(), snippet: None, registered: None }
    }

    pub(super) fn detailed(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    fn registered(self, name: &str) -> Self {
        Self { registered: Some(name.to_owned()), ..self }
    }
}

/// Whether `name` has the letters of `typed` in order, as editors match.
pub(super) fn matches(typed: &str, name: &str) -> bool {
    let mut letters = name.bytes();
    typed.bytes().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}

impl Query<'_> {
    pub fn candidates(&self, offset: u32) -> Option<Candidates> {
        let mut prefix = self.prefix(offset)?;
        let is_at_op_name = prefix.is_at_op_name();
        let is_after_result = prefix.last() == Some(Kind::Equal);
        let mut items = match prefix.typed.chars().next() {
            // Editors ask after punctuation, where a list would swallow the next Enter.
            None if self
                .text
                .get_byte(offset.wrapping_sub(1) as usize)
                .is_some_and(|last| b",:=-/".contains(&last) || is_at_op_name && last == b'{') =>
            {
                return None;
            }
            Some('%' | '^' | '#' | '!' | '@') if is_at_op_name && !is_after_result => return None,
            Some('%') => self.value_candidates(&prefix),
            Some('^') => self.blocks(&prefix),
            Some('@') => self.symbols(&prefix),
            Some('!') => self.aliases_and_defs(&prefix, ValueKind::Type),
            Some('#') => self.aliases_and_defs(&prefix, ValueKind::Attr),
            Some('"') if is_at_op_name => {
                prefix.typed.remove(0);
                prefix.word.start += 1;
                self.ops(&prefix, false)
            }
            Some('"') => return None,
            _ if is_at_op_name => self.ops(&prefix, true),
            _ => self.words(&mut prefix),
        };
        let is_incomplete = items.len() >= MOST_NAMES
            || !prefix.typed.contains('.') && items.iter().any(|it| it.kind == NameKind::Dialect)
            || is_at_op_name && !prefix.typed.contains('.');
        let mut seen = FxHashSet::default();
        items.retain(|it| matches(&prefix.typed, &it.label) && seen.insert(it.label.clone()));
        Some(Candidates { span: prefix.word, items, is_incomplete })
    }

    fn nearby_units(&self, prefix: &Prefix<'_>) -> impl Iterator<Item = &Unit> {
        let units = nearest_first(0..self.tree.placed.len() as u32, prefix.place.placed);
        units.take(NEARBY_UNITS).map(|placed| &*self.tree.get(placed).unit)
    }

    /// The dialects to list the definitions of. Loading them all for one letter would take too long.
    fn meant_dialects(&self, typed: &str) -> Vec<&str> {
        let is_meant = |name: &&str| match typed.split_once('.') {
            Some((dialect, _)) => *name == dialect,
            None => typed.len() > 1 && name.starts_with(typed),
        };
        self.language.registry().dialect_names().filter(is_meant).collect()
    }

    fn dialects(&self, sigil: &str, typed: &str) -> Vec<Candidate> {
        let names = self.language.registry().dialect_names().filter(|_| !typed.contains('.'));
        names
            .map(|it| Candidate::new(format!("{sigil}{it}"), NameKind::Dialect).registered(it))
            .collect()
    }

    fn ops(&self, prefix: &Prefix<'_>, is_custom: bool) -> Vec<Candidate> {
        let typed = prefix.typed.as_str();
        let candidate = |label: &str, name: &str| {
            let plain = Some(label)
                .filter(|it| matches(typed, it))
                .map(|it| Candidate::new(it, NameKind::Op))?;
            let Some(info) = self.language.find_op(name) else { return Some(plain) };
            let snippet = is_custom.then(|| snippet(info, label)).flatten();
            Some(Candidate {
                snippet,
                ..plain.detailed(info.def.docs.summary.trim()).registered(name)
            })
        };
        let mut found = Vec::new();
        if let DefaultDialect::Known(index) = self.default_dialect(prefix.place) {
            let dialect = self.language.dialect(index).0;
            let ops = dialect.ops.iter().filter(|_| is_custom);
            found.extend(
                ops.filter_map(|op| candidate(&op.name[dialect.name.len() + 1..], &op.name)),
            );
        }
        // What the file uses comes first, and is all that is known of an unknown dialect.
        let own = prefix.word.start.saturating_sub(u32::from(!is_custom));
        let own = self.named_at(own).map(|named| self.excerpt(named.span));
        let (mut seen, mut is_own_passed) = (FxHashSet::default(), false);
        for statement in self.nearby_units(prefix).flat_map(|unit| &unit.statements) {
            let name = statement.head.name(self.language, self.context);
            let is_own = matches!(statement.head, Head::Foreign(_))
                && own.as_ref().is_some_and(|own| own.trim_matches('"') == name)
                && !std::mem::replace(&mut is_own_passed, true);
            if !is_own && !name.is_empty() && seen.insert(statement.head) {
                found.extend(candidate(name, name));
            }
        }
        found.extend(self.dialects("", typed));
        let dialects = self
            .meant_dialects(typed)
            .into_iter()
            .filter_map(|it| self.language.registry().dialect(it));
        found
            .extend(dialects.flat_map(|it| &it.ops).filter_map(|op| candidate(&op.name, &op.name)));
        found.sort_by_key(|it| !it.label.starts_with(typed));
        found
    }

    fn blocks(&self, prefix: &Prefix<'_>) -> Vec<Candidate> {
        let (place, offset) = (prefix.place, prefix.word.start);
        let entry = self.statements_from(self.runs(place.region, place.placed), 0).next();
        let runs = self.labelled_runs(place.region, place.placed);
        // Nothing can branch to the entry block.
        let is_target = |op: &Op<'_>| {
            op.data.is_label()
                && entry.is_none_or(|entry| entry.at != op.at)
                && matches(&prefix.typed, &self.excerpt(op.span()))
        };
        let after =
            self.statements_from(runs.clone(), offset).take(MOST_COMPARED).filter(is_target);
        let before = self.statements_before(runs, offset).take(MOST_COMPARED).filter(is_target);
        let labels = after.take(MOST_NAMES).chain(before.take(MOST_NAMES));
        let candidate = |label: Op<'_>| {
            Candidate::new(self.excerpt(label.span()), NameKind::Block)
                .detailed(self.block_header(label))
        };
        labels.map(candidate).collect()
    }

    fn symbols(&self, prefix: &Prefix<'_>) -> Vec<Candidate> {
        let (mut path, mut tokens) = (Vec::new(), &prefix.tokens[..]);
        while let [rest @ .., name, first, second] = tokens
            && [name.kind, first.kind, second.kind] == [Kind::Symbol, Kind::Colon, Kind::Colon]
        {
            path.insert(0, self.context.name(&lexer::symbol_name(prefix.written(name))));
            tokens = rest;
        }
        let place = prefix.place;
        let mut tables = Vec::new();
        if path.is_empty() {
            for op in std::iter::successors(Some(place.region.map(|it| it.op)), |op| {
                Some((*op)?.any_parent())
            }) {
                tables.push(op);
                if op.is_some_and(|op| op.has(Traits::SYMBOL_TABLE)) {
                    break;
                }
            }
        } else {
            tables.extend(self.find_symbol(place.statement, place.placed, &path).map(Some));
        }
        let typed = prefix.typed[1..].trim_start_matches('"');
        let all = tables.into_iter().flat_map(|table| self.symbols_in(table, place.placed));
        let wanted = all.take(MOST_COMPARED).filter(|(name, _)| matches(typed, name));
        let others = wanted.map(|(name, at)| (name, self.op(at)));
        let others = others.filter(|(_, op)| op.attr_span("sym_name").start != prefix.word.start);
        let candidate = |(name, op): (&str, Op<'_>)| {
            let detail = op.symbol_type().map_or_else(|| op.name().to_owned(), |ty| ty.to_string());
            Candidate::new(reference_to(name), op.symbol_kind()).detailed(detail)
        };
        others.take(MOST_NAMES).map(candidate).collect()
    }

    /// Those directly in `table`, or at the top of the piece that has the unit `placed`.
    fn symbols_in(
        &self,
        table: Option<Op<'_>>,
        placed: u32,
    ) -> impl Iterator<Item = (&str, At)> + use<'_> {
        let bodies: Vec<_> = match table {
            Some(op) => op.regions().map(|region| self.tree.body_of(region.data)).collect(),
            None => vec![self.tree.piece_of(placed)],
        };
        let outlined =
            bodies.into_iter().flat_map(|body| self.tree.siblings(body)).map(|it| (it, None));
        let inline = table.map(|op| (op.at.placed, Some(op.at.index)));
        inline.into_iter().chain(outlined).flat_map(move |(placed, parent)| {
            let own =
                self.tree.get(placed).unit.symbols.iter().filter(move |it| it.parent == parent);
            own.map(move |it| (self.context.text(it.name), At { placed, index: it.statement }))
        })
    }

    fn aliases_and_defs(&self, prefix: &Prefix<'_>, kind: ValueKind) -> Vec<Candidate> {
        let (sigil, typed) = (kind.sigil(), prefix.typed.get(1..).unwrap_or_default());
        let in_location = prefix
            .open
            .iter()
            .any(|&it| prefix.tokens[..it].last().is_some_and(|it| prefix.written(it) == "loc"));
        let units =
            self.tree.siblings(self.tree.piece_of(prefix.place.placed)).map(|it| self.tree.get(it));
        // Only a location can be defined after its use.
        let units = units.take_while(|here| in_location || here.extent().start < prefix.word.start);
        let aliases = units.flat_map(|here| {
            here.unit.aliases.iter().map(move |it| (here.shift.span(it.span), it))
        });
        let aliases = aliases.take(MOST_COMPARED).filter(|(span, alias)| {
            let name = self.context.text(alias.name);
            (alias.value == AttrId::LOCATION) == in_location
                && (in_location || span.end < prefix.word.start)
                && name.starts_with(sigil)
                && matches(typed, name)
        });
        let mut found: Vec<_> = (aliases.take(MOST_NAMES))
            .map(|(_, it)| {
                Candidate::new(self.context.text(it.name), NameKind::Alias)
                    .detailed(self.context.attr(it.value).to_string())
            })
            .collect();
        if in_location {
            return found;
        }
        let registry = self.language.registry();
        let def = |name: &str| {
            let plain = Candidate::new(format!("{sigil}{name}"), kind.into());
            match registry.value(kind, name) {
                Some((_, def)) => Some(plain.detailed(def.docs.summary.trim()).registered(name)),
                None => (name != typed && name != dialect_of(name)).then_some(plain),
            }
        };
        let mut seen = FxHashSet::default();
        for mention in self.nearby_units(prefix).flat_map(|unit| &unit.mentions) {
            if let MentionKind::Def(used, name) = mention.kind
                && used == kind
                && seen.insert(name)
            {
                found.extend(def(self.context.text(name)));
            }
        }
        found.extend(self.dialects(&sigil.to_string(), typed));
        let dialects = self.meant_dialects(typed).into_iter().filter_map(|it| registry.dialect(it));
        found.extend(dialects.flat_map(|it| it.values(kind)).filter_map(|it| def(&it.name)));
        found
    }

    /// Keywords, cases, names of attributes and types; and values, if nothing is typed yet.
    fn words(&self, prefix: &mut Prefix<'_>) -> Vec<Candidate> {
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

    /// Where the op's parser cannot get as far as the cursor, the tokens before it must do.
    fn guess(&self, prefix: &Prefix<'_>, notes: &mut Notes) {
        let bracket =
            prefix.open.iter().find(|&&it| prefix.tokens[it].kind == Kind::Less && it > 0);
        if let Some(name) = bracket.map(|&it| prefix.tokens[it - 1])
            && matches!(name.kind, Kind::Hash | Kind::Bang | Kind::Word)
        {
            let text = format!("{} ", &prefix.before[name.span.start as usize..]);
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
