//! Types and attributes as text for people: in MLIR's syntax, but cut short when long.

use std::fmt::{self, Display, Formatter, Write};

use super::*;

const LONGEST: usize = 240;

impl Display for Type<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Printer::print(self.context, f, |printer| printer.ty(self.id))
    }
}

impl Display for Attr<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Printer::print(self.context, f, |printer| printer.attr(self.id))
    }
}

/// Displays items with commas between them.
pub struct Listed<I>(pub I);

impl<I: IntoIterator<Item: Display> + Clone> Display for Listed<I> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, item) in self.0.clone().into_iter().enumerate() {
            write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
        }
        Ok(())
    }
}

/// Displays sizes, strides or offsets as `[4, ?]`.
pub struct Shape<'a>(pub &'a [i64]);

impl Display for Shape<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "[{}]", Listed(self.0.iter().map(|&size| Size(size))))
    }
}

/// Displays one size, stride or offset.
pub struct Size(pub i64);

impl Display for Size {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0 == DYNAMIC { f.write_str("?") } else { self.0.fmt(f) }
    }
}

impl Display for AffineExpr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dim(position) => write!(f, "d{position}"),
            Self::Symbol(position) => write!(f, "s{position}"),
            Self::Constant(value) => write!(f, "{value}"),
            Self::Binary(op, sides) => {
                let operator = match op {
                    AffineOp::Add => " + ",
                    AffineOp::Mul => " * ",
                    AffineOp::FloorDiv => " floordiv ",
                    AffineOp::CeilDiv => " ceildiv ",
                    AffineOp::Mod => " mod ",
                };
                for (side, after) in sides.iter().zip([operator, ""]) {
                    match side {
                        Self::Binary(..) if *op != AffineOp::Add => write!(f, "({side}){after}")?,
                        _ => write!(f, "{side}{after}")?,
                    }
                }
                Ok(())
            }
        }
    }
}

impl Display for AffineMap {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "({})", Listed((0..self.dims).map(AffineExpr::Dim)))?;
        if self.symbols > 0 {
            write!(f, "[{}]", Listed((0..self.symbols).map(AffineExpr::Symbol)))?;
        }
        write!(f, " -> ({})", Listed(&self.results))
    }
}

/// Fails once the text is too long, which also bounds the recursion.
struct Printer<'a> {
    context: &'a Context,
    text: String,
}

impl Write for Printer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = LONGEST - self.text.len();
        self.text.push_str(&text[..text.floor_char_boundary(room)]);
        if text.len() <= room { Ok(()) } else { Err(fmt::Error) }
    }
}

