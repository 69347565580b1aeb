//! Builtin types.

use super::{Parsed, Parser};
use crate::base::{Diagnostic, Span};
use crate::ir::{
    AttrId, AttrKind, Container, DYNAMIC, Dims, FloatKind, Shaped, Signedness, TypeId, TypeKind,
    TypeList,
};
use crate::mlir::checks;
use crate::mlir::lexer::{self, Kind};
use crate::registry::ValueKind;

const COMPOUND: [&str; 5] = ["tensor", "memref", "vector", "complex", "tuple"];
const WIDEST_INTEGER: u32 = (1 << 24) - 1;

/// The signedness and the digits of a keyword such as `si8`.
fn integer_keyword(word: &str) -> Option<(Signedness, &str)> {
    let (signedness, digits) = match word.as_bytes() {
        [b'i', ..] => (Signedness::Signless, &word[1..]),
        [b's', b'i', ..] => (Signedness::Signed, &word[2..]),
        [b'u', b'i', ..] => (Signedness::Unsigned, &word[2..]),
        _ => return None,
    };
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then_some((signedness, digits))
}

impl Parser<'_> {
    pub fn at_type(&self) -> bool {
        let word = self.spelling();
        match self.kind() {
            Kind::Bang | Kind::LParen => true,
            Kind::Word => {
                integer_keyword(word).is_some()
                    || matches!(word, "index" | "none")
                    || COMPOUND.contains(&word)
                    || FloatKind::from_keyword(word).is_some()
            }
            _ => {
                self.note(|notes| notes.wants_type = true);
                false
            }
        }
    }

    pub fn ty(&mut self) -> Parsed<TypeId> {
        let word = self.spelling();
        let scalar = match self.kind() {
            Kind::Bang => return self.dialect_type(),
            Kind::LParen => return self.nested(Self::function_type),
            Kind::Word => match word {
                "i32" => TypeId::I32,
                "i64" => TypeId::I64,
                "f32" => TypeId::F32,
                "index" => TypeId::INDEX,
                "i1" => TypeId::I1,
                "i8" => TypeId::I8,
                "none" => TypeId::NONE,
                _ if COMPOUND.contains(&word) => return self.nested(Self::compound_type),
                _ => self.rare_scalar(word)?,
            },
            _ => {
                self.note(|notes| notes.wants_type = true);
                return self.expected("a type");
            }
        };
        self.bump();
        Ok(scalar)
    }

    fn rare_scalar(&mut self, word: &str) -> Parsed<TypeId> {
        if let Some((signedness, digits)) = integer_keyword(word) {
            return Ok(match digits.parse().ok().filter(|&width| width <= WIDEST_INTEGER) {
                Some(width) => self.context.make_type(TypeKind::Integer(signedness, width)).id,
                None => self.invalid_type(
                    self.span(),
                    format!("an integer has at most {WIDEST_INTEGER} bits"),
                ),
            });
        }
        FloatKind::from_keyword(word).map(TypeId::float).ok_or_else(|| {
            let error = self.unexpected("a type");
            let keywords = COMPOUND.into_iter().chain(["index", "i1", "i8", "i16", "i32", "i64"]);
            let keywords = keywords.chain(FloatKind::all().map(FloatKind::keyword));
            let error =
                if error.span == self.span() { error.suggest(word, keywords) } else { error };
            // Releases add scalar types, and most are floats with names much like the others.
            let may_be_new = error.span == self.span()
                && (error.fix.is_none() || word.starts_with('f') && word.contains('E'));
            self.lowered(
                error.into(),
                may_be_new && !self.language.registry().is_reference_release(),
            )
        })
    }

    pub(super) fn invalid_type(&mut self, span: Span, message: String) -> TypeId {
        self.report(&checks::INVALID_TYPE, span, message);
        TypeId::UNKNOWN
    }

    /// One or more types with commas between them.
    pub fn types(&mut self) -> Parsed<TypeList> {
        self.separated(Self::ty)
    }

    pub fn colon_type(&mut self) -> Parsed<TypeId> {
        self.expect(Kind::Colon)?;
        self.ty()
    }

    /// What follows a function's arrow: one type, or any number in parentheses.
    pub fn result_types(&mut self) -> Parsed<TypeList> {
        if self.at(Kind::LParen) {
            self.list(Kind::LParen, Self::ty)
        } else {
            Ok(TypeList::from_slice(&[self.ty()?]))
        }
    }

    /// `-> types`, or nothing.
    pub fn optional_arrow_types(&mut self) -> Parsed<TypeList> {
        if self.eat(Kind::Arrow) { self.result_types() } else { Ok(TypeList::new()) }
    }

    /// The inputs and results of a function type, which may be an alias.
    pub fn signature(&mut self) -> Parsed<(TypeList, TypeList)> {
        if self.at(Kind::LParen) {
            let inputs = self.list(Kind::LParen, Self::ty)?;
            self.expect(Kind::Arrow)?;
            return Ok((inputs, self.result_types()?));
        }
        let (start, error) =
            (self.span(), self.unexpected("a function type such as `(i32) -> i32`"));
        let ty = if self.at(Kind::Bang) { self.ty()? } else { return Err(error.into()) };
        let (inputs, results) = self
            .context
            .ty(ty)
            .signature()
            .ok_or(Diagnostic { span: self.since(start), ..error })?;
        Ok((inputs.into(), results.into()))
    }

    fn function_type(&mut self) -> Parsed<TypeId> {
        let (inputs, results) = self.signature()?;
        Ok(self.context.make_type(TypeKind::Function { inputs, results }).id)
    }

    fn compound_type(&mut self) -> Parsed<TypeId> {
        let (word, start) = (self.spelling(), self.bump());
        let kind = match word {
            "tuple" => TypeKind::Tuple(self.list(Kind::Less, Self::ty)?),
            "complex" => TypeKind::Complex(self.within(Kind::Less, Self::ty)?),
            "tensor" => {
                TypeKind::Shaped(self.within(Kind::Less, |this| this.shaped(Container::Tensor))?)
            }
            "memref" => {
                TypeKind::Shaped(self.within(Kind::Less, |this| this.shaped(Container::MemRef))?)
            }
            _ => TypeKind::Shaped(self.within(Kind::Less, |this| this.shaped(Container::Vector))?),
        };
        Ok(match self.flaw(&kind, word) {
            Some(message) => self.invalid_type(self.since(start), message),
            None => self.context.make_type(kind).id,
        })
    }

    fn shaped(&mut self, container: Container) -> Parsed<Shaped> {
        let (shape, scalable) = if container != Container::Vector && self.at(Kind::Star) {
            self.dimension_separator(self.span().end)?;
            (None, 0)
        } else {
            let (shape, scalable) = self.dimensions(container == Container::Vector)?;
            (Some(shape), scalable)
        };
        let element = self.ty()?;
        let mut shaped =
            Shaped { container, shape, scalable, element, layout: None, memory_space: None };
        if container != Container::Vector && self.eat(Kind::Comma) {
            let first = self.attribute()?;
            if container == Container::Tensor {
                shaped.layout = Some(first);
            } else if self.eat(Kind::Comma) {
                (shaped.layout, shaped.memory_space) = (Some(first), Some(self.attribute()?));
            } else if self.is_layout(first) {
                shaped.layout = Some(first);
            } else {
                shaped.memory_space = Some(first);
            }
        }
        if container == Container::MemRef {
            // MLIR drops the defaults, so types that spell them out are the same types.
            let rank = shaped.shape.as_ref().map(|shape| shape.len());
            let is_identity = |id: &mut AttrId| {
                self.context.attr(*id).affine_map().is_some_and(|map| {
                    map.is_identity() && map.symbols == 0 && Some(map.inputs()) == rank
                })
            };
            shaped.layout.take_if(is_identity);
            shaped.memory_space.take_if(|id| self.context.attr(*id).integer() == Some(0));
        }
        Ok(shaped)
    }

    fn is_layout(&self, attr: AttrId) -> bool {
        let attr = self.context.attr(attr);
        let def =
            attr.dialect_name().and_then(|name| self.language.find_value(ValueKind::Attr, name));
        matches!(attr.kind(), AttrKind::AffineMap(_) | AttrKind::Strided { .. })
            || def.is_some_and(|info| info.def.has_trait("MemRefLayoutAttrInterface"))
    }

    /// Sizes that are each followed by `x`, as in `4x?x`, and a bit for each one that is scalable.
    /// This reads characters, since to the lexer `0x4` is a number and `x4xf32` a word.
    pub fn dimensions(&mut self, is_vector: bool) -> Parsed<(Dims, u64)> {
        let (mut shape, mut scalable) = (Dims::new(), 0);
        let bytes = self.text.as_bytes();
        let mut at = self.span().start as usize;
        loop {
            let is_scalable = is_vector && bytes.get(at) == Some(&b'[');
            let start = if is_scalable { lexer::skip_trivia(bytes, at + 1).0 } else { at };
            let mut end =
                start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            if end == start && !is_vector && bytes.get(start) == Some(&b'?') {
                shape.push(DYNAMIC);
                end += 1;
            } else if end == start && !is_scalable {
                if !shape.is_empty() {
                    self.resume_at(at as u32);
                }
                return Ok((shape, scalable));
            } else {
                self.examine(end as u32);
                let Ok(size) = self.text[start..end].parse() else {
                    return self.fail(
                        Span::from(at..end.max(at + 1)),
                        "expected a size that fits in 63 bits",
                    );
                };
                shape.push(size);
            }
            if is_scalable {
                self.resume_at(end as u32);
                end = self.expect(Kind::RSquare)?.end as usize;
                scalable |= 1u64.checked_shl(shape.len() as u32 - 1).unwrap_or(0);
            }
            if bytes.get(end) != Some(&b'x') {
                self.dimension_separator(end as u32)?;
                end = self.previous.start as usize;
            }
            at = lexer::skip_trivia(bytes, end + 1).0;
        }
    }

    /// Sizes with `x` between them and none after, as in `4x?x2`.
    pub fn dimension_list(&mut self) -> Parsed<Dims> {
        let mut shape = Dims::new();
        loop {
            if self.eat(Kind::Question) {
                shape.push(DYNAMIC);
            } else {
                let digits = self.spelling().bytes().take_while(u8::is_ascii_digit).count();
                let Ok(size) = self.spelling()[..digits].parse() else {
                    return self.expected("a size");
                };
                shape.push(size);
                self.resume_at(self.span().start + digits as u32);
            }
            if !self.spelling().starts_with('x') {
                return Ok(shape);
            }
            self.resume_at(self.span().start + 1);
        }
    }

    /// Goes past the `x` that must follow `offset`, though it may be the start of a word.
    pub fn dimension_separator(&mut self, offset: u32) -> Parsed<()> {
        self.resume_at(offset);
        if !self.spelling().starts_with('x') {
            return self.expected("`x` after the size");
        }
        self.resume_at(self.span().start + 1);
        Ok(())
    }

    /// Why MLIR would refuse to build the type.
    fn flaw(&self, kind: &TypeKind, keyword: &str) -> Option<String> {
        let (element, shaped) = match kind {
            TypeKind::Complex(element) => (self.context.ty(*element), None),
            TypeKind::Shaped(shaped) => (self.context.ty(shaped.element), Some(shaped)),
            _ => return None,
        };
        let container = shaped.map(|shaped| shaped.container);
        let holds_aggregates = matches!(container, Some(Container::Tensor | Container::MemRef));
        let fits = match element.kind() {
            TypeKind::Integer(..)
            | TypeKind::Float(_)
            | TypeKind::Unknown
            | TypeKind::Dialect(_) => true,
            TypeKind::Index => container.is_some(),
            TypeKind::Complex(_) => holds_aggregates,
            _ if element.is_vector() => holds_aggregates,
            _ => element.is_memref() && container == Some(Container::MemRef),
        };
        if !fits {
            return Some(format!("a {keyword} cannot have elements of type `{element}`"));
        }
        let shaped = shaped?;
        if shaped.container == Container::Vector && shaped.shape.as_ref()?.contains(&0) {
            return Some("the sizes of a vector must be positive".to_owned());
        }
        let memory_space = shaped.memory_space.map(|id| self.context.attr(id));
        let is_space = |kind: &AttrKind| {
            use AttrKind::*;
            matches!(
                kind,
                Integer { .. } | String { .. } | Dictionary(_) | Dialect { .. } | Unknown
            )
        };
        if let Some(space) = memory_space.filter(|space| !is_space(space.kind())) {
            return Some(format!("`{space}` cannot be a memory space"));
        }
        let layout = self.context.attr(shaped.layout?).known()?;
        let Some(shape) = &shaped.shape else {
            return Some(format!("an unranked {keyword} cannot have a layout or an encoding"));
        };
        let rank = match layout.kind() {
            _ if shaped.container == Container::Tensor => return None,
            AttrKind::AffineMap(map) => map.dims as usize,
            AttrKind::Strided { strides, .. } => strides.len(),
            AttrKind::Dialect { .. } => return None,
            _ => {
                return Some(format!(
                    "`{layout}` is not a layout, and a memref has one memory space"
                ));
            }
        };
        (rank != shape.len()).then(|| {
            format!("the layout has {rank} dimensions, but the memref has rank {}", shape.len())
        })
    }
}
