//! Affine maps, sets and expressions.

use super::{Operand, Operands, Parsed, Parser};
use crate::base::Diagnostic;
use crate::ir::{AffineExpr, AffineMap, AffineOp};
use crate::mlir::checks;
use crate::mlir::lexer::Kind;

/// The values in affine expressions such as `%i + symbol(%n)`, each once.
#[derive(Default)]
pub struct AffineOperands {
    pub dims: Operands,
    pub symbols: Operands,
    /// Later mentions of those values.
    pub repeats: Operands,
}

enum Variables<'a, 'v> {
    Declared(&'v [(&'a str, AffineExpr)]),
    Values(&'v mut AffineOperands),
}

/// Sums nest to the left, and whatever walks them recurses.
const MOST_TERMS: usize = 20_000;

impl<'a> Parser<'a> {
    /// `(d0)[s0] -> (d0 + s0)`.
    pub fn affine_map(&mut self) -> Parsed<AffineMap> {
        self.declared_map(Kind::Arrow, Self::affine_sum)
    }

    /// `(d0)[s0] : (d0 - s0 >= 0)`.
    pub(super) fn affine_set(&mut self) -> Parsed<AffineMap> {
        self.declared_map(Kind::Colon, |this, variables| {
            let left = this.affine_sum(variables)?;
            let is_upper_bound = this.one_of(&[">", "<", "="])? == 1;
            this.expect(Kind::Equal)?;
            let difference =
                AffineExpr::binary(AffineOp::Add, left, this.affine_sum(variables)?.negated());
            Ok(if is_upper_bound { difference.negated() } else { difference })
        })
    }