impl<'a> Printer<'a> {
    fn print(
        context: &'a Context,
        f: &mut Formatter<'_>,
        body: impl FnOnce(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        let mut printer = Self { context, text: String::new() };
        let rest = if body(&mut printer).is_ok() { "" } else { "..." };
        write!(f, "{}{rest}", printer.text)
    }

    fn list<T: Copy>(
        &mut self,
        (open, close): (&str, &str),
        items: &[T],
        mut print: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        self.write_str(open)?;
        for (index, &item) in items.iter().enumerate() {
            self.write_str(if index == 0 { "" } else { ", " })?;
            print(self, item)?;
        }
        self.write_str(close)
    }

    fn ty(&mut self, id: TypeId) -> fmt::Result {
        match self.context.type_kind(id) {
            TypeKind::Unknown => self.write_str("?"),
            TypeKind::None => self.write_str("none"),
            TypeKind::Index => self.write_str("index"),
            TypeKind::Integer(Signedness::Signless, width) => write!(self, "i{width}"),
            TypeKind::Integer(Signedness::Signed, width) => write!(self, "si{width}"),
            TypeKind::Integer(Signedness::Unsigned, width) => write!(self, "ui{width}"),
            TypeKind::Float(kind) => self.write_str(kind.keyword()),
            TypeKind::Complex(element) => self.list(("complex<", ">"), &[*element], Self::ty),
            TypeKind::Tuple(types) => self.list(("tuple<", ">"), types, Self::ty),
            TypeKind::Function { inputs, results } => {
                self.list(("(", ") -> "), inputs, Self::ty)?;
                match results[..] {
                    [only] if self.context.ty(only).signature().is_none() => self.ty(only),
                    _ => self.list(("(", ")"), results, Self::ty),
                }
            }
            TypeKind::Shaped(shaped) => self.shaped(shaped),
            TypeKind::Dialect(value) => self.dialect_value('!', value),
        }
    }

    fn shaped(&mut self, shaped: &Shaped) -> fmt::Result {
        self.write_str(match shaped.container {
            Container::Tensor => "tensor<",
            Container::MemRef => "memref<",
            Container::Vector => "vector<",
        })?;
        self.write_str(if shaped.shape.is_none() { "*x" } else { "" })?;
        for (dimension, &size) in shaped.shape.iter().flatten().enumerate() {
            match shaped.is_scalable(dimension) {
                true => write!(self, "[{size}]x")?,
                false => write!(self, "{}x", Size(size))?,
            }
        }
        self.ty(shaped.element)?;
        for attr in shaped.layout.into_iter().chain(shaped.memory_space) {
            self.write_str(", ")?;
            self.attr(attr)?;
        }
        self.write_str(">")
    }

    fn dialect_value(&mut self, sigil: char, value: &DialectValue) -> fmt::Result {
        write!(self, "{sigil}{}", self.context.text(value.name))?;
        match (value.spelling, &value.parameters) {
            (Some(spelling), _) => {
                let words: Vec<_> = self.context.text(spelling).split_whitespace().collect();
                self.write_str(&words.join(" "))
            }
            (None, Some(parameters)) => {
                // A lone zero is by far most often a default, as the address space of a pointer is.
                let is_default = |&id: &AttrId| {
                    id == AttrId::ABSENT
                        || parameters.len() == 1 && self.context.attr(id).integer() == Some(0)
                };
                let shown: Vec<_> =
                    parameters.iter().copied().filter(|id| !is_default(id)).collect();
                if shown.is_empty() { Ok(()) } else { self.list(("<", ">"), &shown, Self::attr) }
            }
            (None, None) => self.write_str("<...>"),
        }
    }

    fn typed(&mut self, ty: TypeId, implied: TypeId) -> fmt::Result {
        if ty == implied {
            return Ok(());
        }
        self.write_str(" : ")?;
        self.ty(ty)
    }

    fn attr(&mut self, id: AttrId) -> fmt::Result {
        let context = self.context;
        match context.attr_kind(id) {
            _ if id == AttrId::TRUE || id == AttrId::FALSE => {
                write!(self, "{}", id == AttrId::TRUE)
            }
            AttrKind::Unknown | AttrKind::Absent => self.write_str("?"),
            AttrKind::Unit => self.write_str("unit"),
            AttrKind::Location => self.write_str("loc(...)"),
            AttrKind::Integer { value: Some(value), ty } => {
                write!(self, "{value}")?;
                self.typed(*ty, TypeId::I64)
            }
            AttrKind::Float { bits: Some(bits), ty } => {
                write!(self, "{:?}", f64::from_bits(*bits))?;
                self.typed(*ty, TypeId::F64)
            }
            AttrKind::Integer { ty, .. } | AttrKind::Float { ty, .. } => {
                self.write_str("...")?;
                self.typed(*ty, TypeId::NONE)
            }
            AttrKind::String { value, ty, .. } => {
                write!(self, "{:?}", value.map_or("...", |name| context.text(name)))?;
                self.typed(*ty, TypeId::NONE)
            }
            AttrKind::Type(ty) => self.ty(*ty),
            AttrKind::Array(items) => self.list(("[", "]"), items, Self::attr),
            AttrKind::Dictionary(entries) => {
                self.list(("{", "}"), entries, |this, (key, value)| {
                    write!(this, "{} = ", context.text(key))?;
                    this.attr(value)
                })
            }
            AttrKind::SymbolRef(path) => {
                let names: Vec<_> = path.iter().map(|&name| context.text(name)).collect();
                write!(self, "@{}", names.join("::@"))
            }
            AttrKind::DenseArray { element, values, length } => {
                write!(self, "array<{}", context.ty(*element))?;
                match values {
                    _ if *length == 0 => self.write_str(">"),
                    Some(values) => write!(self, ": {}>", Listed(values)),
                    None => self.write_str(": ...>"),
                }
            }
            AttrKind::Elements(elements) => {
                match (elements.form, elements.integers.as_deref()) {
                    (ElementsForm::Splat, Some([only])) => write!(self, "dense<{only}>")?,
                    (ElementsForm::Sparse, _) => self.write_str("sparse<...>")?,
                    (ElementsForm::Resource, _) => self.write_str("dense_resource<...>")?,
                    _ => self.write_str("dense<...>")?,
                }
                self.typed(elements.ty, TypeId::NONE)
            }
            AttrKind::AffineMap(map) => write!(self, "affine_map<{map}>"),
            AttrKind::IntegerSet(_) => self.write_str("affine_set<...>"),
            AttrKind::Strided { strides, offset: 0 } => write!(self, "strided<{}>", Shape(strides)),
            AttrKind::Strided { strides, offset } => {
                write!(self, "strided<{}, offset: {}>", Shape(strides), Size(*offset))
            }
            AttrKind::Distinct(id) => write!(self, "distinct[{id}]<...>"),
            AttrKind::Dialect { value, ty } => {
                self.dialect_value('#', value)?;
                self.typed(*ty, TypeId::NONE)
            }
        }
    }
}
