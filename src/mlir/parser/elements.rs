//! `dense<>`, `sparse<>` and `array<>`. A literal of any size is checked in one pass and not kept.

use super::number::{Form, Literal, wrapped};
use super::{Parsed, Parser};
use crate::base::Span;
use crate::ir::{AttrKind, Dims, Elements, ElementsForm, Shape, Type, TypeId, TypeKind};
use crate::mlir::checks;
use crate::mlir::lexer::Kind;

/// The most integers that are kept of one literal.
const MOST_KEPT: usize = 1 << 10;

/// Enough of a literal to check it against a type that comes after it.
#[derive(Default)]
struct Summary {
    /// Of each form and sign, the element with the greatest magnitude.
    extremes: [Option<Literal>; 10],
    /// Kept while there are few.
    integers: Vec<i128>,
    count: u64,
    complex: u64,
}

impl Summary {
    fn add(&mut self, literal: Literal) {
        let extreme = &mut self.extremes[literal.form as usize * 2 + usize::from(literal.negative)];
        if extreme.is_none_or(|known| known.magnitude < literal.magnitude) {
            *extreme = Some(literal);
        }
        if self.integers.len() <= MOST_KEPT {
            let magnitude = i128::try_from(literal.magnitude).unwrap_or(i128::MAX);
            self.integers.push(if literal.negative { -magnitude } else { magnitude });
        }
        self.count += 1;
    }

    fn flaw(&self, element: Type<'_>) -> Option<(Span, String)> {
        let flaws = self
            .extremes
            .iter()
            .flatten()
            .filter_map(|literal| Some((literal.span, literal.flaw(element)?)));
        flaws.min_by_key(|(span, _)| *span)
    }

    fn kept(&self, element: Type<'_>) -> Option<Dims> {
        let is_kept =
            (element.is_integer() || element.is_index()) && self.integers.len() <= MOST_KEPT;
        is_kept.then(|| self.integers.iter().map(|&value| wrapped(value, element)).collect())?
    }
}

impl Parser<'_> {
    pub(super) fn dense_elements(
        &mut self,
        start: Span,
        given: Option<TypeId>,
    ) -> Parsed<AttrKind> {
        let mut summary = Summary::default();
        let (literal, shape) = self.within(Kind::Less, |this| {
            let first = this.span();
            let shape = if this.at(Kind::Greater) {
                Dims::new()
            } else {
                this.tensor_literal(&mut summary)?
            };
            Ok((this.since(first), shape))
        })?;
        let ty = self.context.ty(self.elements_type(start, given)?);
        let is_single = shape.is_empty() && summary.count > 0;
        let is_string = is_single && self.text.as_bytes()[literal.start as usize] == b'"';
        let flaw = match is_string {
            true => hex_flaw(&self.text[literal.range()], ty).map(|message| (literal, message)),
            false => shape_flaw(&shape, &summary, ty)
                .map(|message| (self.since(start), message))
                .or_else(|| element_flaw(&summary, ty, literal)),
        };
        if let Some((span, message)) = flaw {
            self.report(&checks::INVALID_LITERAL, span, message);
            return Ok(AttrKind::Unknown);
        }
        let integers =
            ty.element().filter(|_| !is_string).and_then(|element| summary.kept(element));
        let form = if is_single && !is_string { ElementsForm::Splat } else { ElementsForm::Dense };
        Ok(AttrKind::Elements(Elements {
            form,
            ty: ty.id,
            integers: integers.map(Dims::into_boxed_slice),
        }))
    }

    pub(super) fn resource_elements(
        &mut self,
        start: Span,
        given: Option<TypeId>,
    ) -> Parsed<AttrKind> {
        self.within(Kind::Less, Self::word_or_string)?;
        let mut ty = if let Some(given) = given { given } else { self.colon_type()? };
        if !matches!(
            self.context.ty(ty).kind(),
            TypeKind::Shaped(_) | TypeKind::Dialect(_) | TypeKind::Unknown
        ) {
            ty = self.invalid_type(self.since(start), "a resource needs a shaped type".to_owned());
        }
        Ok(AttrKind::Elements(Elements { form: ElementsForm::Resource, ty, integers: None }))
    }

    pub(super) fn sparse_elements(
        &mut self,
        start: Span,
        given: Option<TypeId>,
    ) -> Parsed<AttrKind> {
        let mut values = Summary::default();
        self.within(Kind::Less, |this| {
            if !this.at(Kind::Greater) {
                this.tensor_literal(&mut Summary::default())?;
                this.expect(Kind::Comma)?;
                this.tensor_literal(&mut values)?;
            }
            Ok(())
        })?;
        let ty = self.elements_type(start, given)?;
        let is_hex = values.extremes[Form::String as usize * 2].is_some();
        if let Some((span, message)) =
            element_flaw(&values, self.context.ty(ty), start).filter(|_| !is_hex)
        {
            self.report(&checks::INVALID_LITERAL, span, message);
        }
        Ok(AttrKind::Elements(Elements { form: ElementsForm::Sparse, ty, integers: None }))
    }

    fn elements_type(&mut self, start: Span, given: Option<TypeId>) -> Parsed<TypeId> {
        let ty = self.context.ty(if let Some(given) = given { given } else { self.colon_type()? });
        let is_static = ty.shape().is_some_and(|shape| shape.iter().all(|&size| size >= 0));
        if is_static || matches!(ty.kind(), TypeKind::Dialect(_) | TypeKind::Unknown) {
            return Ok(ty.id);
        }
        Ok(self.invalid_type(
            self.since(start),
            format!("elements need a type with a static shape, not `{ty}`"),
        ))
    }

    /// An element or nested lists of them; gives the shape, innermost dimension last.
    fn tensor_literal(&mut self, summary: &mut Summary) -> Parsed<Dims> {
        if !self.at(Kind::LSquare) {
            return self.tensor_element(summary).map(|()| Dims::new());
        }
        let (mut length, mut inner) = (0, None);
        self.nested(|this| {
            this.list(Kind::LSquare, |this| {
                let start = this.span();
                let shape = this.tensor_literal(summary)?;
                length += 1;
                match &inner {
                    None => inner = Some(shape),
                    Some(first) if *first == shape => {}
                    Some(first) => {
                        let message = format!(
                            "this has shape {}, but the items before it have {}",
                            Shape(&shape),
                            Shape(first)
                        );
                        return Err(crate::base::Diagnostic::new(
                            &checks::INVALID_LITERAL,
                            this.since(start),
                            message,
                        )
                        .into());
                    }
                }
                Ok(())
            })
        })?;
        let mut shape = inner.unwrap_or_default();
        shape.insert(0, length);
        Ok(shape)
    }

    fn tensor_element(&mut self, summary: &mut Summary) -> Parsed<()> {
        if self.at(Kind::String) {
            summary.add(Literal {
                form: Form::String,
                negative: false,
                magnitude: 0,
                span: self.bump(),
            });
        } else if self.eat(Kind::LParen) {
            summary.complex += 1;
            summary.add(self.scalar()?);
            self.expect(Kind::Comma)?;
            summary.add(self.scalar()?);
            self.expect(Kind::RParen)?;
        } else {
            summary.add(self.scalar()?);
        }
        Ok(())
    }

    /// What follows `array`.
    pub(super) fn dense_array(&mut self) -> Parsed<AttrKind> {
        self.within(Kind::Less, |this| {
            let start = this.span();
            let element = this.ty()?;
            if this
                .context
                .ty(element)
                .known()
                .is_some_and(|ty| !ty.width().is_some_and(|width| width == 1 || width % 8 == 0))
            {
                return this.fail(
                    this.since(start),
                    "a dense array holds `i1`, or integers or floats of whole bytes",
                );
            }
            this.dense_array_items(element, |this, item| match this.eat(Kind::Colon) {
                true => this.separated(item).map(drop),
                false => Ok(()),
            })
        })
    }

    /// A dense array as formats write it: `[1, 2]`.
    pub fn bracketed_dense_array(&mut self, element: TypeId) -> Parsed<crate::ir::AttrId> {
        let kind =
            self.dense_array_items(element, |this, item| this.list(Kind::LSquare, item).map(drop))?;
        Ok(self.context.make_attr(kind).id)
    }

    fn dense_array_items(
        &mut self,
        element: TypeId,
        items: impl FnOnce(&mut Self, &mut dyn FnMut(&mut Self) -> Parsed<()>) -> Parsed<()>,
    ) -> Parsed<AttrKind> {
        let (mut summary, ty) = (Summary::default(), self.context.ty(element));
        items(self, &mut |this| this.scalar().map(|literal| summary.add(literal)))?;
        // Here MLIR cuts integers down to size, and takes them for floats.
        let is_wrong = |literal: &&Literal| literal.form == Form::Float && ty.is_integer();
        if let Some(literal) = summary.extremes.iter().flatten().find(is_wrong) {
            self.report(
                &checks::INVALID_LITERAL,
                literal.span,
                literal.flaw(ty).unwrap_or_default(),
            );
            return Ok(AttrKind::Unknown);
        }
        Ok(AttrKind::DenseArray { element, length: summary.count as u32, values: summary.kept(ty) })
    }
}

