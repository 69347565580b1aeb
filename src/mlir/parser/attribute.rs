//! Builtin attributes.

use smallvec::SmallVec;

use super::{Parsed, Parser};
use crate::base::{Diagnostic, Span};
use crate::ir::{AttrId, AttrKind, DYNAMIC, Dims, Name, TypeId};
use crate::mlir::checks;
use crate::mlir::lexer::{self, Kind};
use crate::mlir::unit::{Mention, MentionKind, NamedAttr};

const KEYWORDS: [&str; 12] = [
    "true",
    "false",
    "unit",
    "dense",
    "dense_resource",
    "sparse",
    "affine_map",
    "affine_set",
    "loc",
    "array",
    "strided",
    "distinct",
];

/// The longest string that is kept, in bytes.
const LONGEST_STRING: usize = 1 << 14;

impl Parser<'_> {
    /// Whether an attribute that a format makes optional starts here. MLIR does not look for the
    /// last three keywords.
    pub fn at_attribute(&self) -> bool {
        match self.kind() {
            Kind::Symbol
            | Kind::Float
            | Kind::Integer
            | Kind::Hash
            | Kind::LBrace
            | Kind::LSquare => true,
            Kind::Minus | Kind::String => true,
            _ => self.at_type() || KEYWORDS[..KEYWORDS.len() - 3].contains(&self.spelling()),
        }
    }

    pub fn attribute(&mut self) -> Parsed<AttrId> {
        self.typed_attribute(None)
    }

    /// An attribute that, if its type is `given`, has no colon and type of its own.
    pub fn typed_attribute(&mut self, given: Option<TypeId>) -> Parsed<AttrId> {
        let kind = match self.kind() {
            Kind::Integer | Kind::Float | Kind::Minus => return self.number_attribute(given),
            Kind::Hash => return self.dialect_attribute(given),
            Kind::Symbol => return self.symbol_ref(),
            Kind::String => {
                let token = self.spelling();
                self.bump();
                let value = (token.len() <= LONGEST_STRING)
                    .then(|| self.context.name(&lexer::unquote_text(token)));
                let length = lexer::unquote(token).len() as u32;
                AttrKind::String { value, length, ty: self.type_of_literal(given, TypeId::NONE)? }
            }
            Kind::LSquare => {
                AttrKind::Array(self.nested(|this| this.list(Kind::LSquare, Self::attribute))?)
            }
            Kind::LBrace => {
                let mut entries: Box<[_]> =
                    self.dictionary()?.iter().map(|entry| (entry.name, entry.value)).collect();
                entries.sort_by_key(|(name, _)| self.context.text(*name));
                AttrKind::Dictionary(entries)
            }
            _ if self.at_type() => AttrKind::Type(self.ty()?),
            _ => return self.keyword_attribute(given),
        };
        Ok(self.context.make_attr(kind).id)
    }

    fn keyword_attribute(&mut self, given: Option<TypeId>) -> Parsed<AttrId> {
        let word = self.spelling();
        if !KEYWORDS.contains(&word) {
            self.note_keywords(KEYWORDS);
            let error = self.unexpected("an attribute");
            let is_here = self.at(Kind::Word) && error.span == self.span();
            return Err(if is_here { error.suggest(word, KEYWORDS) } else { error }.into());
        }
        let start = self.bump();
        let kind = match word {
            "true" => return Ok(AttrId::TRUE),
            "false" => return Ok(AttrId::FALSE),
            "unit" => return Ok(AttrId::UNIT),
            "loc" => return self.within(Kind::LParen, Self::location).map(|()| AttrId::LOCATION),
            "dense" => self.dense_elements(start, given)?,
            "dense_resource" => self.resource_elements(start, given)?,
            "sparse" => self.sparse_elements(start, given)?,
            "array" => self.dense_array()?,
            "affine_map" => {
                AttrKind::AffineMap(Box::new(self.within(Kind::Less, Self::affine_map)?))
            }
            "affine_set" => {
                AttrKind::IntegerSet(Box::new(self.within(Kind::Less, Self::affine_set)?))
            }
            "strided" => self.within(Kind::Less, Self::strided_layout)?,
            _ => {
                let id = self.within(Kind::LSquare, Self::integer)?;
                self.within(Kind::Less, |this| {
                    if this.at(Kind::Greater) {
                        Ok(AttrId::UNIT)
                    } else {
                        this.nested(Self::attribute)
                    }
                })?;
                AttrKind::Distinct(id)
            }
        };
        Ok(self.context.make_attr(kind).id)
    }

    fn strided_layout(&mut self) -> Parsed<AttrKind> {
        let number =
            |this: &mut Self| if this.eat(Kind::Question) { Ok(DYNAMIC) } else { this.integer() };
        let strides: Dims = self.list(Kind::LSquare, number)?;
        let mut offset = 0;
        if self.eat(Kind::Comma) {
            self.expect_word("offset")?;
            self.expect(Kind::Colon)?;
            offset = number(self)?;
        }
        Ok(AttrKind::Strided { strides, offset })
    }

    /// `{name = value, flag}`, with the span of each whole entry.
    pub(in crate::mlir) fn dictionary(&mut self) -> Parsed<SmallVec<[NamedAttr; 4]>> {
        let entries = self.nested(|this| this.list(Kind::LBrace, Self::dictionary_entry))?;
        if entries.len() > 1 {
            let mut sorted: SmallVec<[_; 8]> = entries.iter().collect();
            sorted.sort_by_key(|entry| entry.name.index());
            for pair in sorted.windows(2).filter(|pair| pair[0].name == pair[1].name) {
                let message =
                    format!("the attribute `{}` is given twice", self.context.text(pair[1].name));
                let error = Diagnostic::new(&checks::REDEFINITION, pair[1].span, message);
                self.unit.diagnostics.push(error.related(pair[0].span, "first given here"));
            }
        }
        Ok(entries)
    }

    fn dictionary_entry(&mut self) -> Parsed<NamedAttr> {
        let start = self.span();
        if !matches!(self.kind(), Kind::Word | Kind::String) || self.at_word("\"\"") {
            self.note(|notes| notes.wants_attribute_name = self.nesting == 1);
            return self.expected("the name of an attribute");
        }
        let name = self.word_or_string()?;
        let value = if self.eat(Kind::Equal) { self.attribute()? } else { AttrId::UNIT };
        Ok(NamedAttr { name: self.context.name(&name), value, span: self.since(start) })
    }

    /// The name in `@name` or `@"name"`.
    pub(super) fn symbol_token(&mut self) -> Parsed<(Name, Span)> {
        let token = self.spelling();
        let span = self.expect(Kind::Symbol)?;
        Ok((self.context.name(&lexer::symbol_name(token)), span))
    }

    /// `@name` as the string that defines a symbol.
    pub fn symbol_name(&mut self) -> Parsed<AttrId> {
        let (name, _) = self.symbol_token()?;
        let length = self.context.text(name).len() as u32;
        Ok(self
            .context
            .make_attr(AttrKind::String { value: Some(name), length, ty: TypeId::NONE })
            .id)
    }

    /// `@root::@nested`.
    pub fn symbol_ref(&mut self) -> Parsed<AttrId> {
        let mut parts: SmallVec<[_; 4]> = SmallVec::from_slice(&[self.symbol_token()?]);
        while self.at(Kind::Colon) && self.peek() == Kind::Colon {
            self.bump();
            self.bump();
            parts.push(self.symbol_token()?);
        }
        let id = self
            .context
            .make_attr(AttrKind::SymbolRef(parts.iter().map(|(name, _)| *name).collect()))
            .id;
        let mentions = (0..u16::MAX)
            .zip(&parts)
            .map(|(depth, &(_, span))| Mention { span, kind: MentionKind::Symbol(id, depth) });
        self.unit.mentions.extend(mentions);
        Ok(id)
    }
}
