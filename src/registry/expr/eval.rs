//! Evaluates an [`Expr`] on the types and attributes of a document.

use super::{Class, Expr, Fact, Operator, folded, scalar_type};
use crate::ir::{
    self, Attr, AttrId, AttrKind, Container, Context, DYNAMIC, DialectValue, Signedness, Type,
    TypeId, TypeKind,
};
use crate::registry::{Slot, ValueDef, ValueKind};

/// What an expression evaluates to. An SSA value stands as its type.
#[derive(Clone)]
pub enum Datum<'a> {
    Unknown,
    /// An optional operand, result or attribute that is not there.
    Null,
    Bool(bool),
    Int(i64),
    Text(&'a str),
    Type(Type<'a>),
    Attr(Attr<'a>),
    List(Vec<Datum<'a>>),
}

/// What an expression can ask of its surroundings.
pub trait Environment<'a> {
    fn context(&self) -> &'a Context;
    fn definition(&self, kind: ValueKind, name: &str) -> Option<&'a ValueDef>;
    fn helper(&self, name: &str, arguments: &[Datum<'a>]) -> Option<Datum<'a>>;

    fn slot(&self, _slot: Slot) -> Option<Datum<'a>> {
        None
    }

    /// The types of all the op's results, or else of all its operands.
    fn types(&self, _results: bool) -> Option<Vec<Datum<'a>>> {
        None
    }
}

impl<'a> Datum<'a> {
    /// As C++ reads it in a condition.
    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Null => Some(false),
            Self::Bool(value) => Some(*value),
            Self::Int(value) => Some(*value != 0),
            Self::Type(_) | Self::Attr(_) => Some(true),
            Self::Unknown | Self::Text(_) | Self::List(_) => None,
        }
    }

    pub fn as_type(&self) -> Option<Type<'a>> {
        match self {
            Self::Type(ty) => ty.known(),
            _ => None,
        }
    }

    pub fn same(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => Some(a == b),
            (Self::Int(a), Self::Int(b)) => Some(a == b),
            (Self::Text(a), Self::Text(b)) => Some(a == b),
            (Self::Type(a), Self::Type(b)) => a.same(*b),
            (Self::Attr(a), Self::Attr(b)) => a.same(*b),
            (Self::List(a), Self::List(b)) if a.len() != b.len() => Some(false),
            (Self::List(a), Self::List(b)) => ir::all(a.iter().zip(b).map(|(a, b)| a.same(b))),
            _ => None,
        }
    }

    fn int(&self) -> Option<i64> {
        match self {
            Self::Int(value) => Some(*value),
            _ => None,
        }
    }

    fn items(self) -> Option<Vec<Self>> {
        match self {
            Self::List(items) => Some(items),
            Self::Attr(attr) => match attr.items() {
                Some(items) => Some(items.map(Self::Attr).collect()),
                None => Some(attr.integers()?.into_iter().map(Self::Int).collect()),
            },
            _ => None,
        }
    }

    /// What an attribute holds.
    fn content(attr: Attr<'a>) -> Option<Self> {
        match attr.kind() {
            AttrKind::Integer { value, .. } => value.map(Self::Int),
            AttrKind::String { .. } => attr.string().map(Self::Text),
            AttrKind::Type(_) => attr.as_type().map(Self::Type),
            AttrKind::Array(_) | AttrKind::DenseArray { .. } => {
                Self::Attr(attr).items().map(Self::List)
            }
            _ => None,
        }
    }

    fn types(context: &'a Context, types: &[TypeId]) -> Self {
        Self::List(types.iter().map(|&ty| Self::Type(context.ty(ty))).collect())
    }
}

impl Expr {
    pub fn evaluate<'a>(&'a self, this: Datum<'a>, environment: &dyn Environment<'a>) -> Datum<'a> {
        Evaluator { this, locals: Vec::new(), environment }.value(self).unwrap_or(Datum::Unknown)
    }

    pub fn holds<'a>(&'a self, this: Datum<'a>, environment: &dyn Environment<'a>) -> Option<bool> {
        self.evaluate(this, environment).truth()
    }
}

