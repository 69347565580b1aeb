//! The records in the format of `llvm-tblgen --dump-json`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{BufWriter, Result, Write};
use std::path::Path;

use rustc_hash::FxHashMap;

use super::Evaluation;
use super::eval::Listed;
use super::model::{Head, Term, Value, anonymous};
use crate::base::LineIndex;

pub fn write(evaluation: &Evaluation, out: &mut dyn Write) -> Result<()> {
    let sources = evaluation.sources();
    let mut writer = Writer {
        out: BufWriter::with_capacity(1 << 16, out),
        evaluation,
        lines: sources.map(|source| (&*source.path, LineIndex::new(&source.text))).collect(),
        numbers: FxHashMap::default(),
    };
    writer.document()?;
    writer.out.flush()
}

struct Writer<'a, 'o> {
    out: BufWriter<&'o mut dyn Write>,
    evaluation: &'a Evaluation,
    lines: FxHashMap<&'a Path, LineIndex<'a>>,
    /// Anonymous names hold a hash. They are shown with small numbers, in order of definition.
    numbers: FxHashMap<u64, usize>,
}

impl Writer<'_, '_> {
    fn document(&mut self) -> Result<()> {
        let results = self.evaluation.results();
        let mut members: BTreeMap<_, _> =
            results.class_names().map(|it| (it, Vec::new())).collect();
        for def in results.records().iter().map(|listed| &listed.body.def) {
            for (_, hash) in anonymous::numbers_in(def.name()) {
                let next = self.numbers.len();
                self.numbers.entry(hash).or_insert(next);
            }
            for class in &def.lineage.all {
                members.entry(class).or_default().push(def.name());
            }
        }
        self.raw("{\"!tablegen_json_version\":1,\"!instanceof\":")?;
        self.sequence(["{", "}"], members, |this, (class, mut names)| {
            names.dedup();
            this.key(class)?;
            this.array(names, |this, name| this.string(name))
        })?;
        for listed in results.records() {
            self.raw(",")?;
            self.record(listed)?;
        }
        self.raw("}\n")
    }

    fn record(&mut self, Listed { body, place, .. }: &Listed) -> Result<()> {
        self.key(body.def.name())?;
        write!(self.out, "{{\"!anonymous\":{},\"!fields\":", body.def.is_anonymous)?;
        let marked = body.layout.fields().iter().filter(|field| field.has_field_keyword);
        self.array(marked, |this, field| this.string(&field.name))?;
        self.raw(",\"!locs\":")?;
        self.array(self.evaluation.location(*place), |this, location| {
            let line =
                this.lines.get(&*location.path).map(|it| it.position(location.span.start).line);
            let file = location.path.file_name().unwrap_or_default().display();
            this.string(&format!("{file}:{}", line.unwrap_or(0) + 1))
        })?;
        self.raw(",\"!name\":")?;
        self.string(body.def.name())?;
        self.raw(",\"!superclasses\":")?;
        self.array(&body.def.lineage.all, |this, class| this.string(class))?;
        for (field, value) in body.fields() {
            self.raw(",")?;
            self.key(&field.name)?;
            self.value(value)?;
        }
        self.raw("}")
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::Unset => return self.raw("null"),
            Value::Bit(_) | Value::Int(_) => return write!(self.out, "{value}"),
            Value::String(text) | Value::Code(text) => return self.string(text),
            Value::Bits(it) | Value::List(it) => return self.array(&it.items, Self::value),
            Value::Def(def) => {
                self.raw("{\"kind\":\"def\",\"def\":")?;
                self.string(def.name())?;
            }
            Value::Dag(dag) => {
                self.raw("{\"kind\":\"dag\",\"operator\":")?;
                self.value(dag.operator())?;
                if let Some(name) = &dag.names[0] {
                    self.raw(",\"name\":")?;
                    self.string(name)?;
                }
                self.raw(",\"args\":")?;
                self.array(dag.arguments(), |this, (name, value)| {
                    let name = name.clone().map_or(Value::Unset, Value::String);
                    this.array([value, &name], Self::value)
                })?;
            }
            Value::Term(term) => self.term(term)?,
        }
        self.raw(",\"printable\":")?;
        self.string(&value.to_string())?;
        self.raw("}")
    }

    fn term(&mut self, term: &Term) -> Result<()> {
        match (&term.head, term.operands.first().and_then(Value::as_term)) {
            (Head::Bit(index), Some(whole)) if whole.is_variable() => {
                write!(self.out, "{{\"kind\":\"varbit\",\"var\":\"{whole}\",\"index\":{index}")
            }
            _ if term.is_variable() => write!(self.out, "{{\"kind\":\"var\",\"var\":\"{term}\""),
            _ => self.raw("{\"kind\":\"complex\""),
        }
    }

    fn array<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        write: impl FnMut(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        self.sequence(["[", "]"], items, write)
    }

    fn sequence<T>(
        &mut self,
        [open, close]: [&str; 2],
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        self.raw(open)?;
        for (position, item) in items.into_iter().enumerate() {
            self.raw(if position > 0 { "," } else { "" })?;
            write(self, item)?;
        }
        self.raw(close)
    }

    fn key(&mut self, key: &str) -> Result<()> {
        self.string(key)?;
        self.raw(":")
    }

    fn string(&mut self, text: &str) -> Result<()> {
        let text = self.renumbered(text);
        Ok(serde_json::to_writer(&mut self.out, &text)?)
    }

    fn renumbered<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        if !text.contains(anonymous::PREFIX) {
            return text.into();
        }
        let (mut shown, mut copied) = (String::new(), 0);
        for (digits, hash) in anonymous::numbers_in(text) {
            let next = self.numbers.len();
            shown += &text[copied..digits.start];
            shown += &self.numbers.entry(hash).or_insert(next).to_string();
            copied = digits.end;
        }
        (shown + &text[copied..]).into()
    }

    fn raw(&mut self, text: &str) -> Result<()> {
        self.out.write_all(text.as_bytes())
    }
}
