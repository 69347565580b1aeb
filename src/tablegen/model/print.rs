//! Types and values in TableGen's own notation.

use std::fmt::{Display, Formatter, Result, Write};

use super::{Body, Dag, Head, Term, Type, Value};
use crate::tablegen::syntax::Operator;

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Any => f.write_str("?"),
            Self::Bit => f.write_str("bit"),
            Self::Bits(width) => write!(f, "bits<{width}>"),
            Self::Int => f.write_str("int"),
            Self::String => f.write_str("string"),
            Self::Dag => f.write_str("dag"),
            Self::List(element) => write!(f, "list<{element}>"),
            Self::Record(lineage) => match &lineage.direct[..] {
                [only] => f.write_str(only),
                classes => write!(f, "{{{}}}", Commas(classes.iter())),
            },
        }
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Unset => f.write_str("?"),
            Self::Bit(bit) => write!(f, "{}", u8::from(*bit)),
            Self::Int(value) => write!(f, "{value}"),
            Self::String(text) => write!(f, "\"{text}\""),
            Self::Code(text) => write!(f, "[{{{text}}}]"),
            Self::Bits(bits) => write!(f, "{{ {} }}", Commas(bits.items.iter().rev())),
            Self::List(list) => write!(f, "[{}]", Commas(list.items.iter())),
            Self::Dag(dag) => dag.fmt(f),
            Self::Def(def) => f.write_str(def.name()),
            Self::Term(term) => term.fmt(f),
        }
    }
}

impl Display for Dag {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        for (position, (part, name)) in self.parts.iter().zip(&*self.names).enumerate() {
            write!(f, "{}{part}", ["(", " ", ", "][position.min(2)])?;
            if let Some(name) = name {
                write!(f, ":${name}")?;
            }
        }
        f.write_str(")")
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let operands = &self.operands;
        let all = Commas(operands.iter());
        match &self.head {
            Head::Parameter(_, name)
            | Head::Iterator(_, name)
            | Head::Bound(_, name)
            | Head::Field(name) => f.write_str(name),
            Head::Name | Head::OwnName => f.write_str("NAME"),
            Head::Own => write!(f, "!cast<{}>(NAME)", self.ty),
            Head::Bit(index) => write!(f, "{all}{{{index}}}"),
            Head::Member(name) => write!(f, "{all}.{name}"),
            Head::Element | Head::Slice => write!(f, "{}[{}]", operands[0], operands[1]),
            Head::Through => write!(f, "{}...{}", operands[0], operands[1]),
            Head::Instance(call) => write!(f, "{}<{all}>", call.class),
            Head::Test(operator, ty) => write!(f, "{}<{ty}>({all})", operator.name()),
            Head::Operator(Operator::Cond) => {
                let cases = operands.chunks(2).map(|case| format!("{}: {}", case[0], case[1]));
                write!(f, "!cond({})", Commas(cases))
            }
            Head::Operator(operator) if operator.needs_type() => {
                write!(f, "{}<{}>({all})", operator.name(), self.ty)
            }
            Head::Operator(operator) | Head::Loop(operator, _) => {
                write!(f, "{}({all})", operator.name())
            }
        }
    }
}

/// A def with all its fields, as `!repr` shows it.
pub struct RecordText<'a>(pub &'a Body);

impl Display for RecordText<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let def = &self.0.def;
        write!(f, "{} {{", def.name())?;
        if !def.lineage.all.is_empty() {
            write!(f, "\t// {}", def.lineage.all.join(" "))?;
        }
        f.write_char('\n')?;
        for (keyword, has_keyword) in [("field ", true), ("", false)] {
            let fields =
                self.0.fields().filter(|(field, _)| field.has_field_keyword == has_keyword);
            for (field, value) in fields {
                let ty: &dyn Display = if let Value::Code(_) = value { &"code" } else { &field.ty };
                writeln!(f, "  {keyword}{ty} {} = {value};", field.name)?;
            }
        }
        f.write_str("}\n")
    }
}

/// A value cut to the length that suits a message.
pub struct Brief<'a>(pub &'a Value);

impl Display for Brief<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        const LONGEST: usize = 60;
        let text = match self.0 {
            Value::Def(def) if def.is_anonymous => format!("{}<...>", self.0.ty()),
            value => value.to_string(),
        };
        let line = text.lines().next().unwrap_or_default();
        let shown = &line[..line.floor_char_boundary(LONGEST)];
        write!(f, "{shown}{}", if shown.len() < text.len() { "..." } else { "" })
    }
}

struct Commas<I>(I);

impl<I: Iterator<Item: Display> + Clone> Display for Commas<I> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        for (position, item) in self.0.clone().enumerate() {
            write!(f, "{}{item}", if position == 0 { "" } else { ", " })?;
        }
        Ok(())
    }
}
