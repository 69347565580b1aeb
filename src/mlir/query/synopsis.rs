//! How an op is written, with blanks for what varies: for snippets and signature help.

use super::Query;
use super::builtins::described;
use super::prefix::Prefix;
use super::symbols::reference_to;
use crate::base::Span;
use crate::mlir::language::{OpInfo, OpSyntax, Traits};
use crate::mlir::lexer::Kind;
use crate::registry::format::{Element, Typed, Variable};
use crate::registry::{Arity, OpDef, Presence, Slot, Syntax};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Text(String),
    /// What is shown, and the part of the op that it stands for.
    Blank(String, String),
}

/// An op's syntax on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Usage {
    pub label: String,
    pub blanks: Vec<Span>,
    /// The blank at the cursor.
    pub active: Option<usize>,
    pub facts: Vec<String>,
}

/// Common ops whose syntax is code. Blanks are between backticks.
const TEMPLATES: [(&str, &str); 10] = [
    ("scf.for", " `%i` = `%lowerBound` to `%upperBound` step `%step` `{}`"),
    ("scf.if", " `%condition` `{}`"),
    ("scf.while", " (`%arg` = `%inits`) : (`type`) -> `type` `{}` do `{}`"),
    ("scf.parallel", " (`%i`) = (`%lowerBound`) to (`%upperBound`) step (`%step`) `{}`"),
    ("scf.forall", " (`%i`) in (`%dynamicUpperBound`) `{}`"),
    ("affine.for", " `%i` = `lowerBound` to `upperBound` `{}`"),
    ("affine.load", " `%memref`[`%indices`] : `type`"),
    ("affine.store", " `%value`, `%memref`[`%indices`] : `type`"),
    ("affine.apply", " `#map`(`%mapOperands`)"),
    ("arith.select", " `%condition`, `%true_value`, `%false_value` : `type`"),
];
const FUNCTION: &str = " `@name`(`%argument`: `type`) `{}`";
const STRUCTURED: &str = " ins(`%inputs` : `type`) outs(`%outputs` : `type`)";
/// What a blank shows for a region.
const REGION: &str = "{}";

impl Query<'_> {
    /// That of the op at the cursor, or of the function that it calls.
    pub fn usage(&self, offset: u32) -> Option<Usage> {
        let prefix = self.prefix(offset).filter(|prefix| !prefix.is_at_op_name())?;
        if let Some(usage) = self.call_usage(&prefix) {
            return Some(usage);
        }
        let (op, notes) = (prefix.op()?, self.notes(&prefix));
        let info = op.info?;
        let own = Synopsis::of(info, true).filter(|_| !op.is_generic());
        let operand = || {
            let group = self.operand_at(&prefix).group.filter(|_| !notes.wants_type)?;
            Some(info.def.operands.get(group as usize)?.name.clone())
        };
        let key = match &notes.element {
            Some(Element::Custom { .. }) | None => operand(),
            Some(element) => key(element, info.def),
        };
        let parts = own.unwrap_or_else(|| operand_list(info.def));
        let mut usage = usage(op.name(), parts, key.as_deref());
        let slot = key.and_then(|key| info.def.slot(&key));
        usage.facts.extend(slot.map(|slot| {
            let constraint = match slot {
                Slot::Attr(index) => info.def.attributes[index as usize].constraint,
                Slot::Operand(index) => info.def.operands[index as usize].constraint,
                Slot::Result(index) => info.def.results[index as usize].constraint,
            };
            format!(
                "{}: {}",
                info.def.slot_name(slot),
                described(info.dialect.constraint(constraint))
            )
        }));
        usage.facts.push(info.def.docs.summary.clone());
        Some(usage)
    }

    fn call_usage(&self, prefix: &Prefix<'_>) -> Option<Usage> {
        let bracket = *prefix.open.last()?;
        let before = prefix.tokens[..bracket].last()?;
        let callee = self.callee(prefix.op()?).filter(|_| before.kind == Kind::Symbol)?;
        let (inputs, results) = callee.symbol_type()?.signature()?;
        let arguments = callee.regions().next().map(|it| it.data.arguments.of(&callee.unit.values));
        let mut parts = vec![Part::Text("(".to_owned())];
        for (index, &ty) in inputs.iter().enumerate().take(256) {
            let name = arguments.and_then(|it| it.get(index));
            let name = name.map(|it| it.name.spelled('%', self.context) + ": ").unwrap_or_default();
            parts.extend((index > 0).then(|| Part::Text(", ".to_owned())));
            parts.push(Part::Blank(format!("{name}{}", self.context.ty(ty)), index.to_string()));
        }
        let results = super::generic::listed(results.iter().map(|&ty| self.context.ty(ty)));
        parts.push(Part::Text(format!(") -> ({results})")));
        let position = prefix.tokens[bracket..].iter().filter(|it| it.kind == Kind::Comma).count();
        Some(usage(&reference_to(callee.symbol_name()?), parts, Some(&position.to_string())))
    }
}

