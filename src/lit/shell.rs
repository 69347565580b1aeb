//! Cuts a RUN line into commands and unquoted words.

use std::iter::Peekable;
use std::str::CharIndices;

use crate::base::{Edit, lines_around};
use crate::pipeline::{CURSOR, Mapped, Text};

#[derive(Default)]
pub(super) struct Command {
    /// The program and its arguments, without `not`, `env` and redirections.
    pub(super) words: Vec<Mapped>,
    /// The file after `<`.
    pub(super) input: Option<Mapped>,
    /// The test does not need it to succeed.
    pub(super) may_fail: bool,
}

/// The commands of `line`, up to anything that cannot be followed: a subshell, an unclosed quote.
pub(super) fn commands(line: &Mapped) -> Vec<Command> {
    let mut lexer = Lexer { line, chars: line.as_str().char_indices().peekable() };
    let mut commands = Vec::new();
    let mut current = Command::default();
    let mut redirection = None;
    // The commands before this index are followed by `||` or ended by `;`.
    let mut settled = 0;
    loop {
        match lexer.token() {
            Token::Word(word) => match redirection.take() {
                Some(Direction::In) => current.input = Some(word),
                Some(Direction::Out) => {}
                None => current.push(word),
            },
            Token::Redirection(direction) => redirection = Some(direction),
            Token::Unreadable => return commands,
            Token::End => {
                commands.push(current);
                return commands;
            }
            separator @ (Token::Join | Token::Or | Token::Sequence) => {
                commands.push(std::mem::take(&mut current));
                if matches!(separator, Token::Or) {
                    commands[settled..].iter_mut().for_each(|command| command.may_fail = true);
                }
                if !matches!(separator, Token::Join) {
                    settled = commands.len();
                }
            }
        }
    }
}

impl Command {
    fn push(&mut self, word: Mapped) {
        let text = word.as_str();
        if !self.words.is_empty() {
            self.words.push(word);
        } else if matches!(text, "not" | "!") {
            self.may_fail = true;
        } else if text != "env" && !text.starts_with('-') && !text.contains('=') {
            self.words.push(word);
        }
    }
}

enum Token {
    Word(Mapped),
    /// `>`, `2>&1` and the like, up to the word that they lead to.
    Redirection(Direction),
    /// `|` or `&&`.
    Join,
    Or,
    /// `;` or `&`.
    Sequence,
    Unreadable,
    End,
}

enum Direction {
    In,
    Out,
}

struct Lexer<'a> {
    line: &'a Mapped,
    chars: Peekable<CharIndices<'a>>,
}

impl Lexer<'_> {
    fn token(&mut self) -> Token {
        while self.eat(char::is_whitespace) {}
        if self.eat(|c| c == '|') {
            return if self.eat(|c| c == '|') { Token::Or } else { Token::Join };
        }
        let is_ampersand = self.eat(|c| c == '&');
        let is_input = self.eat(|c| c == '<');
        if is_input || self.eat(|c| c == '>') {
            while self.eat(|c| matches!(c, '<' | '>' | '&')) {}
            return Token::Redirection(if is_input { Direction::In } else { Direction::Out });
        }
        if is_ampersand {
            return if self.eat(|c| c == '&') { Token::Join } else { Token::Sequence };
        }
        if self.eat(|c| c == ';') {
            return Token::Sequence;
        }
        match self.chars.peek() {
            None | Some((_, '#')) => Token::End,
            // Inside a word, lit's own shell takes parentheses as ordinary characters.
            Some((_, '(')) => Token::Unreadable,
            Some(_) => self.word().unwrap_or(Token::Unreadable),
        }
    }

    fn word(&mut self) -> Option<Token> {
        let mut word = self.line.empty_part(self.chars.peek()?.0);
        let mut quote = None;
        let ends_word = |c: char| c.is_whitespace() || matches!(c, '|' | '&' | ';' | '<' | '>');
        while let Some((at, c)) = self.chars.next_if(|&(_, c)| quote.is_some() || !ends_word(c)) {
            let mut keep =
                |(at, c): (usize, char)| word.push_part(self.line, at..at + c.len_utf8());
            match (quote, c) {
                (None, '"' | '\'') => quote = Some(c),
                (Some(open), _) if open == c => quote = None,
                (Some('\''), _) => keep((at, c)),
                (_, '\\') => {
                    let escapes = |c| quote.is_none() || matches!(c, '"' | '\\' | '$' | '`');
                    keep(self.chars.next_if(|&(_, c)| escapes(c)).unwrap_or((at, c)));
                }
                (_, '`') => {
                    self.chars.find(|&(_, c)| c == '`')?;
                    word.push_hole(self.line, at);
                }
                (_, '$') if self.skip_expansion()? => word.push_hole(self.line, at),
                _ => word.push_part(self.line, at..at + c.len_utf8()),
            }
        }
        // The number in `2>` is no argument.
        let is_descriptor = matches!(word.as_str(), "1" | "2");
        if is_descriptor && self.chars.peek().is_some_and(|&(_, c)| c == '>') {
            return Some(Token::Redirection(Direction::Out));
        }
        // A quote may be closed after the cursor.
        (quote.is_none() || word.as_str().ends_with(CURSOR)).then_some(Token::Word(word))
    }

    /// Skips what follows a `$`, and tells whether the shell would expand it. `None` if unclosed.
    fn skip_expansion(&mut self) -> Option<bool> {
        for (opener, closer) in [('(', ')'), ('{', '}')] {
            if self.eat(|c| c == opener) {
                let mut depth = 1_usize;
                self.chars.find(|&(_, c)| {
                    depth = depth + usize::from(c == opener) - usize::from(c == closer);
                    depth == 0
                })?;
                return Some(true);
            }
        }
        let mut is_variable = false;
        while self.eat(|c| c.is_ascii_alphanumeric() || c == '_') {
            is_variable = true;
        }
        Some(is_variable)
    }

    fn eat(&mut self, wanted: impl Fn(char) -> bool) -> bool {
        self.chars.next_if(|&(_, c)| wanted(c)).is_some()
    }
}

/// Splits `-name`, `--name` or `--name=value`.
pub(super) fn flag(word: &Mapped) -> Option<(Text<'_>, Option<Text<'_>>)> {
    let text = Text::new(word.as_str());
    let dashes = text.str.bytes().take(2).take_while(|&byte| byte == b'-').count();
    let rest = text.skip(dashes);
    if dashes == 0 || rest.is_empty() {
        return None;
    }
    Some(rest.split_once('=').map_or((rest, None), |(name, value)| (name, Some(value))))
}

/// Quotes a whole value that a fix gives parentheses, which a shell would take for its own.
pub(super) fn quote(file: &str, edit: &mut Edit) {
    let line = lines_around(file, edit.span);
    let before = &file[line.start as usize..edit.span.start as usize];
    let is_bare = ['\'', '"'].iter().all(|&quote| before.matches(quote).count().is_multiple_of(2));
    let starts_value =
        ["pipeline=", "pipeline ", "-p=", "-p "].iter().any(|it| before.ends_with(it));
    if is_bare && starts_value && edit.text.ends_with(')') && !edit.text.contains(['\'', '"']) {
        edit.text = format!("'{}'", edit.text);
    }
}
