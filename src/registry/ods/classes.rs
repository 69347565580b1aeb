//! The C++ classes that TableGen generates, by name.

use rustc_hash::FxHashMap;

use super::{last_segment, namespace, qualified, text};
use crate::registry::expr::{Class, Scope, folded};
use crate::registry::{OpDef, Slot, class_matches};
use crate::tablegen::{Evaluation, Record};

#[derive(Clone, Copy)]
pub enum Generated<'a> {
    /// A `TypeDef` or an `AttrDef`.
    Value(Record<'a>),
    Interface(Record<'a>),
    Enum(Record<'a>),
    /// The attribute class that stores an enum as an integer.
    EnumAttr,
    /// A class of MLIR's that is written in C++ alone, with the name of its type or attribute.
    Native(&'static str),
}

/// The files of the `llvm` dialect's ops do not include that of its types, so those are here too.
const NATIVE: &[(&str, &str)] = &[
    ("mlir::gpu::AsyncTokenType", "gpu.async.token"),
    ("mlir::gpu::MMAMatrixType", "gpu.mma_matrix"),
    ("mlir::gpu::SparseDnTensorHandleType", "gpu.sparse.dntensor_handle"),
    ("mlir::gpu::SparseSpGEMMOpHandleType", "gpu.sparse.spgemmop_handle"),
    ("mlir::gpu::SparseSpMatHandleType", "gpu.sparse.spmat_handle"),
    ("mlir::LLVM::LLVMArrayType", "llvm.array"),
    ("mlir::LLVM::LLVMFunctionType", "llvm.func"),
    ("mlir::LLVM::LLVMLabelType", "llvm.label"),
    ("mlir::LLVM::LLVMMetadataType", "llvm.metadata"),
    ("mlir::LLVM::LLVMPointerType", "llvm.ptr"),
    ("mlir::LLVM::LLVMStructType", "llvm.struct"),
    ("mlir::LLVM::LLVMTargetExtType", "llvm.target"),
    ("mlir::LLVM::LLVMTokenType", "llvm.token"),
    ("mlir::LLVM::LLVMVoidType", "llvm.void"),
    ("mlir::spirv::ArrayType", "spirv.array"),
    ("mlir::spirv::CooperativeMatrixType", "spirv.coopmatrix"),
    ("mlir::spirv::ImageType", "spirv.image"),
    ("mlir::spirv::MatrixType", "spirv.matrix"),
    ("mlir::spirv::PointerType", "spirv.ptr"),
    ("mlir::spirv::RuntimeArrayType", "spirv.rtarray"),
    ("mlir::spirv::SampledImageType", "spirv.sampled_image"),
    ("mlir::spirv::StructType", "spirv.struct"),
    ("mlir::spirv::TensorArmType", "spirv.arm.tensor"),
    ("mlir::spirv::VerCapExtAttr", "spirv.vce"),
];

/// Full names and what they are, by their last segment.
pub struct Classes<'a>(FxHashMap<String, Vec<(String, Generated<'a>)>>);

impl<'a> Classes<'a> {
    pub fn new(evaluation: &'a Evaluation) -> Self {
        let mut classes = Self(FxHashMap::default());
        for record in evaluation.defs() {
            let named = |field| qualified(namespace(record), text(record, field));
            if record.is_a("AttrOrTypeDef") {
                let is_builtin = record
                    .get("dialect")
                    .as_record()
                    .is_some_and(|owner| text(owner, "name") == "builtin");
                if !is_builtin {
                    classes.add(value_class(record), Generated::Value(record));
                }
            } else if record.is_a("Interface") {
                classes.add(named("cppInterfaceName"), Generated::Interface(record));
            } else if is_enum(record) {
                classes.add(named("className"), Generated::Enum(record));
                if super::flag(record, "genSpecializedAttr") {
                    classes.add(named("specializedAttrClassName"), Generated::EnumAttr);
                }
            }
        }
        for (class, name) in NATIVE.iter().copied() {
            classes.add(class.to_owned(), Generated::Native(name));
        }
        classes
    }

    fn add(&mut self, name: String, class: Generated<'a>) {
        let namesakes = self.0.entry(last_segment(&name).to_owned()).or_default();
        if namesakes.iter().all(|(known, _)| *known != name) {
            namesakes.push((name, class));
        }
    }

    /// The class that `written` means inside `namespace`: found from the innermost namespace
    /// outwards, or else the only one that it can be.
    pub fn find(&self, written: &str, namespace: &str) -> Option<Generated<'a>> {
        let written = written.trim();
        let namesakes = self.0.get(last_segment(written))?;
        let mut outer = if written.starts_with("::") { "" } else { namespace };
        loop {
            let full = qualified(outer, written.trim_start_matches("::"));
            if let Some((_, class)) = namesakes.iter().find(|(name, _)| *name == full) {
                return Some(*class);
            } else if outer.is_empty() {
                break;
            }
            outer = outer.rsplit_once("::").map_or("", |(outer, _)| outer);
        }
        // A bare name may be of a class that is not in TableGen, so only a qualified one is trusted.
        let mut matching = namesakes
            .iter()
            .filter(|(name, _)| written.contains("::") && class_matches(name, written));
        matching.next().filter(|_| matching.next().is_none()).map(|(_, class)| *class)
    }
}

pub fn is_enum(record: Record<'_>) -> bool {
    record.is_a("EnumInfo") || record.is_a("EnumAttrInfo")
}

pub fn value_class(record: Record<'_>) -> String {
    text(record, "cppType").trim_start_matches("::").to_owned()
}

/// `dialect.mnemonic`, unless the def has no mnemonic.
pub fn value_name(record: Record<'_>) -> Option<String> {
    let mnemonic = record.get("mnemonic").as_str().filter(|mnemonic| !mnemonic.is_empty())?;
    Some(format!("{}.{mnemonic}", text(record.get("dialect").as_record()?, "name")))
}

/// The names that a predicate of one dialect, and perhaps of one op, can use.
pub struct Names<'a> {
    pub classes: &'a Classes<'a>,
    pub namespace: &'a str,
    pub op: Option<&'a OpDef>,
}

impl Scope for Names<'_> {
    fn class(&self, path: &str) -> Option<Class> {
        match self.classes.find(path, self.namespace)? {
            Generated::Value(record) => value_name(record).map(Class::Def),
            Generated::Native(name) => Some(Class::Def(name.to_owned())),
            Generated::Interface(record) => {
                Some(Class::Trait(text(record, "cppInterfaceName").to_owned()))
            }
            Generated::Enum(_) | Generated::EnumAttr => None,
        }
    }

    fn slot(&self, folded_name: &str) -> Option<Slot> {
        let op = self.op?;
        op.slots().find(|&slot| folded(op.slot_name(slot)) == folded_name)
    }
}
