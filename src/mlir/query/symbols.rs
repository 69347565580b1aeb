//! Which op a symbol's name stands for.

use super::{NEARBY_UNITS, NameKind, Query, is_one_token, nearest_first, tokens};
use crate::base::Span;
use crate::ir::{Name, Type};
use crate::mlir::language::Traits;
use crate::mlir::lexer::Kind;
use crate::mlir::tree::At;
use crate::mlir::unit::{Mention, MentionKind};
use crate::mlir::view::{Lookup, Op};

impl Query<'_> {
    /// The `@name` or the string in the span of a `sym_name`.
    pub(super) fn symbol_token(&self, attribute: Span) -> Option<Span> {
        let text = self.excerpt(attribute);
        let names = tokens(&text).filter(|it| matches!(it.kind, Kind::Symbol | Kind::String));
        Some(names.last()?.span.shifted(attribute.start))
    }

    /// Where the name of a symbol is written, or else the name of its op.
    pub(super) fn symbol_span(&self, symbol: Op<'_>) -> Span {
        self.symbol_token(symbol.attr_span("sym_name")).unwrap_or(symbol.span())
    }

    /// The symbol that an entry of a unit's `symbols` stands for.
    pub(super) fn defined_symbol(&self, at: At) -> Op<'_> {
        let def = &self.tree.get(at.placed).unit.symbols[at.index as usize];
        let op = self.op(At { index: def.statement, ..at });
        // An unknown op that was taken to define its `@name` may only refer to it.
        let is_guess = op.info.is_none() && !op.is_generic() && op.regions().len() == 0;
        let parent = op.any_parent();
        let outer = parent.filter(|_| is_guess).and_then(|it| find_around(it, &[def.name]));
        outer.or_else(|| find_in(op, parent, &[def.name])).unwrap_or(op)
    }

    /// The names of a reference, up to the one that is mentioned.
    pub(super) fn symbol_path(&self, mention: &Mention) -> Option<&[Name]> {
        let MentionKind::Symbol(reference, depth) = mention.kind else { return None };
        self.context.attr(reference).symbol_path()?.get(..=depth as usize)
    }

    pub(super) fn mentioned_symbol(&self, at: At) -> Option<Op<'_>> {
        let mention = &self.tree.get(at.placed).unit.mentions[at.index as usize];
        let (user, path) =
            (self.statement_over(at.placed, mention.span), self.symbol_path(mention)?);
        self.find_symbol(user, at.placed, path).or_else(|| {
            // A project's op may look in any table, such as one beside it.
            let is_upstream = user?.info.is_some_and(|info| info.dialect.is_upstream);
            self.only_symbol_near(
                at.placed,
                *path.last().filter(|_| !is_upstream && path.len() == 1)?,
            )
        })
    }

    fn only_symbol_near(&self, middle: u32, name: Name) -> Option<Op<'_>> {
        let units = nearest_first(self.tree.piece_of(middle), middle).take(NEARBY_UNITS);
        let mut named = units.flat_map(|placed| {
            let symbols = (0..).zip(&self.tree.get(placed).unit.symbols);
            symbols
                .filter(move |(_, it)| it.name == name)
                .map(move |(index, _)| self.defined_symbol(At { placed, index }))
        });
        let first = named.next()?;
        named.all(|other| other.at == first.at).then_some(first)
    }

    /// Ops decide in C++ where to look, so this tries every table around `user`, and then `user`
    /// itself. With no user, the reference is in an alias in the unit `placed`.
    pub(super) fn find_symbol<'q>(
        &'q self,
        user: Option<Op<'q>>,
        placed: u32,
        path: &[Name],
    ) -> Option<Op<'q>> {
        let user = user
            .or_else(|| Some(self.op(self.tree.statements(self.tree.piece_of(placed)).next()?)))?;
        find_around(user, path).or_else(|| find_in(user, Some(user), path))
    }

    /// The innermost statement of a unit that covers a span of that unit.
    pub(super) fn statement_over(&self, placed: u32, span: Span) -> Option<Op<'_>> {
        let statements = &self.tree.get(placed).unit.statements;
        let last = statements.partition_point(|it| it.span.start <= span.start).checked_sub(1)?;
        let mut outwards =
            std::iter::successors(Some(last as u32), |&it| statements[it as usize].parent());
        let index = outwards.find(|&it| statements[it as usize].span.covers(span))?;
        Some(self.op(At { placed, index }))
    }
}

fn find_around<'a>(user: Op<'a>, path: &[Name]) -> Option<Op<'a>> {
    user.ancestors().map(Some).chain([None]).find_map(|table| find_in(user, table, path))
}

pub(super) fn find_in<'a>(from: Op<'a>, table: Option<Op<'a>>, path: &[Name]) -> Option<Op<'a>> {
    if let Lookup::Found(op) = from.find_in_table(table, path) { Some(op) } else { None }
}

pub(super) fn string_literal(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_ascii_control() => format!("\\{:02X}", c as u8),
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// `@name`, with quotes if it needs them.
pub(super) fn reference_to(name: &str) -> String {
    let bare = format!("@{name}");
    let is_bare = is_one_token(&bare, Kind::Symbol) && !name.starts_with('"');
    if is_bare { bare } else { format!("@{}", string_literal(name)) }
}

impl<'a> Op<'a> {
    pub fn symbol_name(self) -> Option<&'a str> {
        self.attr("sym_name")?.string()
    }

    /// The first type among its attributes, such as a function's signature.
    pub fn symbol_type(self) -> Option<Type<'a>> {
        self.attrs().find_map(|(_, attr, _)| attr.as_type())
    }

    pub fn symbol_kind(self) -> NameKind {
        let has_body = self.info.is_none() && self.regions().len() > 0;
        match () {
            _ if self.has(Traits::SYMBOL_TABLE) => NameKind::Module,
            _ if has_body || self.has(Traits::FUNCTION) => NameKind::Function,
            _ => NameKind::Global,
        }
    }
}
