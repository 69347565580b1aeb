//! Builtin types, constants, an op's attributes and locations at a position. The parser keeps no
//! places for most of them, so the text is read again.

use super::generic::listed;
use super::place::Place;
use super::{Mention, Query, Target, tokens};
use crate::base::{Span, count};
use crate::ir::{Attr, AttrKind, ElementsForm, Signedness, Type, TypeKind};
use crate::mlir::lexer::{self, Kind};
use crate::registry::Constraint;

/// How many words before the cursor may start the type that it is in.
const MOST_TRIED: usize = 8;

/// The `"file":line:column` of a location. Both numbers count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourcePosition {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl Query<'_> {
    pub(super) fn builtin_at(&self, offset: u32) -> Option<Mention> {
        let place = self.place(offset + 1)?;
        self.written_at(place, offset).or_else(|| self.attribute_at(place, offset))
    }

    fn written_at(&self, place: Place<'_>, offset: u32) -> Option<Mention> {
        let (text, start) = self.text_around(place, offset)?;
        let before: Vec<_> =
            tokens(&text).take_while(|it| it.span.start + start <= offset).collect();
        before.last().filter(|it| it.span.shifted(start).touches(offset))?;
        let words = before.iter().rev().filter(|it| it.kind == Kind::Word);
        words.take(MOST_TRIED).find_map(|word| {
            let rest = &text[word.span.start as usize..];
            let line = rest.lines().next()?;
            let (attr, length) = self.reparse(place, line, |fragment| fragment.attribute())?;
            let span = Span::new(0, length).shifted(word.span.start + start);
            let attr = self.context.attr(attr);
            let facts = vec![summary(attr).filter(|_| span.touches(offset))?];
            Some(Mention { span, target: Target::Local { code: attr.to_string(), facts } })
        })
    }

    /// One of an op's attributes, or the value of an alias.
    fn attribute_at(&self, place: Place<'_>, offset: u32) -> Option<Mention> {
        let Some(op) = place.statement else {
            let here = self.tree.get(place.placed);
            let alias =
                here.unit.aliases.iter().find(|it| here.shift.span(it.span).touches(offset))?;
            let attr = self.context.attr(alias.value);
            let target = Target::Local { code: attr.to_string(), facts: vec![summary(attr)?] };
            return Some(Mention { span: here.shift.span(alias.span), target });
        };
        let written = op.attrs().filter(|it| it.2.touches(offset) && it.2 != op.span());
        let (name, attr, span) = written.min_by_key(|it| it.2.len())?;
        let constraint = op.info.and_then(|info| {
            Some(
                info.dialect
                    .constraint(info.def.attributes[info.def.attribute_index(name)?].constraint),
            )
        });
        let cases = constraint.and_then(|it| it.syntax.as_enum());
        let case = cases.and_then(|def| def.keyword(attr.enum_value()?));
        let declared =
            constraint.map(|it| format!("Attribute of {}: {}", op.name(), described(it)));
        let code = format!("{name} = {}", case.map_or_else(|| attr.to_string(), str::to_owned));
        let facts = declared.into_iter().chain(summary(attr)).collect();
        Some(Mention { span, target: Target::Local { code, facts } })
    }

    /// The place in another file that the location at the cursor names.
    pub fn source_position(&self, offset: u32) -> Option<SourcePosition> {
        let (text, start) = self.text_around(self.place(offset + 1)?, offset)?;
        let all: Vec<_> = tokens(&text).collect();
        let written = |index: usize| Some(&text[all.get(index)?.span.range()]);
        let number = |index: usize| {
            written(index).filter(|it| *it == ":").and(written(index + 1))?.parse().ok()
        };
        (0..all.len()).filter(|&index| all[index].kind == Kind::String).find_map(|index| {
            let (line, column) = (number(index + 1)?, number(index + 3));
            let keyword = index.checked_sub(2).filter(|&it| written(it) == Some("loc"));
            let last = index + if column.is_some() { 4 } else { 2 };
            let span = all[keyword.unwrap_or(index)].span.to(all[last].span).shifted(start);
            let file = lexer::unquote_text(written(index)?).into_owned();
            span.touches(offset).then_some(SourcePosition {
                file,
                line,
                column: column.unwrap_or(1),
            })
        })
    }
}

