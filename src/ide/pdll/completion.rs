//! Completes names. The tokens before the cursor tell what is wanted, so broken code does no harm.

use std::collections::BTreeMap;

use super::{File, hover, kind_of};
use crate::base::Span;
use crate::ide::{
    Completion, CompletionDocs, Completions, Kind, SnippetPart, Topic, include_paths,
};
use crate::pdll::token::{
    self, CODE, INCLUDE, NAME, OTHER_DIRECTIVE, STRING, Spelling, State, Token,
};
use crate::pdll::{ListKind, Symbol, SymbolKind, Type};
use crate::workspace::FileKind;

pub(super) fn completions(file: &File<'_>, offset: u32) -> Option<Completions> {
    let kinds = [FileKind::Pdll, FileKind::TableGen];
    if let Some(paths) =
        include_paths::completions(file.snapshot, &file.text, offset, INCLUDE, &kinds)
    {
        return Some(paths);
    }
    let mut before = file.tokens();
    before.truncate(before.partition_point(|token| token.span.start < offset));
    if is_in_text(file, before.last(), offset) {
        return None;
    }
    let is_word = |it: &Token| {
        file.text[it.span.range()].starts_with(|c| token::continues_word(c) || c == '#')
    };
    let word = before.pop_if(|last| last.span.end >= offset && is_word(last));
    let mut span = Span::new(word.map_or(offset, |word| word.span.start), offset);
    let spellings: Vec<_> = before.iter().map(|token| token.spelling).collect();

    let items = if let Some(start) = op_name_start(file, &before, span) {
        let dialect = file.text[start as usize..offset as usize].split_once('.').map(|it| it.0);
        span.start = start + dialect.map_or(0, |dialect| dialect.len() as u32 + 1);
        dialect.map_or_else(|| dialects(file, offset), |dialect| ops(file, dialect, offset))
    } else {
        match spellings[..] {
            [.., "."] => members(file, &before, offset)?,
            [.., "let" | "Pattern" | "Constraint" | "Rewrite"] | [.., "attr" | "type", "<"] => {
                return None;
            }
            _ if is_in_metadata(&spellings) => {
                builtins(|word| !token::CORE_CONSTRAINTS.contains(&word))
            }
            _ if wants_constraint(&spellings) => constraints(file, offset),
            [.., "{" | ","] if attributes_of(file, offset).is_some() => attributes(file, offset)?,
            _ if is_at_top_level(&spellings)
                || word.is_some_and(|it| it.spelling == OTHER_DIRECTIVE) =>
            {
                keywords(&["Pattern", "Constraint", "Rewrite", INCLUDE])
            }
            [.., "{" | ";"] => {
                [keywords(&token::STATEMENT_KEYWORDS), expressions(file, offset)].concat()
            }
            [.., "=>"] => {
                [keywords(&["erase", "replace", "rewrite"]), expressions(file, offset)].concat()
            }
            [.., NAME | ")" | ">" | "]" | "}"] => keywords(&["with"]),
            _ => expressions(file, offset),
        }
    };
    Some(Completions { span, items, is_incomplete: false })
}

/// Whether the cursor is in a comment, a string or C++.
fn is_in_text(file: &File<'_>, last: Option<&Token>, offset: u32) -> bool {
    let end = last.map_or(0, |token| token.span.end);
    let gap = file.text.get(end as usize..offset as usize).unwrap_or_default();
    let is_inside = |it: &Token| offset < end || offset == end && it.state == State::Unclosed;
    gap.rsplit('\n').next().is_some_and(|line| line.contains("//"))
        || last.is_some_and(|it| matches!(it.spelling, STRING | CODE) && is_inside(it))
}

/// Where the name after `op<` starts, if the cursor is in one.
fn op_name_start(file: &File<'_>, before: &[Token], word: Span) -> Option<u32> {
    let head =
        file.text[..word.start as usize].trim_end_matches(|c| token::continues_word(c) || c == '.');
    let start = head.len() as u32;
    match before[..before.partition_point(|token| token.span.start < start)] {
        [.., keyword, open] if matches!((keyword.spelling, open.spelling), ("op" | "Op", "<")) => {
            Some(start)
        }
        _ => None,
    }
}

fn is_in_metadata(before: &[Spelling]) -> bool {
    let is_part = |it: &&Spelling| matches!(**it, NAME | token::INTEGER | "(" | ")" | ",");
    let head = &before[..before.len() - before.iter().rev().take_while(is_part).count()];
    matches!(before, [.., "with" | ","])
        && matches!(head, [.., "Pattern", "with"] | [.., "Pattern", NAME, "with"])
}