fn usage(name: &str, parts: Vec<Part>, active: Option<&str>) -> Usage {
    let mut usage =
        Usage { label: name.to_owned(), blanks: Vec::new(), active: None, facts: Vec::new() };
    for part in parts {
        let start = usage.label.len();
        match part {
            Part::Text(text) => usage.label += &text,
            Part::Blank(text, key) => {
                usage.label += if text == REGION { "{...}" } else { &text };
                usage.active =
                    usage.active.or((active == Some(&key)).then_some(usage.blanks.len()));
                usage.blanks.push((start..usage.label.len()).into());
            }
        }
    }
    usage
}

/// The op from its name on, without its optional parts. `name` is how it is to be spelled.
pub(super) fn snippet(info: OpInfo<'_>, name: &str) -> Option<Vec<Part>> {
    let text = |text: &str| Part::Text(text.to_owned());
    let (name, parts) = match info.rules.syntax {
        OpSyntax::GenericOnly => {
            let mut parts = operand_list(info.def);
            parts.extend(template(" : (`types`) -> (`types`)"));
            (format!("\"{}\"", info.def.name), parts)
        }
        _ => (name.to_owned(), Synopsis::of(info, false)?),
    };
    let opened = parts.into_iter().flat_map(|part| match part {
        Part::Blank(shown, key) if shown == REGION => {
            vec![text("{\n\t"), Part::Blank(String::new(), key), text("\n}")]
        }
        part => vec![part],
    });
    Some(std::iter::once(text(&name)).chain(opened).collect())
}

fn operand_list(def: &OpDef) -> Vec<Part> {
    let names: Vec<_> = def.operands.iter().map(|group| format!("`%{}`", group.name)).collect();
    template(&format!("({})", names.join(", ")))
}

fn template(text: &str) -> Vec<Part> {
    let parts = text.split('`').enumerate().map(|(index, part)| match index % 2 {
        0 => Part::Text(part.to_owned()),
        _ => Part::Blank(part.to_owned(), part.trim_start_matches('%').to_owned()),
    });
    parts.collect()
}

/// The name of what an element reads.
fn key(element: &Element, def: &OpDef) -> Option<String> {
    Some(match element {
        Element::Qualified(inner) => key(inner, def)?,
        Element::Variable(Variable::Slot(slot)) => def.slot_name(*slot).to_owned(),
        Element::Variable(Variable::Region(index)) => def.regions[*index as usize].name.clone(),
        Element::Variable(Variable::Successor(index)) => {
            def.successors[*index as usize].name.clone()
        }
        Element::Type(Typed::Slot(slot)) => format!("type({})", def.slot_name(*slot)),
        Element::Type(Typed::Operands) => "type(operands)".to_owned(),
        Element::Type(Typed::Results) => "type(results)".to_owned(),
        Element::FunctionalType(..) => "type(op)".to_owned(),
        Element::Operands => "operands".to_owned(),
        _ => return None,
    })
}

struct Synopsis<'a> {
    info: OpInfo<'a>,
    shows_optional: bool,
    parts: Vec<Part>,
    /// The latest text, which decides the space after it.
    last: String,
}

impl<'a> Synopsis<'a> {
    /// What follows the name.
    fn of(info: OpInfo<'a>, shows_optional: bool) -> Option<Vec<Part>> {
        let own = TEMPLATES.iter().find(|it| it.0 == info.def.name && info.dialect.is_upstream);
        let format = match (&info.rules.syntax, own) {
            (_, Some((_, text))) => return Some(template(text)),
            (OpSyntax::Format(format), _) => format,
            _ if info.has(Traits::FUNCTION) => return Some(template(FUNCTION)),
            _ if info.def.implements("LinalgOp") && info.def.slot("inputs").is_some() => {
                return Some(template(STRUCTURED));
            }
            _ => return None,
        };
        let mut synopsis = Self { info, shows_optional, parts: Vec::new(), last: String::new() };
        synopsis.elements(&format.elements);
        Some(synopsis.parts)
    }