/// What fits, in words.
pub(super) fn described(constraint: &Constraint) -> String {
    match constraint.syntax.as_enum() {
        Some(def) => format!("one of {}", listed(def.keywords())),
        None => constraint.description(),
    }
}

/// What a builtin type or attribute is, in words. It never repeats the elements of a constant.
pub(super) fn summary(attr: Attr<'_>) -> Option<String> {
    Some(match attr.kind() {
        AttrKind::Type(ty) => type_summary(attr.context.ty(*ty))?,
        AttrKind::Elements(elements) => {
            let form = match elements.form {
                ElementsForm::Dense => "Dense constant",
                ElementsForm::Splat => "Constant with one value throughout",
                ElementsForm::Sparse => "Sparse constant",
                ElementsForm::Resource => "Constant kept as a resource",
            };
            format!("{form}{}", size(attr.context.ty(elements.ty)).unwrap_or_default())
        }
        AttrKind::DenseArray { length, .. } => {
            format!("Dense array of {}", count(*length as usize, "element"))
        }
        AttrKind::String { value: None, length, .. } => {
            format!("String of {}", count(*length as usize, "byte"))
        }
        AttrKind::AffineMap(map) | AttrKind::IntegerSet(map) => {
            let is_map = attr.affine_map().is_some();
            format!(
                "{} of {} and {}, with {}",
                if is_map { "Affine map" } else { "Integer set" },
                count(map.dims as usize, "dimension"),
                count(map.symbols as usize, "symbol"),
                count(map.results.len(), if is_map { "result" } else { "constraint" })
            )
        }
        AttrKind::Strided { strides, .. } => {
            format!("Strided layout of {}", count(strides.len(), "dimension"))
        }
        _ => return None,
    })
}

fn type_summary(ty: Type<'_>) -> Option<String> {
    let bits = || Some(count(ty.width()? as usize, "bit"));
    Some(match ty.kind() {
        TypeKind::Index => "Integer as wide as the target's addresses".to_owned(),
        TypeKind::None => "The type without values".to_owned(),
        TypeKind::Integer(Signedness::Signless, _) => format!("Signless integer of {}", bits()?),
        TypeKind::Integer(Signedness::Signed, _) => format!("Signed integer of {}", bits()?),
        TypeKind::Integer(Signedness::Unsigned, _) => format!("Unsigned integer of {}", bits()?),
        TypeKind::Float(_) => format!("Floating-point number of {}", bits()?),
        TypeKind::Complex(_) => format!("Complex number with parts of {}", ty.element()?),
        TypeKind::Tuple(types) => format!("Tuple of {}", count(types.len(), "type")),
        TypeKind::Shaped(shaped) => {
            let rank = ty.rank().map_or("unknown rank".to_owned(), |rank| format!("rank {rank}"));
            let size = size(ty).filter(|_| shaped.scalable == 0);
            format!("{:?} of {rank}{}", shaped.container, size.unwrap_or_default())
        }
        _ => return None,
    })
}

/// As in ": 6 elements, 24 bytes".
fn size(ty: Type<'_>) -> Option<String> {
    let elements = usize::try_from(ty.element_count()?).ok()?;
    let width = ty.element()?.width().filter(|width| width % 8 == 0);
    let bytes = width.and_then(|width| elements.checked_mul(width as usize / 8));
    let bytes = bytes.map(|bytes| format!(", {}", count(bytes, "byte")));
    Some(format!(": {}{}", count(elements, "element"), bytes.unwrap_or_default()))
}
