//! The `xegpu` dialect.

use smallvec::smallvec;

use super::ParseValue;
use super::prelude::*;
use crate::ir::AttrKind;
use crate::mlir::parser::Parameters;
use crate::registry::ValueKind;

pub const MODULE: Module = Module {
    name: "xegpu",
    directive: |name| (name == "OptionalDynamicIndexList").then_some(offsets as Directive),
    value,
    ..Module::EMPTY
};

fn offsets(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    if p.at(Kind::LSquare) { shapes::lists::dynamic_index_list(p, arguments) } else { Ok(()) }
}

fn value(kind: ValueKind, mnemonic: &str) -> Option<ParseValue> {
    Some(match (kind, mnemonic) {
        (ValueKind::Type, "tensor_desc") => |p| p.within(Kind::Less, tensor_descriptor),
        (ValueKind::Type, "mem_desc") => |p| p.within(Kind::Less, memory_descriptor),
        (ValueKind::Attr, "mem_layout") => |p| p.within(Kind::Less, memory_layout),
        _ => return None,
    })
}

/// `8x16xf32`, then an encoding and a layout in any order.
fn tensor_descriptor(p: &mut Parser<'_>) -> Parsed<Parameters> {
    const BLOCK: &str = "xegpu.block_tdesc_attr";
    let context = p.context;
    let ((shape, _), element) = (p.dimensions(false)?, p.ty()?);
    let mut encoding = context.dialect_attr(BLOCK, &[AttrId::UNKNOWN; 3]);
    let mut layout = AttrId::ABSENT;
    while p.eat(Kind::Comma) {
        let (start, attr) = (p.span(), context.attr(p.attribute()?));
        match attr.dialect_name() {
            Some(BLOCK | "xegpu.scatter_tdesc_attr") => encoding = attr.id,
            Some("xegpu.layout" | "xegpu.slice") => layout = attr.id,
            _ if attr.known().is_none() => (encoding, layout) = (attr.id, attr.id),
            _ => return p.fail(p.since(start), "expected an encoding or a layout of `xegpu`"),
        }
    }
    let shape = context.dense_array_attr(&shape, TypeId::I64);
    Ok(smallvec![shape, context.ty(element).to_attr().id, encoding, layout])
}

/// `8x16xf32`, then perhaps a layout.
fn memory_descriptor(p: &mut Parser<'_>) -> Parsed<Parameters> {
    let (shape, element) = shapes::dimensions::static_shape(p)?;
    let layout = if p.eat(Kind::Comma) { p.attribute()? } else { AttrId::ABSENT };
    let shape = p.context.dense_array_attr(&shape, TypeId::I64);
    Ok(smallvec![shape, p.context.ty(element).to_attr().id, layout])
}

/// `stride = [1, 16], block = [8, 8]`.
fn memory_layout(p: &mut Parser<'_>) -> Parsed<Parameters> {
    let (start, context) = (p.span(), p.context);
    let mut entries = p.separated(|p| {
        let key = context.name(p.word()?);
        p.expect(Kind::Equal)?;
        Ok((key, p.attribute()?))
    })?;
    entries.sort_by_key(|&(key, _)| context.text(key));
    if let Some(pair) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return p.fail(p.since(start), format!("`{}` is given twice", context.text(pair[0].0)));
    }
    Ok(smallvec![context.make_attr(AttrKind::Dictionary(entries.into_boxed_slice())).id])
}
