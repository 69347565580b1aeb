//! What starts with `!` or `#`: aliases, and the types and attributes of dialects.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::body::LOCATION_STEM;
use super::{Parsed, Parser, Stop};
use crate::base::{Diagnostic, Severity, Span};
use crate::ir::{AttrId, AttrKind, DialectValue, Name, TypeId, TypeKind};
use crate::mlir::alias::AliasName;
use crate::mlir::checks;
use crate::mlir::lexer::{self, Kind, Token};
use crate::mlir::unit::{Mention, MentionKind};
use crate::registry::{ValueKind, dialect_of};

/// The parameters of a type or an attribute, in the order of its definition.
pub type Parameters = SmallVec<[AttrId; 4]>;

/// The longest body whose text is kept for display.
const LONGEST_SPELLING: u32 = 160;

impl<'a> Parser<'a> {
    pub(super) fn dialect_type(&mut self) -> Parsed<TypeId> {
        let (token, span) = (self.spelling(), self.span());
        let is_plain = !self.has_body();
        if let Some(&(ty, name)) = self.plain_types.get(token).filter(|_| is_plain) {
            self.unit
                .mentions
                .push(Mention { span, kind: MentionKind::Def(ValueKind::Type, name) });
            self.bump();
            return Ok(ty);
        } else if is_plain && !token.contains('.') {
            let value = self.alias();
            return Ok(self.context.attr(value).as_type().map_or(TypeId::UNKNOWN, |ty| ty.id));
        }
        let errors = self.unit.diagnostics.len();
        let Some(value) = self.dialect_value(ValueKind::Type)? else { return Ok(TypeId::UNKNOWN) };
        let name = value.name;
        let ty = self.context.make_type(TypeKind::Dialect(value)).id;
        if is_plain && errors == self.unit.diagnostics.len() {
            self.plain_types.insert(token, (ty, name));
        }
        Ok(ty)
    }

    pub(super) fn dialect_attribute(&mut self, given: Option<TypeId>) -> Parsed<AttrId> {
        if !self.has_body() && !self.spelling().contains('.') {
            return Ok(self.alias());
        }
        let value = self.dialect_value(ValueKind::Attr)?;
        let ty = if self.eat(Kind::Colon) { self.ty()? } else { given.unwrap_or(TypeId::NONE) };
        Ok(value.map_or(AttrId::UNKNOWN, |value| {
            self.context.make_attr(AttrKind::Dialect { value, ty }).id
        }))
    }

    /// Whether `<` follows the current token with no space between.
    fn has_body(&self) -> bool {
        self.text.as_bytes().get(self.span().end as usize) == Some(&b'<')
    }

    /// What the alias of this name stands for here. The unit records that it asked, so a wrong
    /// `guess` at a missing one only keeps it from being adopted.
    pub(super) fn alias_value(&mut self, name: AliasName, guess: Option<AttrId>) -> Option<AttrId> {
        *self.aliases.entry(name).or_insert_with(|| {
            let value = self.shared.aliases.get(name).or(guess);
            self.unit.inputs.aliases.push((name, value));
            value
        })
    }

    fn alias(&mut self) -> AttrId {
        let (token, span) = (self.spelling(), self.bump());
        let name = AliasName::new(token, self.context);
        self.unit.mentions.push(Mention { span, kind: MentionKind::Alias(name) });
        let is_guessed = self.shared.is_behind && token.starts_with(LOCATION_STEM);
        self.alias_value(name, is_guessed.then_some(AttrId::LOCATION)).unwrap_or_else(|| {
            let (own, earlier) = (self.unit.aliases.iter(), self.shared.aliases.names());
            let compared = if earlier.len() < 1 << 12 { usize::MAX } else { 0 };
            let known = own.map(|alias| alias.name).chain(earlier).take(compared);
            let known = known.map(|name| name.spelled(self.context));
            let known = known.filter(|known| known.starts_with(&token[..1]));
            let error = Diagnostic::new(
                &checks::UNDEFINED_ALIAS,
                span,
                format!("undefined alias `{token}`"),
            );
            self.unit.diagnostics.push(error.suggest(token, known));
            self.unit.inputs.is_volatile = true;
            AttrId::UNKNOWN
        })
    }

