//! Addresses of upstream definitions at mlir.llvm.org.

use crate::registry::{Item, Registry, dialect_of};

const DOCS: &str = "https://mlir.llvm.org/docs";

pub(super) fn address(registry: &Registry, item: Item<'_>) -> Option<String> {
    let (name, anchor) = match item {
        Item::Pass(name) => {
            // The page is generated from TableGen, so it lacks the passes that are only in C++.
            let passes = registry.passes();
            let is_listed = passes.is_upstream(name) && passes.get(name)?.record.is_some();
            return is_listed.then(|| format!("{DOCS}/Passes/#-{name}"));
        }
        Item::Dialect(name) => (name, String::new()),
        Item::Op(name) => {
            let class = &registry.op(name)?.1.class;
            let class = class.trim_start_matches("::").trim_start_matches("mlir::");
            (name, format!("#{name}-{class}").replace(['.', ':'], "").to_lowercase())
        }
        Item::Value(kind, name) => {
            let class = registry.value(kind, name)?.1.class.rsplit("::").next()?;
            (name, format!("#{}", class.to_lowercase()))
        }
    };
    let dialect = Some(dialect_of(name)).filter(|dialect| registry.is_upstream(dialect))?;
    Some(match page(dialect) {
        Some(page) => format!("{DOCS}/Dialects/{page}/{anchor}"),
        None => format!("{DOCS}/Dialects/"),
    })
}

/// Pages are named in MLIR's build files, by no rule.
fn page(dialect: &str) -> Option<&'static str> {
    Some(match dialect {
        "acc" => "OpenACCDialect",
        "affine" => "Affine",
        "amdgpu" => "AMDGPU",
        "arith" => "ArithOps",
        "arm_neon" => "ArmNeon",
        "arm_sme" => "ArmSME",
        "arm_sve" => "ArmSVE",
        "async" => "AsyncDialect",
        "bufferization" => "BufferizationOps",
        "builtin" => "Builtin",
        "cf" => "ControlFlowDialect",
        "complex" => "ComplexOps",
        "dlti" => "DLTIDialect",
        "emitc" => "EmitC",
        "func" => "Func",
        "gpu" => "GPU",
        "index" => "IndexOps",
        "irdl" => "IRDL",
        "linalg" => "Linalg",
        "llvm" => "LLVM",
        "math" => "MathOps",
        "memref" => "MemRef",
        "ml_program" => "MLProgramOps",
        "mpi" => "MPI",
        "nvgpu" => "NVGPU",
        "nvvm" => "NVVMDialect",
        "omp" => "OpenMPDialect",
        "pdl" => "PDLOps",
        "pdl_interp" => "PDLInterpOps",
        "ptr" => "PtrOps",
        "quant" => "QuantDialect",
        "rocdl" => "ROCDLDialect",
        "scf" => "SCFDialect",
        "shape" => "ShapeDialect",
        "shard" => "Shard",
        "smt" => "SMT",
        "sparse_tensor" => "SparseTensorOps",
        "spirv" => "SPIR-V",
        "tensor" => "TensorOps",
        "tosa" => "TOSA",
        "transform" => "Transform",
        "ub" => "UBOps",
        "vector" => "Vector",
        "xegpu" => "XeGPU",
        _ => return None,
    })
}
