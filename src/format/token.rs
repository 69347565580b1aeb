//! What a language says of each token, from which `layout` makes the white space.

use crate::base::Span;
use crate::tablegen::block_comment_end;

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub span: Span,
    /// The brackets that are open around it. A bracket is not inside itself.
    pub depth: u32,
    pub gap: Gap,
    pub role: Role,
    pub nest: Nest,
    /// MLIR's printer may put one space too many between two such, or after one at the end of a line.
    pub is_padded: bool,
}

/// The space before a token that does not start its line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    None,
    One,
    /// As it is written, but no more than one space.
    Narrow,
    AsWritten,
}

/// What a token makes of a line that it starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Statement,
    /// A statement that stands as far left as the op whose region it is in.
    Label,
    /// A statement after `in`, `then` or `else`, which stands where the author put it.
    Hanging,
    /// It keeps its distance from the start of its statement. If it has none, it gets this one,
    /// or a step if it is in brackets.
    Continuation(u8),
    /// A continuation that may have no distance even in brackets.
    Flush,
    Comment,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nest {
    Flat,
    Bracket,
    /// A brace with statements in it.
    Block(Body),
    Close,
}

/// How the statements of a block are indented.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Body {
    /// From the statement that has the block.
    Indented,
    /// The same, unless the author did not indent most of them.
    MayBeFlush,
    /// The same, unless the author indented most of them twice.
    MayBeDeep,
    /// From the line of the brace.
    FromLine,
}

/// Collects the tokens of a piece, with the comments between them, and pairs their brackets.
pub(super) struct Tokens<'a> {
    text: &'a str,
    piece: Span,
    all: Vec<Token>,
    /// The first byte of each open bracket, and whether it is a block.
    open: Vec<(u8, bool)>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, piece: Span) -> Self {
        Self { text, piece, all: Vec::with_capacity(piece.len() as usize / 5), open: Vec::new() }
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// The innermost bracket, unless that is a block.
    pub fn bracket(&self) -> Option<u8> {
        self.open.last().filter(|(_, is_block)| !is_block).map(|&(bracket, _)| bracket)
    }

    /// `nest` is only a wish: a closer that has no opener is an ordinary token.
    pub fn push(&mut self, span: Span, gap: Gap, role: Role, mut nest: Nest) -> &mut Token {
        self.push_comments(span.start);
        let first = self.text.as_bytes()[span.start as usize];
        if matches!(role, Role::Statement | Role::Label) {
            // A dialect may use a bracket on its own.
            while self.open.pop_if(|&mut (_, is_block)| !is_block).is_some() {}
        }
        if nest == Nest::Close {
            match self.opener_of(first) {
                Some(opener) => self.open.truncate(opener),
                None => nest = Nest::Flat,
            }
        }
        let depth = self.open.len() as u32;
        if matches!(nest, Nest::Bracket | Nest::Block(_)) {
            self.open.push((first, nest != Nest::Bracket));
        }
        let index = self.all.len();
        self.all.push(Token { span, depth, gap, role, nest, is_padded: false });
        &mut self.all[index]
    }

    /// Intervals such as `[0, 4)` are why round and square brackets close each other.
    fn opener_of(&self, closer: u8) -> Option<usize> {
        let mut open = self.open.iter().map(|&(bracket, _)| bracket).enumerate().rev();
        let found = match closer {
            b'>' => open.next().filter(|&(_, bracket)| bracket == b'<'),
            b')' | b']' => open.take(8).find(|&(_, it)| it != b'<').filter(|&(_, it)| it != b'{'),
            _ => open.find(|&(_, bracket)| bracket == b'{'),
        };
        found.map(|(index, _)| index)
    }

    /// Changes how the block whose brace is the token at `index` is indented.
    pub fn set_body(&mut self, index: usize, body: Body) {
        self.all[index].nest = Nest::Block(body);
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn finish(mut self) -> Vec<Token> {
        self.push_comments(self.piece.end);
        self.all
    }

    #[inline]
    fn push_comments(&mut self, end: u32) {
        let from = self.all.last().map_or(self.piece.start, |last| last.span.end);
        let mut rest = self.text[from as usize..end as usize].trim_ascii_start();
        while !rest.is_empty() {
            let length = match rest
                .starts_with("/*")
                .then(|| block_comment_end(rest.as_bytes(), 0))
                .flatten()
            {
                Some(end) => end,
                None => memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len()),
            };
            let start = end - rest.len() as u32;
            self.all.push(Token {
                span: Span::new(start, start + rest[..length].trim_ascii_end().len() as u32),
                depth: self.open.len() as u32,
                gap: Gap::AsWritten,
                role: Role::Comment,
                nest: Nest::Flat,
                is_padded: false,
            });
            rest = rest[length..].trim_ascii_start();
        }
    }
}