    fn elements(&mut self, elements: &[Element]) {
        elements.iter().for_each(|element| self.element(element));
    }

    fn element(&mut self, element: &Element) {
        let key = key(element, self.info.def).unwrap_or_default();
        match element {
            Element::Literal(literal) => self.text(literal),
            Element::Qualified(inner) => self.element(inner),
            Element::Variable(variable) => self.variable(*variable, key),
            Element::Type(_) => self.blank("type", key),
            Element::Operands => self.blank("%operands", key),
            Element::Regions => self.blank(REGION, key),
            Element::Successors => self.blank("^successors", key),
            Element::FunctionalType(..) => self.blank("(types) -> types", key),
            Element::Custom { name, arguments } => self.custom(name, arguments),
            Element::Optional(group) => {
                let is_body = matches!(group.anchor, Some(Variable::Region(0)));
                match () {
                    _ if is_body => self.elements(&group.then),
                    _ if self.shows_optional => self.optional(None, &group.then),
                    _ => self.elements(&group.otherwise),
                }
            }
            Element::Oilist(clauses) if self.shows_optional => {
                clauses.iter().for_each(|(keyword, rest)| self.optional(Some(keyword), rest));
            }
            _ => {}
        }
    }

    fn optional(&mut self, keyword: Option<&str>, elements: &[Element]) {
        self.parts.push(Part::Text(" (".to_owned()));
        "(".clone_into(&mut self.last);
        keyword.inspect(|keyword| self.text(keyword));
        self.elements(elements);
        self.parts.push(Part::Text(")?".to_owned()));
        ")".clone_into(&mut self.last);
    }

    /// Only C++ knows how a directive is written, but it will have its operands, types and regions.
    fn custom(&mut self, name: &str, arguments: &[Element]) {
        let is_value = |it: &&Element| !matches!(it, Element::Ref(_) | Element::Code(_));
        let mut values = arguments.iter().filter(is_value);
        if name == "DynamicIndexList" {
            self.text("[");
            values.next().inspect(|first| self.element(first));
            self.text("]");
        } else {
            values.for_each(|argument| self.element(argument));
        }
    }

    fn variable(&mut self, variable: Variable, name: String) {
        let OpInfo { def, dialect, .. } = self.info;
        let (shown, is_optional) = match variable {
            Variable::Slot(Slot::Attr(index)) => {
                let attribute = &def.attributes[index as usize];
                let shown = match &dialect.constraint(attribute.constraint).syntax {
                    Syntax::UnitAttr | Syntax::UnitProperty => return,
                    Syntax::SymbolName | Syntax::SymbolRefAttr => format!("@{name}"),
                    _ => name.clone(),
                };
                (shown, attribute.presence == Presence::Optional)
            }
            Variable::Slot(slot) => {
                (format!("%{name}"), def.group(slot).is_some_and(|it| it.arity == Arity::Optional))
            }
            Variable::Region(_) => (REGION.to_owned(), false),
            Variable::Successor(_) => (format!("^{name}"), false),
            Variable::Parameter(_) => return,
        };
        let is_led = !self.last.is_empty() && !is_name(&self.last);
        if self.shows_optional || !is_optional || is_led {
            self.blank(&shown, name);
        }
    }

    fn text(&mut self, text: &str) {
        self.space_before(text);
        self.parts.push(Part::Text(text.to_owned()));
    }

    fn blank(&mut self, shown: &str, key: String) {
        self.space_before(shown);
        self.parts.push(Part::Blank(shown.to_owned(), key));
    }

    fn space_before(&mut self, next: &str) {
        let is_opener = |text: &str| ["(", "[", "<"].contains(&text);
        let is_attached = is_opener(&self.last)
            || [",", ")", "]", ">"].contains(&next)
            || is_opener(next) && is_name(&self.last);
        self.parts.extend((!is_attached).then(|| Part::Text(" ".to_owned())));
        next.clone_into(&mut self.last);
    }
}

fn is_name(text: &str) -> bool {
    text.ends_with(|c: char| c.is_alphanumeric() || c == '_')
}
