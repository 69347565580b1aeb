//! Reads the definition of an op.

use super::{
    Reader, assembly, docs, flag, op_class, op_name, text, trait_name, traits, undecorated,
};
use crate::registry::expr::{Expr, Fact};
use crate::registry::{
    Arity, AttributeDef, DefaultDialect, Group, OpDef, Presence, RegionDef, RegionKind, Relation,
    SuccessorDef,
};
use crate::tablegen::Record;

impl<'a> Reader<'a> {
    pub(super) fn op(&mut self, record: Record<'a>) -> OpDef {
        let mut op = OpDef {
            name: op_name(record),
            class: op_class(record),
            assembly: assembly(record),
            docs: docs(record),
            ..OpDef::default()
        };
        for (name, constraint) in variables(record, "arguments") {
            if constraint.is_a("TypeConstraint") {
                op.operands.push(self.group(name, constraint));
            } else {
                op.attributes.push(self.attribute(name, constraint));
            }
        }
        op.results = variables(record, "results")
            .map(|(name, constraint)| self.group(name, constraint))
            .collect();
        op.regions = variables(record, "regions")
            .map(|(name, constraint)| region(name, constraint))
            .collect();
        op.successors = variables(record, "successors")
            .map(|(name, constraint)| SuccessorDef {
                name,
                variadic: constraint.is_a("VariadicSuccessor"),
            })
            .collect();
        let traits = traits(record);
        for &applied in &traits {
            self.apply_trait(applied, &mut op);
        }
        let code = [text(record, "extraClassDeclaration"), text(record, "extraClassDefinition")]
            .join("\n");
        op.region_kind = region_kind(&op, &code);
        op.default_dialect = default_dialect(&traits, &code);
        op.checks_own_body =
            op.implements("FunctionOpInterface") && overrides(&traits, &code, "verifyBody");
        op
    }

    fn group(&mut self, name: String, constraint: Record<'a>) -> Group {
        let arity = match () {
            _ if constraint.is_a("VariadicOfVariadic") => {
                Arity::Nested(text(constraint, "segmentAttrName").to_owned())
            }
            _ if constraint.is_a("Variadic") => Arity::Variadic,
            _ if constraint.is_a("Optional") => Arity::Optional,
            _ => Arity::One,
        };
        Group { name, constraint: self.constraint(constraint), arity }
    }

    fn attribute(&mut self, name: String, constraint: Record<'a>) -> AttributeDef {
        let presence = match () {
            _ if flag(constraint, "isOptional") => Presence::Optional,
            _ if !text(constraint, "defaultValue").is_empty() => Presence::Defaulted,
            _ => Presence::Required,
        };
        AttributeDef {
            name,
            constraint: self.constraint(constraint),
            presence,
            is_property: constraint.is_a("Property"),
        }
    }

    fn apply_trait(&self, applied: Record<'a>, op: &mut OpDef) {
        if applied.is_a("PredTrait") {
            let relation = self.relation(applied, op);
            op.relations.extend(relation);
        }
        let Some((name, arguments)) = trait_name(applied) else { return };
        let mut classes = arguments.split(',').map(|class| class.trim().to_owned());
        match name {
            "HasParent" => op.parents.extend(classes),
            "SingleBlockImplicitTerminator" => op.implicit_terminator = classes.next(),
            _ => {}
        }
        let names = if applied.is_a("Interface") { &mut op.interfaces } else { &mut op.traits };
        if names.iter().all(|known| known != name) {
            names.push(name.to_owned());
        }
    }