/// The index of the innermost bracket that is open.
fn open_bracket(before: &[Spelling]) -> Option<usize> {
    let mut depth = 0;
    before.iter().rposition(|spelling| {
        depth += i32::from(matches!(*spelling, ")" | "]" | "}"))
            - i32::from(matches!(*spelling, "(" | "[" | "{"));
        depth < 0
    })
}

fn wants_constraint(before: &[Spelling]) -> bool {
    // An op's `->` follows `>`, `}`, or operands that follow `>`.
    let ends_signature = |head: &[Spelling]| match head {
        [inside @ .., ")", "->"] => {
            open_bracket(inside).is_some_and(|open| !inside[..open].ends_with(&[">"]))
        }
        _ => false,
    };
    match before {
        [.., ":"] => true,
        [.., "[" | "(" | ","] => open_bracket(before)
            .is_some_and(|open| before[open] == "[" || ends_signature(&before[..open])),
        _ => ends_signature(before),
    }
}

fn is_at_top_level(before: &[Spelling]) -> bool {
    let own =
        &before[before.iter().rposition(|it| matches!(*it, "Pattern" | INCLUDE)).unwrap_or(0)..];
    let count = |brace| own.iter().filter(|it| **it == brace).count();
    matches!(own, [] | [.., ";" | "}" | STRING]) && count("{") <= count("}")
}

fn keywords(words: &[&str]) -> Vec<Completion> {
    words.iter().map(|&word| Completion::new(word, Kind::Keyword)).collect()
}

/// `word<...>` or `word(...)`, with the inside to be typed over.
fn with_argument(item: Completion, open: &str, argument: &str, close: &str) -> Completion {
    let snippet = vec![
        SnippetPart::Text(format!("{}{open}", item.label)),
        SnippetPart::Placeholder(argument.to_owned()),
        SnippetPart::Text(close.to_owned()),
    ];
    Completion { snippet: Some(snippet), ..item }
}

fn builtins(is_wanted: impl Fn(&'static str) -> bool) -> Vec<Completion> {
    let items = hover::BUILTINS.iter().filter(|it| is_wanted(it.0)).map(|&(word, _, meaning)| {
        let kind = if token::CORE_CONSTRAINTS.contains(&word) { Kind::Type } else { Kind::Keyword };
        let item = Completion { detail: meaning.to_owned(), ..Completion::new(word, kind) };
        if word == "benefit" { with_argument(item, "(", "1", ")") } else { item }
    });
    items.collect()
}

/// The included ones first.
fn dialects(file: &File<'_>, offset: u32) -> Vec<Completion> {
    let included = file.model.ods_at(offset).flat_map(|ods| ods.dialects.values());
    let included: BTreeMap<_, _> =
        included.filter(|it| !it.ops.is_empty()).map(|it| (&*it.name, &*it.docs.summary)).collect();
    let others =
        file.catalog().language.registry().dialect_names().filter(|it| !included.contains_key(it));
    let all = included.clone().into_iter().chain(others.map(|name| (name, "not included")));
    let item = |(name, detail): (&str, &str)| Completion {
        detail: detail.to_owned(),
        docs: Some(CompletionDocs::Later(Topic::Dialect(name.to_owned()))),
        ..Completion::new(name, Kind::Dialect)
    };
    all.map(item).collect()
}

fn ops(file: &File<'_>, dialect: &str, offset: u32) -> Vec<Completion> {
    let item = |name: &str| Completion::new(&name[dialect.len() + 1..], Kind::Op);
    let mut items = BTreeMap::new();
    for part in file.model.ods_at(offset).filter_map(|ods| ods.dialects.get(dialect)) {
        items.extend(part.ops.iter().map(|def| {
            let (detail, docs) =
                (def.docs.summary.trim().to_owned(), CompletionDocs::Ready(hover::op(part, def)));
            (&def.name, Completion { detail, docs: Some(docs), ..item(&def.name) })
        }));
    }
    if items.is_empty() {
        let known =
            file.catalog().language.registry().dialect(dialect).into_iter().flat_map(|it| &it.ops);
        items.extend(known.map(|def| {
            let docs = Some(CompletionDocs::Later(Topic::Op(def.name.clone())));
            (&def.name, Completion { docs, ..item(&def.name) })
        }));
    }
    items.into_values().collect()
}

fn attributes_of<'a>(file: &File<'a>, offset: u32) -> Option<(&'a str, &'a [Span])> {
    let list = file.model.list_at(offset)?;
    let ListKind::Attributes(op) = &list.kind else { return None };
    Some((op, &list.items))
}