    /// One expression over `names`, which the caller's own syntax has declared.
    pub fn affine_expr_of_names(&mut self, names: &[(&'a str, AffineExpr)]) -> Parsed<AffineExpr> {
        self.affine_sum(&mut Variables::Declared(names))
    }

    /// One expression over values, which it adds to `operands`.
    pub fn affine_expr_of_values(&mut self, operands: &mut AffineOperands) -> Parsed<AffineExpr> {
        self.affine_sum(&mut Variables::Values(operands))
    }

    /// Expressions over values, in the brackets that `open` starts.
    pub fn affine_map_of_values(&mut self, open: Kind) -> Parsed<(AffineMap, AffineOperands)> {
        let mut operands = AffineOperands::default();
        let results = self.list(open, |this| this.affine_expr_of_values(&mut operands))?.into_vec();
        Ok((
            AffineMap {
                dims: operands.dims.len() as u32,
                symbols: operands.symbols.len() as u32,
                results,
            },
            operands,
        ))
    }

    fn declared_map(
        &mut self,
        separator: Kind,
        result: fn(&mut Self, &mut Variables<'a, '_>) -> Parsed<AffineExpr>,
    ) -> Parsed<AffineMap> {
        let mut names: Vec<(&str, AffineExpr)> = Vec::new();
        let mut declare = |this: &mut Self, open, variable: fn(u32) -> AffineExpr| {
            let before = names.len();
            this.list(open, |this| {
                let (span, name) = (this.span(), this.word()?);
                if names.len() >= MOST_TERMS {
                    return Err(this.too_many_terms().into());
                } else if names.iter().any(|(known, _)| *known == name) {
                    return Err(Diagnostic::new(
                        &checks::INVALID_AFFINE,
                        span,
                        format!("`{name}` is declared twice"),
                    )
                    .into());
                }
                names.push((name, variable((names.len() - before) as u32)));
                Ok(())
            })
            .map(|declared| declared.len() as u32)
        };
        let dims = declare(self, Kind::LParen, AffineExpr::Dim)?;
        let symbols = if self.at(Kind::LSquare) {
            declare(self, Kind::LSquare, AffineExpr::Symbol)?
        } else {
            0
        };
        self.expect(separator)?;
        let results =
            self.list(Kind::LParen, |this| result(this, &mut Variables::Declared(&names)))?;
        Ok(AffineMap { dims, symbols, results: results.into_vec() })
    }

    fn too_many_terms(&self) -> Diagnostic {
        Diagnostic::new(
            &checks::LIMIT,
            self.span(),
            format!("an affine expression has at most {MOST_TERMS} terms"),
        )
    }

    fn affine_sum(&mut self, variables: &mut Variables<'a, '_>) -> Parsed<AffineExpr> {
        let mut sum = self.affine_product(variables)?;
        for _ in 0..MOST_TERMS {
            let term = match self.kind() {
                Kind::Plus if self.eat(Kind::Plus) => self.affine_product(variables)?,
                Kind::Minus if self.eat(Kind::Minus) => self.affine_product(variables)?.negated(),
                _ => return Ok(sum),
            };
            sum = AffineExpr::binary(AffineOp::Add, sum, term);
        }
        Err(self.too_many_terms().into())
    }

    fn affine_product(&mut self, variables: &mut Variables<'a, '_>) -> Parsed<AffineExpr> {
        let mut product = self.affine_operand(variables)?;
        for _ in 0..MOST_TERMS {
            let operator = self.spelling();
            let op = match operator {
                "*" => AffineOp::Mul,
                "floordiv" => AffineOp::FloorDiv,
                "ceildiv" => AffineOp::CeilDiv,
                "mod" => AffineOp::Mod,
                _ => return Ok(product),
            };
            let span = self.bump();
            let factor = self.affine_operand(variables)?;
            // A sum such as `d0 - d0` may have no dimension left once MLIR has simplified it.
            if factor.as_dim().is_some() && (op != AffineOp::Mul || product.as_dim().is_some()) {
                let side = if op == AffineOp::Mul { "one side" } else { "the right side" };
                let message = format!(
                    "this is not affine: {side} of `{operator}` must be a constant or a symbol"
                );
                self.report(&checks::INVALID_AFFINE, span, message);
            }
            product = AffineExpr::binary(op, product, factor);
        }
        Err(self.too_many_terms().into())
    }

    fn affine_operand(&mut self, variables: &mut Variables<'a, '_>) -> Parsed<AffineExpr> {
        match (self.kind(), &mut *variables) {
            (Kind::Integer, _) => {
                let (span, value) = (self.span(), self.integer()?);
                if value < 0 {
                    self.fail(span, "this constant is too large for an index")
                } else {
                    Ok(AffineExpr::Constant(value))
                }
            }
            (Kind::LParen, _) => {
                self.nested(|this| this.within(Kind::LParen, |this| this.affine_sum(variables)))
            }
            (Kind::Minus, _) => {
                self.bump();
                Ok(self.nested(|this| this.affine_operand(variables))?.negated())
            }
            (Kind::Word, Variables::Declared(names)) => {
                let (name, span) = (self.spelling(), self.bump());
                let found = names
                    .iter()
                    .find(|(known, _)| *known == name)
                    .map(|(_, variable)| variable.clone());
                found.ok_or_else(|| {
                    let error = Diagnostic::new(
                        &checks::INVALID_AFFINE,
                        span,
                        format!("`{name}` is not a dimension or a symbol here"),
                    );
                    error.suggest(name, names.iter().map(|(known, _)| known)).into()
                })
            }
            (Kind::Value, Variables::Values(operands)) => {
                Ok(operands.variable(self.operand()?, false))
            }
            (Kind::Word, Variables::Values(operands)) if self.eat_word("symbol") => {
                Ok(operands.variable(self.within(Kind::LParen, Self::operand)?, true))
            }
            _ => self.expected("an affine expression"),
        }
    }
}

impl AffineOperands {
    /// The first mention of a value decides whether it is a dimension or a symbol.
    fn variable(&mut self, operand: Operand, is_symbol: bool) -> AffineExpr {
        let find = |known: &Operands| {
            known
                .iter()
                .position(|known| (known.name, known.number) == (operand.name, operand.number))
        };
        let (list, variable) = match (find(&self.dims), find(&self.symbols)) {
            (Some(position), _) => (&mut self.repeats, AffineExpr::Dim(position as u32)),
            (_, Some(position)) => (&mut self.repeats, AffineExpr::Symbol(position as u32)),
            _ if is_symbol => {
                let position = self.symbols.len() as u32;
                (&mut self.symbols, AffineExpr::Symbol(position))
            }
            _ => {
                let position = self.dims.len() as u32;
                (&mut self.dims, AffineExpr::Dim(position))
            }
        };
        list.push(operand);
        variable
    }
}