    fn relation(&self, applied: Record<'a>, op: &OpDef) -> Option<Relation> {
        let slot = |field| op.slot(text(applied, field));
        if applied.is_a("AllTypesMatch") {
            let slots = applied.get("values").items().filter_map(|name| op.slot(name.as_str()?));
            return Some(Relation::SameType(slots.collect()));
        } else if applied.is_a("TypesMatchWith") {
            let code = text(applied.get("predicate").as_record()?, "predExpr");
            return Some(Relation::Derived {
                from: slot("lhs")?,
                to: slot("rhs")?,
                transform: self.compile(text(applied, "transformer"), Some(op)),
                exact: code.contains("std::equal_to<>()(") || code.contains("llvm::equal("),
            });
        } else if applied.is_a("ShapedTypeMatchesElementCountAndTypes") {
            let of_this = |fact| Expr::get(fact, Expr::This);
            let transform =
                Expr::Get(Fact::Repeat, vec![of_this(Fact::ElementCount), of_this(Fact::Element)]);
            return Some(Relation::Derived {
                from: slot("shaped")?,
                to: slot("elements")?,
                transform,
                exact: true,
            });
        }
        let predicate = self.predicate(applied, Some(op));
        (predicate != Expr::Unknown)
            .then(|| Relation::Holds { predicate, summary: text(applied, "summary").to_owned() })
    }
}

/// The names and constraints in one of an op's dags.
fn variables<'a>(
    op: Record<'a>,
    field: &'static str,
) -> impl Iterator<Item = (String, Record<'a>)> {
    op.get(field).dag_args().filter_map(|(name, value)| {
        Some((name.unwrap_or_default().to_owned(), undecorated(value.as_record()?)))
    })
}

fn region(name: String, constraint: Record<'_>) -> RegionDef {
    let code =
        constraint.get("predicate").as_record().map_or("", |predicate| text(predicate, "predExpr"));
    let count = |function: &str| {
        let (_, rest) = code.split_once(&format!("{function}($_self,"))?;
        rest.trim_end_matches(')').trim().parse().ok()
    };
    RegionDef {
        name,
        variadic: constraint.is_a("VariadicRegion"),
        min_blocks: count("hasNItems").or(count("hasNItemsOrMore")).unwrap_or(0),
        max_blocks: count("hasNItems").or(count("hasNItemsOrLess")),
    }
}

/// What the method of this name returns, if its whole body is one `return`.
fn returned<'a>(code: &'a str, method: &str) -> Option<&'a str> {
    code.match_indices(method).find_map(|(at, _)| {
        let (_, after) = code[at..].split_once(')')?;
        let (body, _) = after.trim_start().strip_prefix('{')?.split_once('}')?;
        Some(body.trim().strip_prefix("return")?.strip_suffix(';')?.trim())
    })
}

/// Whether the op has its own version of an interface's method.
fn overrides(traits: &[Record<'_>], code: &str, method: &str) -> bool {
    let mut declared = traits.iter().flat_map(|it| it.get("alwaysOverriddenMethods").items());
    code.contains(method) || declared.any(|name| name.as_str() == Some(method))
}

fn region_kind(op: &OpDef, code: &str) -> RegionKind {
    if op.has_trait("HasOnlyGraphRegion") {
        return RegionKind::Graph;
    } else if !op.implements("RegionKindInterface") {
        return RegionKind::ControlFlow;
    }
    let constant = returned(code, "getRegionKind").filter(|value| !value.contains('?'));
    match constant.map(super::last_segment) {
        Some("Graph") => RegionKind::Graph,
        Some("SSACFG") => RegionKind::ControlFlow,
        _ => RegionKind::Unknown,
    }
}

fn default_dialect(traits: &[Record<'_>], code: &str) -> DefaultDialect {
    const METHOD: &str = "getDefaultDialect";
    if traits.iter().all(|applied| text(*applied, "cppInterfaceName") != "OpAsmOpInterface") {
        return DefaultDialect::None;
    }
    match returned(code, METHOD).and_then(|value| value.strip_prefix('"')?.strip_suffix('"')) {
        Some("") => DefaultDialect::None,
        Some(name) => DefaultDialect::Named(name.to_owned()),
        None if overrides(traits, code, METHOD) => DefaultDialect::Unknown,
        None => DefaultDialect::None,
    }
}
