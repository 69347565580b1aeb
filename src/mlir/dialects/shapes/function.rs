//! Functions, calls and returns.

use crate::ir::TypeList;
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::Argument;
use crate::mlir::view::Value;

/// `(%a: i32 {attr}, ...) -> (i32 {attr})`. Either all the arguments have names or none does.
#[derive(Default)]
pub struct Signature {
    pub arguments: Vec<Argument>,
    pub inputs: TypeList,
    pub results: TypeList,
    pub is_variadic: bool,
    /// A dictionary for each input and each result, or none if all would be empty.
    input_attrs: Vec<AttrId>,
    result_attrs: Vec<AttrId>,
}

/// `private @name(%a: i32) -> i32 attributes {...} {...}`.
pub fn parse(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    visibility(p);
    p.parse_attr("sym_name", Parser::symbol_name)?;
    let signature = signature(p, false)?;
    let ty = p.context.function_type(&signature.inputs, &signature.results);
    signature.store(p, ty.to_attr().id);
    p.attr_dict_with_keyword()?;
    optional_body(p, &signature.arguments)
}

/// `public`, `private` or `nested`, if one is there.
pub fn visibility(p: &mut OpParser<'_, '_>) {
    let (start, word) = (p.span(), p.spelling());
    if ["private", "public", "nested"].iter().any(|it| p.at_word(it)) {
        p.bump();
        let value = p.context.string_attr(word);
        p.set_attr_since("sym_visibility", value, start);
    }
}

pub fn optional_body(p: &mut OpParser<'_, '_>, arguments: &[Argument]) -> Parsed<()> {
    if p.at(Kind::LBrace) && arguments.is_empty() && p.peek() == Kind::RBrace {
        return p
            .fail(p.span(), "the body of a function cannot be empty; a declaration has no braces");
    }
    if p.at_region() { p.region(0, arguments) } else { Ok(()) }
}

pub fn signature(p: &mut Parser<'_>, may_be_variadic: bool) -> Parsed<Signature> {
    let mut signature = Signature::default();
    p.list(Kind::LParen, |p| {
        if signature.is_variadic {
            return p.fail(p.span(), "`...` must be the last argument");
        } else if may_be_variadic && p.eat(Kind::Ellipsis) {
            signature.is_variadic = true;
            return Ok(());
        }
        let is_named = if signature.inputs.is_empty() {
            p.at(Kind::Value)
        } else {
            !signature.arguments.is_empty()
        };
        let name = if is_named { Some(p.argument_name()?) } else { None };
        let ty = if is_named { p.colon_type()? } else { p.ty()? };
        signature.arguments.extend(name.map(|name| name.typed(ty)));
        signature.inputs.push(ty);
        attributes(p, signature.inputs.len(), &mut signature.input_attrs)?;
        p.trailing_location()
    })?;
    if p.eat(Kind::Arrow) {
        (signature.results, signature.result_attrs) = results(p)?;
    }
    Ok(signature)
}

/// What follows the arrow: one type, or types with attributes in parentheses.
pub fn results(p: &mut Parser<'_>) -> Parsed<(TypeList, Vec<AttrId>)> {
    if !p.at(Kind::LParen) {
        return Ok((TypeList::from_slice(&[p.ty()?]), Vec::new()));
    }
    types_with_attributes(p)
}

/// `(i32 {attr}, f32)`.
pub fn types_with_attributes(p: &mut Parser<'_>) -> Parsed<(TypeList, Vec<AttrId>)> {
    let (mut count, mut attrs) = (0, Vec::new());
    let types = p.list(Kind::LParen, |p| {
        let ty = p.ty()?;
        count += 1;
        attributes(p, count, &mut attrs).map(|()| ty)
    })?;
    Ok((types, attrs))
}

/// The optional dictionary of the last of `count` types.
fn attributes(p: &mut Parser<'_>, count: usize, all: &mut Vec<AttrId>) -> Parsed<()> {
    let own = if p.at(Kind::LBrace) { Some(p.attribute()?) } else { None };
    if own.is_some() || !all.is_empty() {
        let empty = p.context.make_attr(crate::ir::AttrKind::Dictionary(Box::default())).id;
        all.resize(count - 1, empty);
        all.push(own.unwrap_or(empty));
    }
    Ok(())
}

impl Signature {
    /// Sets `function_type`, and the attributes of the arguments and results.
    pub fn store(&self, p: &mut OpParser<'_, '_>, function_type: AttrId) {
        p.set_attr("function_type", function_type);
        for (key, attrs) in [("arg_attrs", &self.input_attrs), ("res_attrs", &self.result_attrs)] {
            if !attrs.is_empty() {
                let attr = p.context.array_attr(attrs);
                p.set_attr(key, attr);
            }
        }
    }
}

/// The inputs and results of a function whose type is builtin.
pub fn signature_of<'a>(function: Op<'a>) -> Option<(&'a [TypeId], &'a [TypeId])> {
    function.attr("function_type")?.as_type()?.signature()
}

/// The operands of a terminator must be the results of the function that holds it.
pub fn verify_return(op: Op<'_>) -> Option<()> {
    let function = op.parent()?;
    let (_, results) = signature_of(function)?;
    op.require_types(
        "operand",
        &op.operands(),
        results.iter().copied(),
        ("the function's signature", function.attr_span("sym_name")),
    )
}

/// `arguments` and the op's results must fit the signature of `callee`.
pub fn verify_call<'a>(op: Op<'a>, arguments: &[Value<'a>], callee: Op<'a>) -> Option<()> {
    let ((inputs, results), name) = (signature_of(callee)?, callee.attr("sym_name")?.string()?);
    let source = (format_args!("`@{name}`"), callee.attr_span("sym_name"));
    op.require_types("argument", arguments, inputs.iter().copied(), source)?;
    op.require_types("result", &op.results(), results.iter().copied(), source)
}

/// A function without a body cannot be public.
pub fn verify_declaration(op: Op<'_>) -> Option<()> {
    let is_public =
        op.attr("sym_visibility").is_none_or(|visibility| visibility.string() == Some("public"));
    if !is_public || op.regions().any(|region| !region.is_empty()) {
        return Some(());
    }
    let message = format!("`{}` has no body, so it must be `private`", op.name());
    let error =
        crate::base::Diagnostic::new(&crate::mlir::checks::INVALID_SYMBOL, op.span(), message);
    let is_plain = !op.is_generic() && op.attr("sym_visibility").is_none();
    op.report(if is_plain {
        error.safe_fix("Make it private", crate::base::Span::at(op.span().end), " private")
    } else {
        error
    })
}
