//! One statement of a region: a label, or an op with the names of its results.

use std::num::NonZeroU32;

use smallvec::SmallVec;

use super::{OpParser, Operand, Parsed, Parser, Stop};
use crate::base::{Diagnostic, Severity, Span, suggest};
use crate::ir::{AttrId, TypeId};
use crate::mlir::checks;
use crate::mlir::dialects::UnknownOps;
use crate::mlir::language::{DefaultDialect, OpInfo, OpSyntax};
use crate::mlir::lexer::{self, Kind};
use crate::mlir::unit::{
    Certainty, Flags, Head, Local, NO_GROUP, RegionFlags, Slice, Statement, Value,
};
use crate::registry::dialect_of;
use crate::registry::format::Typed;

/// `%name`, or `%name:count`.
pub(super) type ResultNames = SmallVec<[(Operand, u32); 2]>;

impl<'a> Parser<'a> {
    pub(super) fn statement(&mut self) {
        let (index, start) = (self.unit.statements.len(), self.span());
        let parent = self.parent.and_then(|parent| NonZeroU32::new(parent + 1));
        self.unit.statements.push(Statement {
            span: start,
            name: start,
            parent,
            ..Statement::default()
        });
        match self.kind() {
            Kind::Label if self.surroundings.depth > 0 => self.label(index),
            Kind::RBrace => {
                self.stray_brace();
                self.unit.statements[index].flags = Flags::LOOSE | Flags::BROKEN;
            }
            _ => self.op(index as u32),
        }
        let (span, next) = (self.since(start), self.unit.statements.len() as u32);
        let statement = &mut self.unit.statements[index];
        (statement.span, statement.next) = (span, next);
    }

    fn label(&mut self, index: usize) {
        let name = Local::new(&self.spelling()[1..], self.context);
        self.bump();
        let (first, after_name) = (self.unit.values.len(), self.checkpoint());
        let define = |this: &mut Self, operand: Operand, ty| {
            let (span, name, certainty) = (operand.span, operand.name, Certainty::Known);
            this.unit.values.push(Value {
                span,
                name,
                ty,
                owner: index as u32,
                count: 1,
                group: NO_GROUP,
                certainty,
            });
        };
        let arguments = if self.at(Kind::LParen) {
            self.list(Kind::LParen, Self::argument)
        } else {
            Ok(SmallVec::new())
        };
        let mut flags = Flags::empty();
        match arguments.and_then(|arguments| self.expect(Kind::Colon).map(|_| arguments)) {
            Ok(arguments) => arguments
                .into_iter()
                .for_each(|argument| define(self, argument.operand, argument.ty)),
            Err(stop) => {
                self.rewind(after_name);
                if let Stop::Error(error) = stop {
                    self.unit.diagnostics.push(*error);
                }
                flags = Flags::LOOSE | Flags::BROKEN;
                let mut is_open = false;
                while !matches!(self.kind(), Kind::End | Kind::RBrace)
                    && (is_open || !self.token.starts_line)
                {
                    is_open = self.at(Kind::Comma);
                    match self.attempt(Self::argument_name) {
                        Some(operand) => define(self, operand, TypeId::UNKNOWN),
                        None => drop(self.bump()),
                    }
                }
            }
        }
        let values = Slice::new(first, self.unit.values.len());
        let statement = &mut self.unit.statements[index];
        (statement.head, statement.values, statement.flags) = (Head::Label(name), values, flags);
    }

    fn op(&mut self, index: u32) {
        let (first, indent) = (self.token, self.token.starts_line.then(|| self.indentation()));
        let mut names = ResultNames::new();
        let header = self.result_names(&mut names).and_then(|()| match self.kind() {
            Kind::Word | Kind::String => Ok(()),
            _ if names.is_empty() => {
                let span = self.stray_span();
                self.fail(span, self.unexpected("an op").message)
            }
            _ => self.expected("the name of an op"),
        });
        let name = self.span();
        let is_generic = self.at(Kind::String);
        let found = header.and_then(|()| self.op_name());
        // Junk is passed over, unless it is the brace of a region.
        if self.previous.end <= first.span.start && !self.at(Kind::LBrace) {
            self.bump();
        }
        let base = self.pending.marks();
        let (head, info) = *found.as_ref().unwrap_or(&(Head::Junk, None));
        let fallback = (self.checkpoint(), base);
        let mut op = OpParser {
            parser: self,
            info,
            index,
            name,
            indent,
            flags: Flags::empty(),
            base,
            fallback,
        };
        let parsed = found.and_then(|_| op.strict(is_generic));
        if let Err(stop) = parsed {
            op.recover(stop, matches!(head, Head::Junk), first.starts_line);
        }
        op.finish(head, &names);
    }

