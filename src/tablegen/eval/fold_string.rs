//! Operations on strings. Positions count bytes.

use std::borrow::Cow;

use regex_lite::Regex;

use super::fold::Folded;
use super::{Eval, Evaluator};
use crate::tablegen::checks;
use crate::tablegen::model::{Place, RecordText, Term, Value};
use crate::tablegen::syntax::Operator;

impl Evaluator<'_> {
    pub(super) fn fold_string(
        &mut self,
        operator: Operator,
        operands: &[Value],
        place: Place,
    ) -> Folded {
        match (operator, operands) {
            (Operator::StrConcat, _) => return self.joined(operands, ""),
            (
                Operator::Interleave,
                [Value::List(list), Value::String(glue) | Value::Code(glue)],
            ) => {
                return self.joined(&list.items, glue);
            }
            (Operator::Subst, [target, replacement, whole]) => {
                return self.fold_subst(target, replacement, whole);
            }
            (Operator::Repr, [value]) if value.is_concrete() => {
                self.spend(value.summary().size as usize)?;
                let body = if let Value::Def(def) = value { def.body() } else { None };
                let text = body.map_or_else(|| value.to_string(), |it| RecordText(&it).to_string());
                self.reserve_text(text.len())?;
                return Ok(Some(Value::String(text.into())));
            }
            _ => {}
        }
        let Some(text) = operands[0].as_text() else { return Ok(None) };
        self.reserve_text(text.len())?;
        let number =
            |position: usize, default| operands.get(position).map_or(Some(default), Value::as_int);
        Ok(match (operator, operands.get(1).and_then(Value::as_text)) {
            (Operator::ToLower, _) => Some(Value::String(text.to_ascii_lowercase().into())),
            (Operator::ToUpper, _) => Some(Value::String(text.to_ascii_uppercase().into())),
            (Operator::Match, Some(pattern)) => {
                self.spend(text.len().saturating_mul(pattern.len()) / 16)?;
                Some(Value::Bit(self.regex(pattern, place)?.is_match(text)))
            }
            (Operator::Find, Some(needle)) => {
                let Some(start) = number(2, 0) else { return Ok(None) };
                let found = memchr::memmem::find(self.tail(text, start, place)?, needle.as_bytes());
                Some(Value::Int(found.map_or(-1, |offset| start + offset as i64)))
            }
            (Operator::Substr, _) => {
                let Some((start, length)) = number(1, 0).zip(number(2, i64::MAX)) else {
                    return Ok(None);
                };
                let tail = self.tail(text, start, place)?;
                let length = usize::try_from(length)
                    .map_err(|_| self.invalid(place, "the length is negative"))?;
                let part = String::from_utf8_lossy(&tail[..length.min(tail.len())]);
                Some(Value::text(part, matches!(operands[0], Value::Code(_))))
            }
            _ => None,
        })
    }

    fn reserve_text(&mut self, bytes: usize) -> Eval<usize> {
        self.reserve(bytes as u64 / 16).map(|_| bytes)
    }

    fn tail<'t>(&mut self, text: &'t str, start: i64, place: Place) -> Eval<&'t [u8]> {
        usize::try_from(start).ok().and_then(|start| text.as_bytes().get(start..)).ok_or_else(
            || {
                self.invalid(
                    place,
                    format!("position {start} is outside a string of {}", text.len()),
                )
            },
        )
    }

    fn joined(&mut self, parts: &[Value], glue: &str) -> Folded {
        fn text(part: &Value) -> Option<Cow<'_, str>> {
            match part.as_text() {
                Some(text) => Some(text.as_str().into()),
                None => part.as_int().map(|number| number.to_string().into()),
            }
        }
        let lengths = parts.iter().map(|part| Some(text(part)?.len() + glue.len()));
        let Some(length) = lengths.sum() else { return Ok(None) };
        let mut whole = String::with_capacity(self.reserve_text(length)?);
        for (position, part) in parts.iter().filter_map(text).enumerate() {
            whole.push_str(if position > 0 { glue } else { "" });
            whole.push_str(&part);
        }
        Ok(Some(Value::text(whole, parts.iter().any(|part| matches!(part, Value::Code(_))))))
    }

    fn fold_subst(&mut self, target: &Value, replacement: &Value, whole: &Value) -> Folded {
        let all = [target, replacement, whole];
        // Three variables are compared as they are written, without waiting for their values.
        if all.iter().all(|value| matches!(value, Value::Def(_)))
            || all.iter().all(|value| value.as_term().is_some_and(Term::is_variable))
        {
            return Ok(Some(if whole == target { replacement } else { whole }.clone()));
        }
        let [Some(target), Some(replacement), Some(text)] = all.map(Value::as_text) else {
            return Ok(None);
        };
        let count = if target.is_empty() { 0 } else { text.matches(target.as_str()).count() };
        self.reserve_text(text.len() + count * replacement.len())?;
        Ok(Some(Value::String(match count {
            0 => text.clone(),
            _ => text.replace(target.as_str(), replacement).into(),
        })))
    }

    pub(super) fn regex(&mut self, pattern: &str, place: Place) -> Eval<Regex> {
        /// What compiling costs for each byte.
        const PATTERN_STEPS: usize = 16;
        self.spend(PATTERN_STEPS * pattern.len())?;
        Regex::new(pattern).map_err(|error| {
            // With these, POSIX allows more than the library does.
            if pattern.contains(['\\', '[', '{']) {
                let message = format!("the pattern `{pattern}` is not understood: {error}");
                return self.fail_from(&checks::UNSUPPORTED, place, message);
            }
            self.invalid(place, format!("`{pattern}` is no regular expression: {error}"))
        })
    }
}
