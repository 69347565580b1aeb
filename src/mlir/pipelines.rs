//! Pipelines written in the IR: a reproducer's, and the passes that a transform script applies.
//!
//! They are read from the tokens, so they are found however the text around them parses.

use memchr::memmem;

use super::Change;
use super::lexer::{self, Kind, Token};
use crate::base::contains_any;
use crate::pipeline::{
    Analysis, CURSOR, Embedded, Environment, HOLE, MOST_DIAGNOSTICS, Mapped, Prefix,
};
use crate::registry::pass::Passes;

const REPRODUCER: &str = "mlir_reproducer";
const APPLY_PASS: &str = "transform.apply_registered_pass";

/// The offsets at which a text holds one of the two names, be it in a comment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PipelineSites(Vec<u32>);

impl PipelineSites {
    pub fn find(text: &str) -> Self {
        match contains_any(text, &[REPRODUCER, APPLY_PASS]) {
            true => Self(sites_in(text, 0, text.len())),
            false => Self::default(),
        }
    }

    /// The sites of `text`, which `change` led to. Only what changed is searched.
    pub fn after(&self, change: Change, text: &str) -> Self {
        let start = change.old.start.saturating_sub(APPLY_PASS.len() as u32);
        let end = change.old.start + change.new_len;
        let before = self.0.iter().copied().take_while(|&site| site < start);
        let after = self.0.iter().filter(|&&site| site >= change.old.end);
        let changed = sites_in(text, start as usize, end as usize);
        Self(before.chain(changed).chain(after.map(|site| site - change.old.end + end)).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn last_before(&self, offset: u32) -> Option<u32> {
        self.0[..self.0.partition_point(|&site| site < offset)].last().copied()
    }

    /// `is_open` if the file is for a tool that may have passes which the registry lacks.
    pub fn check(&self, text: &str, env: &Environment, is_open: bool) -> Analysis {
        let mut analysis = Analysis::default();
        for embedded in self.embedded(text) {
            if analysis.diagnostics.len() >= MOST_DIAGNOSTICS {
                break;
            }
            analysis.extend(embedded.check(text, env, is_open));
        }
        analysis.normalized()
    }

    fn embedded<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Embedded> + 'a {
        let mut line = Reader::new(text, 0);
        let ends = self.0.iter().skip(1).copied().chain([text.len() as u32]);
        self.0.iter().zip(ends).filter_map(move |(&site, end)| {
            let name = line.token_over(site)?;
            // An op that is broken must not take the next one's options.
            let mut reader = Reader::new(&text[..end.max(name.span.end) as usize], name.span.end);
            match line.name(name)? {
                REPRODUCER => reader.reproducer(),
                APPLY_PASS => reader.applied_pass(),
                _ => None,
            }
        })
    }
}

/// What may be written at the end of `text`, which starts at the line of a site.
pub fn pipeline_prefix(text: &str, passes: &Passes) -> Option<Prefix> {
    let read = |text: String| PipelineSites::find(&text).embedded(&text).last()?.prefix(passes);
    read(format!("{text}{CURSOR}\"")).or_else(|| {
        let before = text.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "-_".contains(c));
        let prefix = read(format!("{before}\"{}{CURSOR}\"", &text[before.len()..]))?;
        Some(Prefix { needs_quotes: true, ..prefix })
    })
}

/// The sites that start in `start..end`, in order.
fn sites_in(text: &str, start: usize, end: usize) -> Vec<u32> {
    let searched = &text.as_bytes()[start..text.len().min(end + APPLY_PASS.len())];
    let found = [REPRODUCER, APPLY_PASS].into_iter().flat_map(|it| memmem::find_iter(searched, it));
    let mut sites: Vec<_> =
        found.filter(|at| start + at < end).map(|at| (start + at) as u32).collect();
    sites.sort();
    sites
}