    /// Where to blame a token that cannot start an op. One that could have gone on from the line
    /// above is as likely that line's mistake.
    fn stray_span(&mut self) -> Span {
        if !matches!(self.kind(), Kind::Colon | Kind::Arrow | Kind::Comma | Kind::LBrace) {
            return self.span();
        }
        // It looks at the text before the unit.
        self.unit.inputs.is_volatile = true;
        let before = &self.text[..self.span().start as usize];
        let end = before.trim_end().len().max(self.shared.piece.start as usize);
        match before[end..].matches('\n').count() {
            1 => Span::new(end as u32, self.span().end),
            _ => self.span(),
        }
    }

    pub(super) fn result_names(&mut self, names: &mut ResultNames) -> Parsed<()> {
        if !self.at(Kind::Value) {
            return Ok(());
        }
        loop {
            let token = self.spelling();
            let span = self.expect(Kind::Value)?;
            names.push((
                Operand { span, name: Local::new(&token[1..], self.context), number: 0 },
                1,
            ));
            if self.eat(Kind::Colon) {
                let count = self
                    .spelling()
                    .parse()
                    .ok()
                    .filter(|&count| count > 0 && self.at(Kind::Integer));
                let (Some(count), Some(last)) = (count, names.last_mut()) else {
                    return self.expected("the number of results");
                };
                last.1 = count;
                self.bump();
            }
            if !self.eat(Kind::Comma) {
                return self.expect(Kind::Equal).map(drop);
            }
        }
    }

    /// Looks up and takes the op's name. A name that is an error makes junk of the op.
    #[inline]
    pub(super) fn op_name(&mut self) -> Parsed<(Head, Option<OpInfo<'a>>)> {
        let (token, is_generic, span) = (self.spelling(), self.at(Kind::String), self.bump());
        let name = if is_generic { lexer::unquote_text(token) } else { token.into() };
        let info =
            self.language.find_op(&name).or_else(|| match self.surroundings.default_dialect {
                DefaultDialect::Known(dialect) if !is_generic && !name.contains('.') => {
                    self.language.find_op_in(dialect, &name)
                }
                _ => None,
            });
        match info {
            Some(info) => Ok((Head::Op(info.id), Some(info))),
            None => self
                .unknown_op(&name, span, is_generic)
                .map(|()| (Head::Foreign(self.context.name(&name)), None)),
        }
    }

    /// The name of an op that another op's syntax stands for, as a string.
    pub fn implied_op(&mut self) -> Parsed<AttrId> {
        let name = self.spelling();
        if !self.at(Kind::Word) {
            return self.expected("the name of an op");
        } else if name.contains('.') {
            self.op_name()?;
        } else {
            self.bump();
        }
        Ok(self.context.string_attr(name))
    }

    fn unknown_op(&mut self, name: &str, span: Span, is_generic: bool) -> Parsed<()> {
        let written = if is_generic { Span::new(span.start + 1, span.end - 1) } else { span };
        let error = |message| Diagnostic::new(&checks::UNKNOWN_OP, written, message);
        let has_dialect = name.contains('.');
        let index = match self.surroundings.default_dialect {
            _ if name.is_empty() => return self.fail(span, "the name of an op cannot be empty"),
            _ if has_dialect => self.language.find_dialect(dialect_of(name)),
            _ if is_generic => return Ok(()),
            DefaultDialect::Known(index) => Some(index),
            DefaultDialect::Unknown => return Ok(()),
            DefaultDialect::None => {
                return Err(self
                    .misplaced_short_name(name, error(format!("`{name}` is not an op")))
                    .into());
            }
        };
        let Some((dialect, module)) = index.map(|index| self.language.dialect(index)) else {
            let is_new =
                |(known, _): &(_, Span)| dialect_of(self.context.text(*known)) != dialect_of(name);
            if self.unit.unknown_dialects.iter().take(64).all(is_new) {
                self.unit.unknown_dialects.push((self.context.name(name), written));
            }
            return Ok(());
        };
        let spelled = |op: &'a str| if has_dialect { op } else { &op[dialect.name.len() + 1..] };
        let known = dialect.ops.iter().map(|op| spelled(&op.name));
        let is_open = dialect.extensible || module.unknown_ops == UnknownOps::Extensions;
        let near = if is_open {
            suggest::nearest_within(name, known, 1)
        } else {
            suggest::nearest(name, known)
        };
        let is_native = module.native_op(name).is_some();
        if is_native || dialect.incomplete || is_open && near.is_none() {
            return Ok(());
        }
        let error = match near {
            None if !has_dialect => {
                self.misplaced_short_name(name, error(format!("`{name}` is not an op here")))
            }
            _ if !has_dialect => error(format!("`{name}` is not an op")).did_you_mean(near),
            _ => error(format!("unknown op `{name}`")).did_you_mean(near),
        };
        // Whether a project's dialect lets unknown ops through is written in its C++.
        let may_pass =
            is_generic && (module.unknown_ops == UnknownOps::Generic || !dialect.is_upstream);
        if may_pass || dialect.is_assumed && has_dialect {
            self.unit.diagnostics.push(error.at_most(Severity::Warning));
            return Ok(());
        }
        Err(error.into())
    }

