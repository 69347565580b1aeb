//! Reads constraints on types, attributes and properties.

use super::classes::{Names, is_enum};
use super::{Reader, flag, records, text};
use crate::registry::expr::{self, Expr};
use crate::registry::{Constraint, ConstraintId, OpDef, Syntax};
use crate::tablegen::Record;

impl<'a> Reader<'a> {
    pub(super) fn constraint(&mut self, record: Record<'a>) -> ConstraintId {
        if let Some(&id) = self.constraints.get(&record.id()) {
            return id;
        }
        let constraint = self.read_constraint(record);
        let id = self.dialect.intern(constraint);
        self.constraints.insert(record.id(), id);
        id
    }

    pub(super) fn read_constraint(&self, record: Record<'a>) -> Constraint {
        let base = unwrapped(record);
        let builder = |record| Some(text(record, "builderCall")).filter(|code| !code.is_empty());
        let (syntax, builder) = if record.is_a("Property") {
            (self.property_syntax(record), None)
        } else if record.is_a("TypeConstraint") {
            (self.type_syntax(record), builder(base))
        } else {
            (self.attr_syntax(record), record.get("valueType").as_record().and_then(builder))
        };
        let predicate = match () {
            _ if record.is_a("Property") => Expr::Unknown,
            // The class of such an enum accepts what its plain integer form does.
            _ if is_enum(base) && flag(base, "genSpecializedAttr") => base
                .get("baseAttrClass")
                .as_record()
                .map_or(Expr::Unknown, |plain| self.predicate(plain, None)),
            _ => self.predicate(record, None),
        };
        let name = if base.is_anonymous() { "" } else { base.name() };
        Constraint {
            name: name.to_owned(),
            predicate,
            build: builder.map(|code| self.compile(code, None)),
            summary: if matches!(syntax, Syntax::Unknown) { "" } else { text(base, "summary") }
                .to_owned(),
            syntax,
        }
    }

    /// The `predicate` field of a constraint or a trait.
    pub(super) fn predicate(&self, record: Record<'a>, op: Option<&OpDef>) -> Expr {
        match record.get("predicate").as_record() {
            Some(predicate) => {
                expand(predicate, 0).map_or(Expr::Unknown, |code| self.compile(&code, op))
            }
            None => Expr::Bool(true),
        }
    }

    pub(super) fn compile(&self, code: &str, op: Option<&OpDef>) -> Expr {
        expr::compile(
            code,
            &Names { classes: self.classes, namespace: &self.dialect.namespace, op },
        )
    }
}

/// The constraint inside wrappers that only make it optional or variadic, or give it a default.
pub(super) fn unwrapped(mut record: Record<'_>) -> Record<'_> {
    const WRAPPERS: [&str; 7] = [
        "Variadic",
        "Optional",
        "OptionalAttr",
        "DefaultValuedAttr",
        "DefaultValuedOptionalAttr",
        "DefaultValuedProp",
        "OptionalProp",
    ];
    while WRAPPERS.iter().any(|wrapper| record.is_a(wrapper)) {
        match ["baseType", "baseAttr", "baseProperty"]
            .iter()
            .find_map(|field| record.get(field).as_record())
        {
            Some(base) => record = base,
            None => break,
        }
    }
    record
}

/// The C++ that `mlir-tblgen` would write for a predicate; `None` if that is absurdly large.
fn expand(predicate: Record<'_>, depth: u32) -> Option<String> {
    const LONGEST: usize = 1 << 18;
    if predicate.is_a("CPred") {
        return Some(text(predicate, "predExpr").to_owned());
    }
    let (mut children, mut length) = (Vec::new(), 0);
    for child in records(predicate, "children") {
        let code = (depth < 100).then(|| expand(child, depth + 1))??;
        length += code.len();
        children.push((length < LONGEST).then_some(code)?);
    }
    let joined = |operator, empty: &str| match children.is_empty() {
        true => empty.to_owned(),
        false => format!("(({}))", children.join(operator)),
    };
    Some(match predicate.get("kind").as_record()?.name() {
        "PredCombinerAnd" => joined(") && (", "true"),
        "PredCombinerOr" => joined(") || (", "false"),
        "PredCombinerNot" => format!("!({})", children.first()?),
        "PredCombinerConcat" => {
            [text(predicate, "prefix"), children.first()?, text(predicate, "suffix")].concat()
        }
        "PredCombinerSubstLeaves" => {
            let (code, pattern, replacement) =
                (children.first()?, text(predicate, "pattern"), text(predicate, "replacement"));
            let fits =
                !pattern.is_empty() && code.matches(pattern).count() * replacement.len() < LONGEST;
            fits.then(|| code.replace(pattern, replacement))?
        }
        _ => return None,
    })
}
