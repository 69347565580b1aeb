//! Parses one variable of a format: an op's attribute or property, or a parameter.

use super::{Parsed, Parser, Stop};
use crate::base::{Diagnostic, Span};
use crate::ir::{AttrId, AttrKind, TypeId, TypeKind};
use crate::mlir::checks;
use crate::mlir::lexer::Kind;
use crate::registry::expr::scalar_type;
use crate::registry::{EnumDef, Syntax, ValueKind};

impl<'a> Parser<'a> {
    /// Whether an optional variable is there.
    pub(super) fn at_field(&self, syntax: &Syntax) -> bool {
        match syntax {
            Syntax::Type | Syntax::TypeBody(_) | Syntax::ForeignType => self.at_type(),
            Syntax::ArrayAttr | Syntax::Bracketed(_) => self.at(Kind::LSquare),
            Syntax::StringAttr | Syntax::String => self.at(Kind::String),
            Syntax::SymbolRefAttr | Syntax::SymbolName => self.at(Kind::Symbol),
            Syntax::Enum(def) => {
                self.note(|notes| notes.add_cases(def));
                self.at(Kind::String) || def.value(self.spelling()).is_some()
            }
            Syntax::Integer | Syntax::Bool => self.at_integer(),
            Syntax::Float => self.at_number(),
            Syntax::AffineMap => self.at(Kind::LParen),
            Syntax::UnitProperty => self.at_word("unit") || self.at_word("unit_absent"),
            Syntax::Tagged(keyword, _) => self.at_word(keyword),
            Syntax::List(inner) | Syntax::Optional(inner) => self.at_field(inner),
            Syntax::Keyword => self.at(Kind::Word),
            // Parsing it will give up, which is all that can be done.
            Syntax::Unknown => true,
            Syntax::Attr
            | Syntax::AttrBody(_)
            | Syntax::ForeignAttr
            | Syntax::DenseArray(_)
            | Syntax::UnitAttr => self.at_attribute(),
        }
    }

    /// The value as an attribute, whatever it is in C++. `given` is the type of an attribute that
    /// need not spell it out.
    pub fn field(&mut self, syntax: &Syntax, given: Option<TypeId>) -> Parsed<AttrId> {
        let context = self.context;
        Ok(match syntax {
            Syntax::Unknown => return Err(Stop::Unknown),
            Syntax::Type | Syntax::TypeBody(_) | Syntax::ForeignType => {
                context.ty(self.type_field(syntax)?).to_attr().id
            }
            Syntax::AttrBody(name) if !self.at(Kind::Hash) => {
                let value = self.body_alone(ValueKind::Attr, name)?;
                context.make_attr(AttrKind::Dialect { value, ty: given.unwrap_or(TypeId::NONE) }).id
            }
            Syntax::DenseArray(element) if !self.at(Kind::Hash) => {
                self.bracketed_dense_array(scalar_type(element).ok_or(Stop::Unknown)?)?
            }
            Syntax::ForeignAttr if !self.at(Kind::Hash) => return Err(Stop::Unknown),
            Syntax::SymbolName => self.symbol_name()?,
            Syntax::Enum(def) => self.enum_attribute(def, TypeId::I64, true)?,
            Syntax::Integer | Syntax::Bool => {
                let literal = if self.at_integer() {
                    self.scalar()?
                } else {
                    return self.expected("an integer");
                };
                context
                    .make_attr(AttrKind::Integer {
                        value: literal.value(context.ty(TypeId::I64)),
                        ty: TypeId::I64,
                    })
                    .id
            }
            Syntax::Float => self.number().map(|_| AttrId::UNKNOWN)?,
            Syntax::String => context.string_attr(&self.string()?),
            Syntax::Keyword => context.string_attr(self.word()?),
            Syntax::AffineMap => context.affine_map_attr(self.affine_map()?),
            Syntax::UnitProperty => {
                [AttrId::UNIT, AttrId::ABSENT][self.one_of(&["unit", "unit_absent"])?]
            }
            Syntax::Tagged(keyword, inner) => {
                self.expect_word(keyword)?;
                self.within(Kind::Less, |this| this.field(inner, None))?
            }
            Syntax::List(item) => {
                context.array_attr(&self.separated(|this| this.field(item, None))?)
            }
            Syntax::Bracketed(item) => {
                context.array_attr(&self.list(Kind::LSquare, |this| this.field(item, None))?)
            }
            Syntax::Optional(inner) if self.at_field(inner) => self.field(inner, None)?,
            Syntax::Optional(_) => AttrId::ABSENT,
            _ => self.typed_attribute(given)?,
        })
    }