struct Evaluator<'a, 'e> {
    this: Datum<'a>,
    locals: Vec<Datum<'a>>,
    environment: &'e dyn Environment<'a>,
}

impl<'a> Evaluator<'a, '_> {
    fn truth(&mut self, expr: &'a Expr) -> Option<bool> {
        self.value(expr)?.truth()
    }

    fn values(&mut self, exprs: &'a [Expr]) -> Option<Vec<Datum<'a>>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn with(&mut self, local: Datum<'a>, body: &'a Expr) -> Option<Datum<'a>> {
        self.locals.push(local);
        let value = self.value(body);
        self.locals.pop();
        value
    }

    fn value(&mut self, expr: &'a Expr) -> Option<Datum<'a>> {
        Some(match expr {
            Expr::Unknown => return None,
            Expr::This => self.this.clone(),
            Expr::Local(level) => self.locals.get(*level as usize)?.clone(),
            Expr::Slot(slot) => self.environment.slot(*slot)?,
            Expr::Operands => Datum::List(self.environment.types(false)?),
            Expr::Results => Datum::List(self.environment.types(true)?),
            Expr::Bool(value) => Datum::Bool(*value),
            Expr::Int(value) => Datum::Int(*value),
            Expr::Text(text) => Datum::Text(text),
            Expr::List(items) => Datum::List(self.values(items)?),
            Expr::And(parts) => Datum::Bool(ir::all(parts.iter().map(|part| self.truth(part)))?),
            Expr::Or(parts) => {
                Datum::Bool(!ir::all(parts.iter().map(|part| Some(!self.truth(part)?)))?)
            }
            Expr::Not(inner) => Datum::Bool(!self.truth(inner)?),
            Expr::Binary(operator, sides) => {
                binary(*operator, self.value(&sides[0])?, self.value(&sides[1])?)?
            }
            Expr::If(parts) => {
                let branch = if self.truth(&parts[0])? { 1 } else { 2 };
                self.value(&parts[branch])?
            }
            Expr::Let(parts) => {
                let local = self.value(&parts[0])?;
                self.with(local, &parts[1])?
            }
            Expr::All(parts) => {
                let items = self.value(&parts[0])?.items()?;
                Datum::Bool(ir::all(
                    items.into_iter().map(|item| self.with(item, &parts[1])?.truth()),
                )?)
            }
            Expr::Is(class, subject) => Datum::Bool(match self.value(subject)? {
                Datum::Type(ty) => class.has_type(ty, self.environment)?,
                Datum::Attr(attr) => class.has_attr(attr, self.environment)?,
                _ => return None,
            }),
            Expr::Make(class, arguments) => {
                let arguments = self.values(arguments);
                Datum::Type(self.make(class, arguments)?)
            }
            Expr::Get(fact, arguments) => {
                let subject = self.value(arguments.first()?)?;
                // A value is held as its type, but `getType` of a real type gives a parameter.
                let is_no_value = matches!(arguments[0], Expr::This | Expr::Get(Fact::Type, _));
                if *fact == Fact::Type && is_no_value && matches!(subject, Datum::Type(_)) {
                    return self.parameter(&subject, "type");
                }
                let argument = match arguments.get(1) {
                    Some(argument) => self.value(argument)?,
                    None => Datum::Unknown,
                };
                self.fact(*fact, subject, argument)?
            }
            Expr::Parameter(name, subject) => {
                let subject = self.value(subject)?;
                self.parameter(&subject, name)?
            }
            Expr::Helper(name, arguments) => {
                let arguments = self.values(arguments)?;
                self.environment.helper(name, &arguments)?
            }
        })
    }

    fn make(&self, class: &Class, arguments: Option<Vec<Datum<'a>>>) -> Option<Type<'a>> {
        let context = self.environment.context();
        let integer = |signedness, width| context.make_type(TypeKind::Integer(signedness, width));
        let shaped = |container, shape: &[Datum<'a>], element: &Type<'a>| {
            let shape: Option<Vec<_>> = shape.iter().map(Datum::int).collect();
            Some(context.shaped_type(container, &shape?, element.id))
        };
        if let Class::Def(name) = class {
            let parameters = arguments.and_then(|arguments| self.parameters(name, &arguments));
            let value = DialectValue {
                name: context.name(name),
                parameters: parameters.map(Into::into),
                spelling: None,
            };
            return Some(context.make_type(TypeKind::Dialect(value)));
        }
        match (class, &arguments?[..]) {
            (Class::Signless(width), []) => Some(integer(Signedness::Signless, (*width)?)),
            (Class::Signed(width), []) => Some(integer(Signedness::Signed, (*width)?)),
            (Class::Unsigned(width), []) => Some(integer(Signedness::Unsigned, (*width)?)),
            (Class::Integer(_), [Datum::Int(width)]) => {
                Some(context.integer_type(u32::try_from(*width).ok()?))
            }
            (Class::Float(keyword), []) => Some(context.ty(scalar_type(keyword)?)),
            (Class::Index, []) => Some(context.ty(TypeId::INDEX)),
            (Class::None, []) => Some(context.ty(TypeId::NONE)),
            (Class::Complex, [Datum::Type(element)]) => {
                Some(context.make_type(TypeKind::Complex(element.id)))
            }
            (Class::Vector, [Datum::List(shape), Datum::Type(element)]) => {
                shaped(Container::Vector, shape, element)
            }
            (Class::RankedTensor, [Datum::List(shape), Datum::Type(element)]) => {
                shaped(Container::Tensor, shape, element)
            }
            _ => None,
        }
    }

    /// The arguments as a type's parameters, if they plainly are those.
    fn parameters(&self, name: &str, arguments: &[Datum<'a>]) -> Option<Vec<AttrId>> {
        let declared = self
            .environment
            .definition(ValueKind::Type, name)
            .map_or(0, |def| def.parameters.len());
        let parameter = |argument: &Datum<'a>| match argument {
            Datum::Int(value) => Some(self.environment.context().integer_attr(*value, TypeId::I64)),
            Datum::Type(ty) => Some(ty.to_attr().id),
            _ => None,
        };
        (declared == arguments.len()).then(|| arguments.iter().map(parameter).collect())?
    }

    fn parameter(&self, subject: &Datum<'a>, folded_name: &str) -> Option<Datum<'a>> {
        let index = |kind, name| {
            let def = self.environment.definition(kind, name)?;
            def.parameters.iter().position(|parameter| folded(&parameter.name) == folded_name)
        };
        let parameter = match subject {
            Datum::Type(ty) => ty.parameter(index(ValueKind::Type, ty.dialect_name()?)?)?,
            Datum::Attr(attr) => attr.parameter(index(ValueKind::Attr, attr.dialect_name()?)?)?,
            _ => return None,
        };
        // Parameters are all kept as attributes, whatever their C++ type.
        let unwrap = |datum| match datum {
            Datum::Attr(attr) => Datum::content(attr).unwrap_or(Datum::Unknown),
            other => other,
        };
        Some(match Datum::content(parameter)? {
            Datum::List(items) => Datum::List(items.into_iter().map(unwrap).collect()),
            other => other,
        })
    }

    fn fact(&self, fact: Fact, subject: Datum<'a>, argument: Datum<'a>) -> Option<Datum<'a>> {
        let context = self.environment.context();
        let ty = match &subject {
            Datum::Attr(attr) => attr.ty(),
            other => other.as_type(),
        };
        Some(match fact {
            Fact::Type if matches!(subject, Datum::List(_)) => subject,
            Fact::Type => Datum::Type(ty?),
            Fact::Element => match ty?.element() {
                Some(element) => Datum::Type(element),
                // A type that TableGen does not define is left to its dialect's module.
                None => self
                    .parameter(&subject, "elementtype")
                    .or_else(|| self.environment.helper("getElementType", &[subject]))?,
            },
            Fact::ElementOrSelf => match Class::Shaped.has_type(ty?, self.environment)? {
                true => self.fact(Fact::Element, subject, argument)?,
                false => Datum::Type(ty?),
            },
            Fact::WithElement => Datum::Type(
                ty.filter(|ty| ty.shaped().is_some())?.with_element(argument.as_type()?.id),
            ),
            Fact::Shape => Datum::List(ty?.shape()?.iter().copied().map(Datum::Int).collect()),
            Fact::Rank => Datum::Int(ty?.rank()? as i64),
            Fact::HasRank => Datum::Bool(ty?.shaped()?.shape.is_some()),
            Fact::HasStaticShape => Datum::Bool(
                ty?.shaped()?.shape.as_ref().is_some_and(|shape| !shape.contains(&DYNAMIC)),
            ),
            Fact::ElementCount => Datum::Int(ty?.element_count()?),
            Fact::ScalableDims => {
                let shaped = ty?.shaped()?;
                Datum::List(
                    (0..ty?.rank()?)
                        .map(|dimension| Datum::Bool(shaped.is_scalable(dimension)))
                        .collect(),
                )
            }
            Fact::Width => match ty?.width() {
                Some(width) => Datum::Int(width.into()),
                None => self.parameter(&subject, "width")?,
            },
            Fact::Inputs => Datum::types(context, ty?.signature()?.0),
            Fact::Outputs => Datum::types(context, ty?.signature()?.1),
            Fact::Content => match subject {
                Datum::Attr(attr) => Datum::content(attr)?,
                _ => return None,
            },
            Fact::Length => Datum::Int(match subject {
                Datum::Attr(attr) => attr.length()?,
                other => other.items()?.len(),
            } as i64),
            Fact::Item => {
                let (items, index) = (subject.items()?, argument.int()?);
                items
                    .get(
                        usize::try_from(if index < 0 { index + items.len() as i64 } else { index })
                            .ok()?,
                    )?
                    .clone()
            }
            Fact::DropFront => Datum::List(subject.items()?.split_first()?.1.to_vec()),
            Fact::DropBack => Datum::List(subject.items()?.split_last()?.1.to_vec()),
            Fact::Contains => Datum::Bool(!ir::all(
                subject.items()?.iter().map(|item| Some(!item.same(&argument)?)),
            )?),
            Fact::IsSorted => Datum::Bool(
                subject.items()?.iter().map(Datum::int).collect::<Option<Vec<_>>>()?.is_sorted(),
            ),
            Fact::IsPowerOfTwo => {
                Datum::Bool(u64::try_from(subject.int()?).ok()?.is_power_of_two())
            }
            Fact::Repeat => Datum::List(vec![
                argument;
                usize::try_from(subject.int()?)
                    .ok()
                    .filter(|&count| count <= 1 << 16)?
            ]),
        })
    }
}

fn binary<'a>(operator: Operator, left: Datum<'a>, right: Datum<'a>) -> Option<Datum<'a>> {
    match operator {
        Operator::Eq => return left.same(&right).map(Datum::Bool),
        Operator::Ne => return left.same(&right).map(|same| Datum::Bool(!same)),
        _ => {}
    }
    let (a, b) = (left.int()?, right.int()?);
    Some(match operator {
        Operator::Eq | Operator::Ne => return None,
        Operator::Lt => Datum::Bool(a < b),
        Operator::Le => Datum::Bool(a <= b),
        Operator::Gt => Datum::Bool(a > b),
        Operator::Ge => Datum::Bool(a >= b),
        Operator::Add => Datum::Int(a.checked_add(b)?),
        Operator::Sub => Datum::Int(a.checked_sub(b)?),
        Operator::Mul => Datum::Int(a.checked_mul(b)?),
        Operator::Div => Datum::Int(a.checked_div(b)?),
        Operator::Rem => Datum::Int(a.checked_rem(b)?),
        Operator::BitAnd => Datum::Int(a & b),
        Operator::BitOr => Datum::Int(a | b),
    })
}