fn shape_flaw(shape: &[i64], summary: &Summary, ty: Type<'_>) -> Option<String> {
    match ty.shape()? {
        _ if shape.is_empty() && summary.count > 0 => None,
        _ if shape.is_empty() => {
            (ty.element_count()? != 0).then(|| format!("`{ty}` needs elements, but none are given"))
        }
        wanted => (wanted != shape)
            .then(|| format!("the literal has shape {}, but its type is `{ty}`", Shape(shape))),
    }
}

/// The integer or float that makes up an element of `ty`, and how many make one.
fn component(ty: Type<'_>) -> Option<(Type<'_>, u64)> {
    let element = ty.shaped().and(ty.element())?;
    match element.kind() {
        TypeKind::Complex(_) => Some((element.element()?, 2)),
        TypeKind::Integer(..) | TypeKind::Float(_) | TypeKind::Index => Some((element, 1)),
        _ => None,
    }
}

fn element_flaw(summary: &Summary, ty: Type<'_>, literal: Span) -> Option<(Span, String)> {
    let (component, parts) = component(ty)?;
    if parts == 2 && summary.complex * 2 != summary.count {
        return Some((literal, "a complex element is written `(real, imaginary)`".to_owned()));
    }
    summary.flaw(component)
}

fn hex_flaw(token: &str, ty: Type<'_>) -> Option<String> {
    let (component, parts) = component(ty)?;
    let digits = token.trim_matches('"').strip_prefix("0x");
    // Without an early exit, this loop is vectorised.
    let is_hex =
        |digits: &&str| digits.bytes().fold(true, |all, byte| all & byte.is_ascii_hexdigit());
    let Some(digits) = digits.filter(is_hex) else {
        return Some("expected hexadecimal digits after `0x`".to_owned());
    };
    let bits = component.width().unwrap_or(64);
    let (bytes, each) = (digits.len().div_ceil(2) as u64, u64::from(bits.div_ceil(8)) * parts);
    let all = each.checked_mul(u64::try_from(ty.element_count()?).ok()?)?;
    // Booleans are packed, and some floats are padded.
    let is_plain = bits >= 8 && bits.is_power_of_two();
    (is_plain && bytes != each && bytes != all)
        .then(|| format!("`{ty}` needs {all} bytes, but {bytes} are given"))
}