    /// Suggests the full name of an op that is often written without its dialect.
    fn misplaced_short_name(&self, name: &str, error: Diagnostic) -> Diagnostic {
        let mut full_names =
            ["func", "builtin"].into_iter().map(|dialect| format!("{dialect}.{name}"));
        error.did_you_mean(full_names.find(|full| self.language.find_op(full).is_some()))
    }
}

impl OpParser<'_, '_> {
    pub(super) fn strict(&mut self, is_generic: bool) -> Parsed<()> {
        if let Some(info) = self.info {
            let is_by_hand = info.rules.is_hand_written && !is_generic;
            let is_doubtful = is_by_hand && !self.language.registry().is_reference_release();
            self.flags.set(Flags::ASSUMED, info.dialect.is_assumed || is_doubtful);
        }
        let mut format = None;
        match self.info.map(|info| &info.rules.syntax) {
            _ if is_generic => {
                self.flags |= Flags::GENERIC;
                self.generic()?;
            }
            Some(OpSyntax::Format(written)) => {
                format = Some(written);
                self.format(&written.elements)?;
            }
            Some(OpSyntax::Code(parse)) => parse(self)?,
            Some(OpSyntax::Tentative(parse)) => {
                self.flags |= Flags::LOOSE;
                parse(self).map_err(|_| Stop::Unknown)?;
                self.mark_region(
                    RegionFlags::MAY_SHADOW
                        | RegionFlags::IMPLICIT_TERMINATOR
                        | RegionFlags::UNNAMED_ARGUMENTS,
                );
                // If its own syntax goes on before a body, the arguments have to be found again.
                if self.pending.regions.len() > self.base.regions || self.at_next_statement(&[]) {
                    self.fallback = (self.checkpoint(), self.pending.marks());
                }
                return Err(Stop::Unknown);
            }
            Some(OpSyntax::GenericOnly) => {
                let name = &self.def().name;
                return self.fail(
                    self.name,
                    format!("`{name}` has only the generic form, `\"{name}\"(...) : (...) -> ...`"),
                );
            }
            Some(OpSyntax::Loose) => return Err(Stop::Unknown),
            None => self.native()?,
        }
        self.trailing_location()?;
        let typed = if is_generic {
            &[Typed::Operands, Typed::Results][..]
        } else {
            format.map_or(&[][..], |format| &format.typed)
        };
        if let Err(error) = self.resolve(typed, format.map_or(&[], |format| &format.plan)) {
            self.fail_softly(*error);
        }
        Ok(())
    }

    /// An op with no definition, if its dialect's module has its syntax.
    fn native(&mut self) -> Parsed<()> {
        let name = &self.text[self.name.range()];
        let dialect = self.language.find_dialect(dialect_of(name)).ok_or(Stop::Unknown)?;
        let parse = self.language.dialect(dialect).1.native_op(name).ok_or(Stop::Unknown)?;
        self.flags.set(Flags::ASSUMED, !self.language.registry().is_reference_release());
        parse(self)
    }

    /// Reports an error in an op whose end is known.
    pub(super) fn fail_softly(&mut self, error: Diagnostic) {
        let limit =
            if self.flags.contains(Flags::ASSUMED) { Severity::Warning } else { Severity::Error };
        if !self.flags.contains(Flags::BROKEN) {
            self.unit.diagnostics.push(error.at_most(limit));
        }
        self.flags |= Flags::LOOSE | Flags::BROKEN;
    }

    /// In braces that were only taken for a region, a bare word may be any keyword.
    fn is_surely_an_op(&self, error: &Diagnostic) -> bool {
        *error.check == checks::UNKNOWN_OP
            && (error.fix.is_some() || self.text[error.span.range()].contains('.'))
    }

    fn recover(&mut self, stop: Stop, is_junk: bool, starts_line: bool) {
        let (checkpoint, marks) = self.fallback;
        self.rewind(checkpoint);
        self.pending.truncate(marks);
        let own_types = self.base.types;
        self.pending.types.truncate(own_types);
        match stop {
            Stop::Error(error)
                if is_junk && self.surroundings.is_guessed && !self.is_surely_an_op(&error) => {}
            Stop::Error(error) => {
                // Junk on the line of an op means that the op was cut short.
                let before = self.index.checked_sub(1).filter(|_| is_junk && !starts_line);
                let parent = self.unit.statements[self.index as usize].parent;
                let earlier = before.map_or(&mut [][..], |before| {
                    &mut self.parser.unit.statements[..=before as usize]
                });
                let sibling = earlier
                    .iter_mut()
                    .rev()
                    .take(1 << 12)
                    .find(|statement| statement.parent == parent);
                if let Some(sibling) = sibling.filter(|sibling| !sibling.is_label()) {
                    let inherited = sibling.flags & (Flags::BROKEN | Flags::ASSUMED);
                    sibling.flags |= Flags::LOOSE | Flags::BROKEN;
                    self.flags |= inherited;
                }
                self.fail_softly(*error);
            }
            Stop::Unknown => {}
        }
        self.loose();
    }
}