fn attributes(file: &File<'_>, offset: u32) -> Option<Vec<Completion>> {
    let (op, written) = attributes_of(file, offset)?;
    let (dialect, def) = file.op(op, offset)?;
    let is_written =
        |name: &str| written.iter().any(|it| !it.touches(offset) && file.text[it.range()] == *name);
    let items =
        def.attributes.iter().filter(|it| !is_written(&it.name)).map(|attribute| Completion {
            detail: dialect.constraint(attribute.constraint).description(),
            ..Completion::new(&attribute.name, Kind::Attribute)
        });
    Some(items.collect())
}

fn members(file: &File<'_>, before: &[Token], offset: u32) -> Option<Vec<Completion>> {
    let [.., value, dot] = before else { return None };
    let accessed =
        file.model.accesses.iter().find(|access| access.dot == dot.span).map(|it| &it.ty);
    let named = || {
        visible(file, offset).find(|it| it.name == file.text[value.span.range()]).map(|it| &it.ty)
    };
    let members: Vec<_> = match accessed.filter(|ty| **ty != Type::Unknown).or_else(named)? {
        Type::Tuple(elements) => {
            let name =
                |it: &crate::pdll::Element| it.label.as_ref().map(|(name, _)| name.to_string());
            elements.iter().map(|it| (name(it).unwrap_or_default(), it.ty.to_string())).collect()
        }
        Type::Op(Some(name)) => {
            let (dialect, def) = file.model.op_at(name, offset)?;
            let results = def.results.iter().map(|group| {
                let constraint = dialect.constraint(group.constraint).description();
                (group.name.clone(), format!("{}: {constraint}", Type::of_values(group)))
            });
            results.collect()
        }
        _ => return None,
    };
    let numbered = members.iter().enumerate().map(|(index, it)| (index.to_string(), it.1.clone()));
    let all = members.iter().filter(|it| !it.0.is_empty()).cloned().chain(numbered);
    Some(
        all.map(|(name, detail)| Completion { detail, ..Completion::new(name, Kind::Field) })
            .collect(),
    )
}

/// The latest first.
fn visible<'a>(file: &File<'a>, offset: u32) -> impl Iterator<Item = &'a Symbol> {
    let is_usable = |it: &&Symbol| !matches!(it.kind, SymbolKind::Pattern | SymbolKind::Label);
    let symbols = file.model.symbols.iter().rev().filter(is_usable);
    symbols.filter(move |it| it.docs.is_none() && !it.name.is_empty() && it.visible.touches(offset))
}

fn symbol(file: &File<'_>, symbol: &Symbol) -> Completion {
    Completion {
        detail: if symbol.extent.is_empty() {
            symbol.ty.to_string()
        } else {
            hover::declaration(symbol)
        },
        docs: Some(CompletionDocs::Ready(hover::symbol(file, symbol))),
        ..Completion::new(symbol.name.as_str(), kind_of(symbol.kind))
    }
}

fn included_constraints(file: &File<'_>, offset: u32) -> Vec<Completion> {
    let all: BTreeMap<_, _> = file.model.ods_at(offset).flat_map(|ods| &ods.constraints).collect();
    let items = all.into_iter().map(|(name, constraint)| {
        let detail = format!("({}) {}", constraint.ty, constraint.docs.summary.trim());
        Completion { detail: detail.trim_end().to_owned(), ..Completion::new(name, Kind::Function) }
    });
    items.collect()
}

fn constraints(file: &File<'_>, offset: u32) -> Vec<Completion> {
    let takes_one = |it: &Symbol| it.signature.as_ref().is_none_or(|it| it.parameters.len() == 1);
    let own = visible(file, offset).filter(|it| it.kind == SymbolKind::Constraint && takes_one(it));
    let own = own.map(|it| symbol(file, it)).collect();
    let core = builtins(|word| token::CORE_CONSTRAINTS.contains(&word));
    [core, own, included_constraints(file, offset)].concat()
}

fn expressions(file: &File<'_>, offset: u32) -> Vec<Completion> {
    let keyword = |word| Completion::new(word, Kind::Keyword);
    let forms = vec![
        with_argument(keyword("op"), "<", "", ">"),
        with_argument(keyword("attr"), "<\"", "", "\">"),
        with_argument(keyword("type"), "<\"", "", "\">"),
        keyword("not"),
    ];
    let names = visible(file, offset).map(|it| symbol(file, it)).collect();
    [names, forms, included_constraints(file, offset)].concat()
}
