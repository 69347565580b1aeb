//! The builtin floating-point types.

/// One of the builtin floating-point types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatKind(u8);

/// Keyword and width in bits.
const FLOATS: [(&str, u32); 18] = [
    ("f16", 16),
    ("f32", 32),
    ("f64", 64),
    ("bf16", 16),
    ("tf32", 19),
    ("f80", 80),
    ("f128", 128),
    ("f4E2M1FN", 4),
    ("f6E2M3FN", 6),
    ("f6E3M2FN", 6),
    ("f8E3M4", 8),
    ("f8E4M3", 8),
    ("f8E4M3B11FNUZ", 8),
    ("f8E4M3FN", 8),
    ("f8E4M3FNUZ", 8),
    ("f8E5M2", 8),
    ("f8E5M2FNUZ", 8),
    ("f8E8M0FNU", 8),
];

impl FloatKind {
    pub const F16: Self = Self(0);
    pub const F32: Self = Self(1);
    pub const F64: Self = Self(2);
    pub const BF16: Self = Self(3);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..FLOATS.len() as u8).map(Self)
    }

    pub fn from_keyword(keyword: &str) -> Option<Self> {
        Self::all().find(|kind| kind.keyword() == keyword)
    }

    pub fn keyword(self) -> &'static str {
        FLOATS[self.index()].0
    }

    pub fn width(self) -> u32 {
        FLOATS[self.index()].1
    }

    pub(super) const fn index(self) -> usize {
        self.0 as usize
    }
}
