//! Puts a predicate into words, for constraints that come with no prose.

use super::{Class, Expr, Fact, Operator};

impl Expr {
    /// What satisfies the predicate; `None` if that cannot be said.
    pub fn describe(&self) -> Option<String> {
        match self {
            Self::Bool(true) => Some("anything".to_owned()),
            Self::Is(class, subject) if is_subject(subject) => Some(class.describe()),
            Self::Helper(name, _) => Some(format!("accepted by `{name}`")),
            Self::Or(parts) => {
                Some(alternatives(parts.iter().map(Self::describe).collect::<Option<_>>()?))
            }
            Self::And(parts) => {
                let mut words =
                    parts.iter().filter_map(|part| part.describe().or_else(|| part.qualifier()));
                let first = words.next()?;
                Some(words.fold(first, |text, word| {
                    match word.starts_with("of ") || word.starts_with("with ") {
                        true => format!("{text} {word}"),
                        false => format!("{text} and {word}"),
                    }
                }))
            }
            _ => None,
        }
    }

    /// A condition that narrows what was named before it, such as "of rank 2".
    fn qualifier(&self) -> Option<String> {
        let grouped = |inner: &Expr| {
            let words = inner.describe()?;
            Some(if matches!(inner, Self::Or(_)) {
                format!("of ({words})")
            } else {
                format!("of {words}")
            })
        };
        match self {
            Self::Let(parts) | Self::All(parts) => grouped(&parts[1]),
            Self::Is(class, _) => Some(format!("of {}", class.describe())),
            Self::Get(Fact::HasStaticShape, _) => Some("with a static shape".to_owned()),
            Self::Get(Fact::IsPowerOfTwo, _) => {
                Some("with a value that is a power of two".to_owned())
            }
            Self::Not(inner) => match &**inner {
                Self::Binary(Operator::Lt, sides) => comparison(Operator::Ge, sides),
                other => Some(format!("not {}", other.describe()?)),
            },
            Self::Binary(operator, sides) => comparison(*operator, sides),
            Self::And(parts) => {
                Some(parts.iter().filter_map(Self::qualifier).collect::<Vec<_>>().join(" "))
            }
            Self::Or(parts) => {
                let words = parts.iter().map(Self::qualifier).collect::<Option<Vec<_>>>()?;
                // "of rank 1 or of rank 2" reads better as "of rank 1 or 2".
                let lead = words.first()?.rsplit_once(' ')?.0.to_owned();
                match words
                    .iter()
                    .map(|word| Some(word.strip_prefix(&lead)?.trim().to_owned()))
                    .collect()
                {
                    Some(tails) => Some(format!("{lead} {}", alternatives(tails))),
                    None => Some(alternatives(words)),
                }
            }
            _ => None,
        }
    }
}

fn is_subject(expr: &Expr) -> bool {
    matches!(expr, Expr::This | Expr::Local(_))
}

fn comparison(operator: Operator, sides: &[Expr; 2]) -> Option<String> {
    let [Expr::Get(fact, _), Expr::Int(number)] = sides else { return None };
    let lead = match fact {
        Fact::Rank => "of rank",
        Fact::ElementCount | Fact::Length => "of length",
        Fact::Content => "with value",
        _ => return None,
    };
    let relation = match operator {
        Operator::Eq => "",
        Operator::Ne => "other than ",
        Operator::Lt => "below ",
        Operator::Le => "at most ",
        Operator::Gt => "above ",
        Operator::Ge => "at least ",
        _ => return None,
    };
    Some(format!("{lead} {relation}{number}"))
}

fn alternatives(mut words: Vec<String>) -> String {
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} or {last}", words.join(", ")) }
}

impl Class {
    pub fn describe(&self) -> String {
        let integer = |prefix: &str, adjective: &str, width: &Option<u32>| match width {
            Some(width) => format!("{prefix}{width}"),
            None => format!("{adjective} integer"),
        };
        match self {
            Self::Integer(Some(width)) => format!("{width}-bit integer"),
            Self::Signless(width) => integer("i", "signless", width),
            Self::Signed(width) => integer("si", "signed", width),
            Self::Unsigned(width) => integer("ui", "unsigned", width),
            Self::Float(name) | Self::Def(name) | Self::Trait(name) => name.clone(),
            Self::DenseArrayAttr(Some(element)) => format!("array<{element}>"),
            other => other.noun().to_owned(),
        }
    }

    fn noun(&self) -> &'static str {
        match self {
            Self::Integer(_) => "integer",
            Self::AnyFloat => "float",
            Self::Index => "index",
            Self::None => "none",
            Self::Complex => "complex",
            Self::Tuple => "tuple",
            Self::Function => "function type",
            Self::Shaped => "shaped type",
            Self::Tensor => "tensor",
            Self::RankedTensor => "ranked tensor",
            Self::UnrankedTensor => "unranked tensor",
            Self::AnyMemRef => "ranked or unranked memref",
            Self::MemRef => "memref",
            Self::UnrankedMemRef => "unranked memref",
            Self::Vector => "vector",
            Self::FixedVector => "fixed-length vector",
            Self::ScalableVector => "scalable vector",
            Self::ValueSemantics => "vector or tensor",
            Self::IntegerAttr => "integer attribute",
            Self::BoolAttr => "boolean attribute",
            Self::FloatAttr => "float attribute",
            Self::StringAttr => "string",
            Self::TypeAttr => "type attribute",
            Self::UnitAttr => "unit attribute",
            Self::ArrayAttr => "array",
            Self::DictionaryAttr => "dictionary",
            Self::SymbolRefAttr => "symbol reference",
            Self::FlatSymbolRefAttr => "symbol reference without `::`",
            Self::DenseArrayAttr(_) => "dense array",
            Self::ElementsAttr => "elements attribute",
            Self::DenseElementsAttr => "dense elements",
            Self::DenseIntElementsAttr => "dense integer elements",
            Self::DenseFloatElementsAttr => "dense float elements",
            Self::AffineMapAttr => "affine map",
            Self::IntegerSetAttr => "affine set",
            Self::StridedLayoutAttr => "strided layout",
            Self::LocationAttr => "location",
            Self::TypedAttr => "typed attribute",
            _ => "anything",
        }
    }
}
