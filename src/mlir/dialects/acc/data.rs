//! The rules of the ops that move a variable to or from the device.

use crate::mlir::dialects::prelude::*;
use crate::registry::ValueKind;

pub fn verify(op: Op<'_>) -> Option<()> {
    let mnemonic = op.info?.mnemonic();
    shapes::atomic_constructs::addresses(op, &["var", "accVar"])?;
    if let Some((clause, allowed)) = clause(op).zip(clauses_of(mnemonic)) {
        let is_free = mnemonic == "copyin"
            && op.attr("implicit").is_some_and(|implicit| implicit.boolean() != Some(false));
        let fits = is_free || allowed.split(' ').any(|allowed| allowed == clause);
        op.require(fits, format_args!("cannot stand for the clause `acc_{clause}`"))?;
    }
    let variable = op.ty("var").filter(|_| mnemonic != "getdeviceptr")?;
    // Another type may know how to map itself.
    let is_pointer = variable.is_memref() || variable.dialect_name() == Some("llvm.ptr");
    if let Some(pointee) = op.attr("varType").and_then(|pointee| pointee.as_type()) {
        op.require(
            !is_pointer || pointee.same(variable) != Some(true),
            "needs `varType` to be what its variable points to, not the variable's own type",
        )?;
    }
    match mnemonic {
        "private" | "firstprivate" | "reduction" => {
            if is_pointer && op.attr("recipe").is_none() {
                op.fail("needs a `recipe`")?;
            }
            op.symbol_of("recipe", &[&format!("acc.{mnemonic}.recipe")]).map(drop)
        }
        "firstprivate_map" => Some(()),
        _ => op.require_type("its variable on the device", op.ty("accVar")?, variable),
    }
}

/// The clause that the op says it comes from, without its `acc_`.
fn clause(op: Op<'_>) -> Option<&str> {
    let info = op.world.language.find_value(ValueKind::Attr, "acc.data_clause")?;
    let cases =
        info.dialect.constraint(info.def.parameters.first()?.constraint).syntax.as_enum()?;
    cases.keyword(op.attr("dataClause")?.enum_value()?)?.strip_prefix("acc_")
}

/// The clauses that an op can come from.
fn clauses_of(mnemonic: &str) -> Option<&str> {
    Some(match mnemonic {
        "getdeviceptr" => return None,
        "cache" => "cache cache_readonly",
        "copyin" => "copyin copyin_readonly copy reduction",
        "copyout" => "copyout copyout_zero copy reduction",
        "create" => "create create_zero copyout copyout_zero",
        "delete" => {
            "delete create create_zero copyin copyin_readonly present no_create \
             declare_device_resident declare_link"
        }
        "detach" => "detach attach",
        "firstprivate_map" => "firstprivate",
        "nocreate" => "no_create",
        "update_host" => "update_host update_self",
        own => own,
    })
}