    /// A type, which a format may let drop its dialect and mnemonic.
    #[inline]
    pub(super) fn type_field(&mut self, syntax: &Syntax) -> Parsed<TypeId> {
        match syntax {
            Syntax::TypeBody(name) if !self.at(Kind::Bang) => Ok(self
                .context
                .make_type(TypeKind::Dialect(self.body_alone(ValueKind::Type, name)?))
                .id),
            Syntax::ForeignType if !self.at_type() => Err(Stop::Unknown),
            // A short form may look like a builtin type.
            Syntax::ForeignType if !self.at(Kind::Bang) && self.peek() != Kind::Less => {
                self.ty().map(|_| TypeId::UNKNOWN)
            }
            _ => self.ty(),
        }
    }

    fn body_alone(&mut self, kind: ValueKind, name: &str) -> Parsed<crate::ir::DialectValue> {
        let value = self.named_value(kind, name, Span::at(self.span().start))?;
        if value.parameters.is_some() { Ok(value) } else { Err(Stop::Unknown) }
    }

    /// The enum that a dialect's attribute, such as `spirv.scope`, wraps.
    pub fn wrapped_enum(&self, attribute: &str) -> Parsed<&'a EnumDef> {
        let info = self.language.find_value(ValueKind::Attr, attribute).ok_or(Stop::Unknown)?;
        let parameter = info.def.parameters.first().ok_or(Stop::Unknown)?;
        info.dialect.constraint(parameter.constraint).syntax.as_enum().ok_or(Stop::Unknown)
    }

    /// A case as a keyword or a string. A string can name several flags, and so can keywords if
    /// `joins_keywords`.
    pub fn enum_attribute(
        &mut self,
        def: &EnumDef,
        ty: TypeId,
        joins_keywords: bool,
    ) -> Parsed<AttrId> {
        let mut value = 0;
        loop {
            if !matches!(self.kind(), Kind::Word | Kind::String) {
                self.note(|notes| notes.add_cases(def));
                self.one_of(&def.keywords().collect::<Vec<_>>())?;
            }
            let (span, is_quoted, text) =
                (self.span(), self.at(Kind::String), self.word_or_string()?);
            for case in text.split(|c| Some(c) == def.separator) {
                let case = if def.separator.is_some() { case.trim() } else { case };
                value |= def.value(case).ok_or_else(|| unknown_case(def, case, span, is_quoted))?;
            }
            let separator = def
                .separator
                .map(|separator| if separator == '|' { Kind::Bar } else { Kind::Comma });
            if !(joins_keywords && separator.is_some_and(|separator| self.eat(separator))) {
                return Ok(self.context.integer_attr(value, ty));
            }
        }
    }
}

#[cold]
fn unknown_case(def: &EnumDef, case: &str, span: Span, is_quoted: bool) -> Diagnostic {
    let quote = if is_quoted { "\"" } else { "" };
    let near = crate::base::suggest::nearest(case, def.keywords())
        .map(|near| format!("{quote}{near}{quote}"));
    let mut message = format!("`{case}` is not a case of `{}`", def.name);
    if near.is_none() && def.cases.len() <= 16 {
        message += &format!(
            ", which has {}",
            crate::ir::Listed(def.keywords().map(|keyword| format!("`{keyword}`")))
        );
    }
    Diagnostic::new(&checks::UNKNOWN_NAME, span, message).did_you_mean(near)
}
