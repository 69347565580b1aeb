//! The dialect's attributes whose syntax is C++. The parameter of an enum is its keyword.

use smallvec::smallvec;

use crate::mlir::dialects::ParseValue;
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::Parameters;

pub const LINKAGES: &[&str] = &[
    "external",
    "available_externally",
    "linkonce",
    "linkonce_odr",
    "weak",
    "weak_odr",
    "appending",
    "internal",
    "private",
    "extern_weak",
    "common",
];
pub const TAIL_CALLS: &[&str] = &["none", "notail", "musttail", "tail"];
#[rustfmt::skip]
pub const CONVENTIONS: &[&str] = &[
    "ccc", "fastcc", "coldcc", "cc_10", "cc_11", "anyregcc", "preserve_mostcc", "preserve_allcc",
    "swiftcc", "cxx_fast_tlscc", "tailcc", "cfguard_checkcc", "swifttailcc", "x86_stdcallcc",
    "x86_fastcallcc", "arm_apcscc", "arm_aapcscc", "arm_aapcs_vfpcc", "msp430_intrcc",
    "x86_thiscallcc", "ptx_kernelcc", "ptx_devicecc", "spir_funccc", "spir_kernelcc",
    "intel_ocl_bicc", "x86_64_sysvcc", "win64cc", "x86_vectorcallcc", "hhvmcc", "hhvm_ccc",
    "x86_intrcc", "avr_intrcc", "avr_builtincc", "amdgpu_vscc", "amdgpu_gscc", "amdgpu_cscc",
    "amdgpu_kernelcc", "x86_regcallcc", "amdgpu_hscc", "msp430_builtincc", "amdgpu_lscc",
    "amdgpu_escc", "aarch64_vectorcallcc", "aarch64_sve_vectorcallcc", "wasm_emscripten_invokecc",
    "amdgpu_gfxcc", "m68k_intrcc",
];

pub fn find(mnemonic: &str) -> Option<ParseValue> {
    Some(match mnemonic {
        "linkage" => |p| keyword(p, LINKAGES),
        "cconv" => |p| keyword(p, CONVENTIONS),
        "tailcallkind" => |p| keyword(p, TAIL_CALLS),
        "framePointerKind" => {
            |p| keyword(p, &["none", "non-leaf", "all", "reserved", "non-leaf-no-reserve"])
        }
        "uwtableKind" => |p| keyword(p, &["none", "sync", "async"]),
        "constant_range" => constant_range,
        _ => return None,
    })
}

/// `<keyword>`, perhaps in quotes.
fn keyword(p: &mut Parser<'_>, keywords: &[&str]) -> Parsed<Parameters> {
    p.within(Kind::Less, |p| {
        let quoted = p.spelling().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let word = match quoted.filter(|word| keywords.contains(word)) {
            Some(word) => p.string().map(|_| word)?,
            None => keywords[p.one_of(keywords)?],
        };
        Ok(smallvec![p.context.string_attr(word)])
    })
}

/// `<i32, 0, 12>`. The bounds may be wider than the integers that we keep.
fn constant_range(p: &mut Parser<'_>) -> Parsed<Parameters> {
    p.within(Kind::Less, |p| {
        let start = p.span();
        if p.context.ty(p.ty()?).known().is_some_and(|ty| !ty.is_integer()) {
            return p.fail(p.since(start), "expected an integer type");
        }
        for _ in 0..2 {
            p.expect(Kind::Comma)?;
            p.eat(Kind::Minus);
            if !p.eat_word("true") && !p.eat_word("false") {
                p.expect(Kind::Integer)?;
            }
        }
        Ok(smallvec![AttrId::UNKNOWN; 2])
    })
}
