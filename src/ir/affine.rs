//! Affine expressions and maps.

use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AffineExpr {
    Dim(u32),
    Symbol(u32),
    Constant(i64),
    Binary(AffineOp, Box<[AffineExpr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineOp {
    Add,
    Mul,
    FloorDiv,
    CeilDiv,
    Mod,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AffineMap {
    pub dims: u32,
    pub symbols: u32,
    pub results: Vec<AffineExpr>,
}

/// Coefficients by (is a symbol, position), without zeros, and the constant term.
type Linear = (BTreeMap<(bool, u32), i64>, i64);

impl AffineExpr {
    /// Joins two expressions, folding constants and neutral elements as MLIR does.
    pub fn binary(op: AffineOp, left: Self, right: Self) -> Self {
        use {AffineExpr::Constant, AffineOp::*};
        match (op, left, right) {
            (op, Constant(a), Constant(b)) if op.apply(a, b).is_some() => {
                Constant(op.apply(a, b).unwrap_or_default())
            }
            (Add, Constant(0), other) | (Add, other, Constant(0)) => other,
            (Mul, Constant(1), other) | (Mul | FloorDiv | CeilDiv, other, Constant(1)) => other,
            (Mul, Constant(0), _) | (Mul, _, Constant(0)) | (Mod, _, Constant(1)) => Constant(0),
            (op, left, right) => Self::Binary(op, Box::new([left, right])),
        }
    }

    pub fn negated(self) -> Self {
        Self::binary(AffineOp::Mul, self, Self::Constant(-1))
    }

    /// Whether `test` holds for a dimension, symbol or constant in the expression.
    pub fn any_leaf(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        match self {
            Self::Binary(_, sides) => sides.iter().any(|side| side.any_leaf(test)),
            leaf => test(leaf),
        }
    }

    pub fn uses_dims(&self) -> bool {
        self.any_leaf(&mut |leaf| matches!(leaf, Self::Dim(_)))
    }

    pub fn as_dim(&self) -> Option<u32> {
        match *self {
            Self::Dim(position) => Some(position),
            _ => None,
        }
    }

    /// The value at a point, unless it needs a symbol, overflows or divides by zero.
    pub fn evaluate(&self, dims: &[i64]) -> Option<i64> {
        match self {
            Self::Dim(position) => dims.get(*position as usize).copied(),
            Self::Symbol(_) => None,
            Self::Constant(value) => Some(*value),
            Self::Binary(op, sides) => op.apply(sides[0].evaluate(dims)?, sides[1].evaluate(dims)?),
        }
    }

    /// MLIR simplifies expressions as it builds them, so two that are written differently are
    /// known to differ only if they are different linear functions.
    pub fn same(&self, other: &Self) -> Option<bool> {
        if self == other {
            return Some(true);
        }
        (self.linear()? != other.linear()?).then_some(false)
    }

    fn linear(&self) -> Option<Linear> {
        let (mut terms, constant) = match self {
            Self::Dim(position) => ([((false, *position), 1)].into(), 0),
            Self::Symbol(position) => ([((true, *position), 1)].into(), 0),
            Self::Constant(value) => (BTreeMap::new(), *value),
            Self::Binary(AffineOp::Add, sides) => {
                let ((mut terms, a), (others, b)) = (sides[0].linear()?, sides[1].linear()?);
                for (variable, coefficient) in others {
                    let sum = terms.entry(variable).or_default();
                    *sum = sum.checked_add(coefficient)?;
                }
                (terms, a.checked_add(b)?)
            }
            Self::Binary(AffineOp::Mul, sides) => {
                let ([Self::Constant(factor), other] | [other, Self::Constant(factor)]) = &**sides
                else {
                    return None;
                };
                let (mut terms, constant) = other.linear()?;
                for coefficient in terms.values_mut() {
                    *coefficient = coefficient.checked_mul(*factor)?;
                }
                (terms, constant.checked_mul(*factor)?)
            }
            Self::Binary(..) => return None,
        };
        terms.retain(|_, coefficient| *coefficient != 0);
        Some((terms, constant))
    }
}

impl AffineOp {
    fn apply(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Mul => a.checked_mul(b),
            _ if b < 1 => None,
            Self::FloorDiv => Some(a.div_euclid(b)),
            Self::CeilDiv => Some(a.div_euclid(b) + i64::from(a.rem_euclid(b) != 0)),
            Self::Mod => Some(a.rem_euclid(b)),
        }
    }
}

impl AffineMap {
    pub fn identity(dims: u32) -> Self {
        Self { dims, symbols: 0, results: (0..dims).map(AffineExpr::Dim).collect() }
    }

    pub fn inputs(&self) -> usize {
        (self.dims + self.symbols) as usize
    }

    pub fn is_identity(&self) -> bool {
        self.results.len() == self.dims as usize
            && (0..).zip(&self.results).all(|(position, result)| result.as_dim() == Some(position))
    }

    pub fn same(&self, other: &Self) -> Option<bool> {
        let outline = |map: &Self| (map.dims, map.symbols, map.results.len());
        if outline(self) != outline(other) {
            return Some(false);
        }
        super::all(self.results.iter().zip(&other.results).map(|(a, b)| a.same(b)))
    }
}