    /// `!dialect.name`, `!dialect.name<body>` or `!dialect<name body>`; `None` if it has had an error.
    fn dialect_value(&mut self, kind: ValueKind) -> Parsed<Option<DialectValue>> {
        let (head, written, has_body) = (self.span(), &self.spelling()[1..], self.has_body());
        self.bump();
        let (mut name, mut name_span) = (Cow::Borrowed(written), head);
        let is_wrapped = !written.contains('.');
        if is_wrapped && self.eat(Kind::Less) && self.at(Kind::Word) {
            name = Cow::Owned(format!("{written}.{}", self.spelling()));
            name_span = self.bump();
        } else if !has_body {
            // Whatever follows is not part of it.
            self.token = Token { kind: Kind::End, starts_line: false, span: Span::at(head.end) };
        }
        let parsed = self.named_value(kind, &name, name_span);
        // MLIR takes the brackets to be the extent, however much the dialect reads of it.
        let is_whole = matches!(parsed, Ok(DialectValue { parameters: Some(_), .. }))
            && self.previous != name_span;
        let end = match has_body {
            true if is_whole
                && !is_wrapped
                && self.text.as_bytes()[self.previous.end as usize - 1] == b'>' =>
            {
                None
            }
            true => Some(self.end_of_body(head.end)),
            false => Some(Ok(head.end)),
        };
        let mut value = match (parsed, &end) {
            (Err(error), Some(Err(_))) => return Err(error),
            (Err(Stop::Error(error)), _) => {
                self.unit.diagnostics.push(*error);
                None
            }
            (parsed, _) => parsed.ok(),
        };
        if let Some(end) = end.transpose()? {
            self.resume_at(end);
            if let Some(value) = value.as_mut().filter(|value| value.parameters.is_none()) {
                let body = Span::new(name_span.end, end - u32::from(is_wrapped));
                (value.spelling, value.parameters) = self.opaque_body(body);
            }
        }
        Ok(value)
    }

    /// Two bodies that we cannot read are known to be equal only if their text is.
    fn opaque_body(&mut self, body: Span) -> (Option<Name>, Option<Parameters>) {
        let text = &self.text[body.range()];
        // An alias or a symbol in it may be undefined for all we know, but it can still be followed.
        let mut token = lexer::lex(&self.text[..body.end as usize], body.start);
        let mut path = SmallVec::new();
        while token.kind != Kind::End {
            let word = &self.text[token.span.range()];
            if matches!(token.kind, Kind::Hash | Kind::Bang) && !word.contains('.') {
                self.unit.mentions.push(Mention {
                    span: token.span,
                    kind: MentionKind::Alias(AliasName::new(word, self.context)),
                });
            } else if token.kind == Kind::Symbol {
                if !self.text[..token.span.start as usize].ends_with("::") || path.len() > 16 {
                    path.clear();
                }
                let depth = path.len() as u16;
                path.push(self.context.name(&lexer::symbol_name(word)));
                let reference = self.context.make_attr(AttrKind::SymbolRef(path.clone())).id;
                let kind = MentionKind::Symbol(reference, depth);
                self.unit.mentions.push(Mention { span: token.span, kind });
            }
            token = lexer::lex(&self.text[..body.end as usize], token.span.end);
        }
        (
            (body.len() <= LONGEST_SPELLING).then(|| self.context.name(text)),
            text.is_empty().then(Parameters::new),
        )
    }

