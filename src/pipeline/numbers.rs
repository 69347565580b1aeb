//! Numbers as LLVM's command line reads them.

/// The value of an integer in any radix. One too large to hold saturates.
pub(super) fn integer(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', b'o', ..] => (8, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude = digits.chars().try_fold(0_i128, |sum, digit| {
        Some(sum.saturating_mul(radix.into()).saturating_add(digit.to_digit(radix)?.into()))
    })?;
    (!digits.is_empty()).then_some(if text.starts_with('-') { -magnitude } else { magnitude })
}

pub(super) fn is_decimal(text: &str) -> bool {
    !text.starts_with('+') && text.parse::<i64>().is_ok()
}

/// Whether C's `strtod` leaves nothing of `text` unread, which holds for empty text too.
pub(super) fn is_float(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let unsigned = without_sign(&lower);
    if let Some(payload) = unsigned.strip_prefix("nan(").and_then(|rest| rest.strip_suffix(')')) {
        return payload.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    }
    match unsigned.strip_prefix("0x") {
        Some(hexadecimal) => is_finite(hexadecimal, 16, 'p'),
        None => {
            text.is_empty()
                || matches!(unsigned, "inf" | "infinity" | "nan")
                || is_finite(unsigned, 10, 'e')
        }
    }
}

fn is_finite(text: &str, radix: u32, exponent_mark: char) -> bool {
    let is_digits = |text: &str, radix| !text.is_empty() && text.chars().all(|c| c.is_digit(radix));
    let (mantissa, exponent) = text.split_once(exponent_mark).unwrap_or((text, "0"));
    is_digits(&mantissa.replacen('.', "", 1), radix) && is_digits(without_sign(exponent), 10)
}

fn without_sign(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}