struct Reader<'a> {
    text: &'a str,
    next: Token,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, from: u32) -> Self {
        Self { text, next: lexer::lex(text, from) }
    }

    /// Moves on to the token that holds `offset`. `None` if a comment does.
    fn token_over(&mut self, offset: u32) -> Option<Token> {
        let from = self.next.span.end;
        let skipped = self.text.as_bytes().get(from as usize..offset as usize).unwrap_or_default();
        if let Some(line_break) = memchr::memrchr2(b'\n', b'\r', skipped) {
            self.next = lexer::lex(self.text, from + line_break as u32);
        }
        while self.next.span.end <= offset && self.next.kind != Kind::End {
            self.bump();
        }
        Some(self.next).filter(|token| token.span.start <= offset)
    }

    /// Reads `: { pipeline: "...", ... }`.
    fn reproducer(&mut self) -> Option<Embedded> {
        self.eat(Kind::Colon)?;
        self.eat(Kind::LBrace)?;
        loop {
            let key = self.bump();
            self.eat(Kind::Colon)?;
            if self.name(key)? == "pipeline" {
                let value = self.eat(Kind::String)?;
                return Some(Embedded::Pipeline(self.content(value)));
            }
            self.bump();
            self.eat(Kind::Comma)?;
        }
    }

    /// Reads the op up to its type, in its custom or its generic form.
    fn applied_pass(&mut self) -> Option<Embedded> {
        let (mut name, mut options) = (self.eat(Kind::String), Mapped::default());
        let mut depth = 0_usize;
        loop {
            let token = self.bump();
            match (token.kind, self.name(token)) {
                (Kind::End, _) => break,
                (Kind::Colon, _) if depth == 0 => break,
                (Kind::LBrace, _) => depth += 1,
                (Kind::RBrace, _) => depth = depth.saturating_sub(1),
                (_, Some("pass_name")) if self.eat(Kind::Equal).is_some() => {
                    name = self.eat(Kind::String);
                }
                (_, Some("options")) if self.eat(Kind::Equal).is_some() => options = self.options(),
                _ => {}
            }
        }
        Some(Embedded::Pass { name: self.content(name?), options })
    }

    /// Spells a dictionary as the op does for its pass. Before MLIR 21 the options were a string.
    fn options(&mut self) -> Mapped {
        let mut options = Mapped::default();
        if let Some(string) = self.eat(Kind::String) {
            return self.content(string);
        }
        let mut separator = self.eat(Kind::LBrace);
        while let Some(before) = separator
            && matches!(self.next.kind, Kind::Word | Kind::String)
        {
            options.push_made(' ', before.span.start);
            let key = self.bump();
            self.push_content(key, &mut options);
            if let Some(equal) = self.eat(Kind::Equal) {
                options.push_made('=', equal.span.start);
                self.value(&mut options);
            } else {
                options.push_made('=', key.span.end);
                options.push_made(HOLE, key.span.end);
            }
            separator = self.eat(Kind::Comma);
        }
        self.eat(Kind::RBrace);
        options
    }

    fn value(&mut self, options: &mut Mapped) {
        if self.eat(Kind::LSquare).is_none() {
            return self.element(options);
        }
        while !matches!(self.next.kind, Kind::RSquare | Kind::RBrace | Kind::End) {
            self.element(options);
            let Some(comma) = self.eat(Kind::Comma) else { break };
            options.push_made(',', comma.span.start);
        }
        self.eat(Kind::RSquare);
    }

    /// What MLIR would print differently from how it is written becomes a hole.
    fn element(&mut self, options: &mut Mapped) {
        let start = self.next.span.start;
        let tokens = self.element_tokens();
        let written = |token: &Token| &self.text[token.span.range()];
        let literal = match &tokens[..] {
            [literal @ .., colon, ty] if colon.kind == Kind::Colon && written(ty) != "i1" => {
                literal
            }
            literal => literal,
        };
        let is_decimal = |token: &Token| {
            token.kind == Kind::Integer
                && (written(token) == "0" || !written(token).starts_with('0'))
        };
        let is_verbatim = match literal {
            [minus, number] => minus.kind == Kind::Minus && is_decimal(number),
            [token] => {
                let is_literal = matches!(token.kind, Kind::String | Kind::Float);
                is_literal || is_decimal(token) || matches!(written(token), "true" | "false")
            }
            _ => false,
        };
        match is_verbatim {
            true => literal.iter().for_each(|&token| self.push_content(token, options)),
            false => options.push_made(HOLE, start),
        }
    }

    /// The tokens up to the next comma or closing bracket of the list that is being read.
    fn element_tokens(&mut self) -> Vec<Token> {
        let (mut tokens, mut depth) = (Vec::new(), 0_usize);
        loop {
            match self.next.kind {
                Kind::End => return tokens,
                Kind::Comma | Kind::RSquare | Kind::RBrace if depth == 0 => return tokens,
                Kind::LParen | Kind::LSquare | Kind::LBrace | Kind::Less => depth += 1,
                Kind::RParen | Kind::RSquare | Kind::RBrace | Kind::Greater => {
                    depth = depth.saturating_sub(1);
                }
                _ => {}
            }
            tokens.push(self.bump());
        }
    }

    fn content(&self, token: Token) -> Mapped {
        let mut content = Mapped::empty_at(token.span.start + 1);
        self.push_content(token, &mut content);
        content
    }

    /// Appends a token: a string without its quotes and escapes.
    fn push_content(&self, token: Token, out: &mut Mapped) {
        let mut rest = token.span.range();
        if token.kind == Kind::String {
            rest = rest.start + 1..rest.end - 1;
            while let Some(at) = self.text[rest.clone()].find('\\').map(|at| rest.start + at) {
                out.push_source(self.text, rest.start..at);
                let is_hexadecimal = self.text.as_bytes()[at + 1].is_ascii_hexdigit();
                rest.start = at + if is_hexadecimal { 3 } else { 2 };
                let byte = lexer::unquote(&format!("\"{}\"", &self.text[at..rest.start]))[0];
                out.push_made(if byte.is_ascii() { byte.into() } else { HOLE }, at as u32);
            }
        }
        out.push_source(self.text, rest);
    }

    /// The text of a word, or of a string without its quotes.
    fn name(&self, token: Token) -> Option<&'a str> {
        let written = &self.text[token.span.range()];
        match token.kind {
            Kind::Word => Some(written),
            Kind::String => Some(&written[1..written.len() - 1]),
            _ => None,
        }
    }

    fn eat(&mut self, kind: Kind) -> Option<Token> {
        (self.next.kind == kind).then(|| self.bump())
    }

    fn bump(&mut self) -> Token {
        let following = lexer::lex(self.text, self.next.span.end);
        std::mem::replace(&mut self.next, following)
    }
}