    /// Parses the body of the definition `name`, from the current token. The parameters are
    /// `None`, and nothing is read, if its syntax is not known.
    pub fn named_value(
        &mut self,
        kind: ValueKind,
        name: &str,
        name_span: Span,
    ) -> Parsed<DialectValue> {
        let interned = self.context.name(name);
        if !name_span.is_empty() {
            self.unit
                .mentions
                .push(Mention { span: name_span, kind: MentionKind::Def(kind, interned) });
        }
        let (checkpoint, start) = (self.checkpoint(), self.previous.end);
        let parameters = match self.nested(|this| this.parameters(kind, name, name_span)) {
            Ok(parameters) => Some(parameters),
            Err(Stop::Unknown) => {
                self.rewind(checkpoint);
                None
            }
            Err(error) => return Err(error),
        };
        let body = Span::new(start, self.previous.end);
        let spelling =
            (body.len() <= LONGEST_SPELLING).then(|| self.context.name(&self.text[body.range()]));
        Ok(DialectValue { name: interned, parameters, spelling })
    }

    fn parameters(&mut self, kind: ValueKind, name: &str, name_span: Span) -> Parsed<Parameters> {
        let index = self.language.find_dialect(dialect_of(name)).ok_or(Stop::Unknown)?;
        let (dialect, module) = self.language.dialect(index);
        let mnemonic = name.get(dialect.name.len() + 1..).ok_or(Stop::Unknown)?;
        let registry = self.language.registry();
        if let Some(parse) = (module.value)(kind, mnemonic) {
            return self.lowering(!registry.is_reference_release(), parse);
        }
        let is_assumed = dialect.is_assumed;
        if let Some(info) = self.language.find_value(kind, name) {
            return self.lowering(is_assumed, |this| this.value_format(info, module));
        }
        let lists_all =
            if kind == ValueKind::Type { dialect.lists_all_types } else { dialect.lists_all_attrs };
        // With no definition to generate a parser from, a dialect writes its own.
        let lists_all = lists_all && !dialect.values(kind).is_empty();
        if !(lists_all || (module.lists_all)(kind)) || dialect.incomplete || dialect.extensible {
            return Err(Stop::Unknown);
        }
        let message = format!(
            "the `{}` dialect has no {} `{}{name}`",
            dialect.name,
            kind.noun(),
            kind.sigil()
        );
        // The suggestion replaces what was written, which may lack the dialect.
        let written = &self.text[name_span.range()];
        let prefix = written.strip_suffix(mnemonic).unwrap_or_default();
        let known = dialect
            .values(kind)
            .iter()
            .map(|def| format!("{prefix}{}", &def.name[dialect.name.len() + 1..]));
        let error =
            Diagnostic::new(&checks::UNKNOWN_NAME, name_span, message).suggest(written, known);
        Err(self.lowered(error.into(), is_assumed))
    }

    /// Parses a body that another release of MLIR may read differently, if `is_assumed`.
    fn lowering<T>(
        &mut self,
        is_assumed: bool,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let before = self.unit.diagnostics.len();
        let parsed = parse(self);
        for found in self.unit.diagnostics.iter_mut().skip(before) {
            if is_assumed && *found.check != checks::UNDEFINED_ALIAS {
                found.severity = found.severity.min(Severity::Warning);
            }
        }
        parsed.map_err(|stop| self.lowered(stop, is_assumed))
    }

    /// Makes a warning of an error that another release of MLIR might not give.
    pub(super) fn lowered(&self, stop: Stop, is_assumed: bool) -> Stop {
        match stop {
            Stop::Error(error) if is_assumed => error.at_most(Severity::Warning).into(),
            other => other,
        }
    }

    fn end_of_body(&mut self, start: u32) -> Parsed<u32> {
        let bytes = self.text.as_bytes();
        let (at, outcome) = lexer::body(bytes, start);
        self.examine(at as u32);
        outcome.or_else(|opener| {
            self.fail(
                Span::from(opener..opener + 1),
                format!("this `{}` is never closed", bytes[opener] as char),
            )
        })
    }
}
