//! Which texts are nulls, booleans and numbers to each reader, and what a number is worth.

use super::declaration::is_yaml_number;
use super::node::Value;
use super::yaml::Reader;

/// The value of a scalar that has no quotes and no tag.
pub fn resolve(text: String, reader: Reader) -> Value {
    match text.as_str() {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        // To js-yaml, a number that is too large to hold is text.
        _ if is_yaml_number(&text, reader) && !(reader == Reader::Preset && overflows(&text)) => Value::Number(text),
        _ => Value::Text(text),
    }
}

/// The value of a scalar after `!!null`, `!!bool`, `!!int` or `!!float`, if it is of that type.
pub fn resolve_as(tag: &str, text: String, reader: Reader) -> Option<Value> {
    let value = resolve(text, reader);
    let fits = match (tag, &value) {
        ("!!null", Value::Null) | ("!!bool", Value::Bool(_)) => true,
        ("!!int", Value::Number(text)) => is_integer(text),
        // js-yaml takes `!!float 1`, and `yaml` does not.
        ("!!float", Value::Number(text)) => !is_integer(text) || reader == Reader::Preset && digits(text).1 == 10,
        _ => false,
    };
    fits.then_some(value)
}

/// A number without its sign and its prefix, and the base that the prefix names.
fn digits(number: &str) -> (&str, u32) {
    let unsigned = number.trim_start_matches(['+', '-']);
    match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        Some(("0b", digits)) => (digits, 2),
        _ => (unsigned, 10),
    }
}

fn is_integer(number: &str) -> bool {
    let (digits, base) = digits(number);
    digits.chars().all(|digit| digit.is_digit(base))
}

fn overflows(number: &str) -> bool {
    float(number).is_infinite() && number.contains(|letter: char| letter.is_ascii_digit())
}

/// The exact value of a whole number that fits in 64 bits.
pub fn integer(number: &str) -> Option<i64> {
    let (digits, base) = digits(number);
    let size = i128::from_str_radix(digits, base).ok()?;
    i64::try_from(if number.starts_with('-') { -size } else { size }).ok()
}

/// The value that JavaScript holds for a number.
pub fn float(number: &str) -> f64 {
    let size = match digits(number) {
        (".inf" | ".Inf" | ".INF", _) => f64::INFINITY,
        (digits, 10) => digits.parse().unwrap_or(f64::NAN),
        (digits, base) => {
            let (mut leading, mut scale) = (0_u128, 1.0);
            for digit in digits.chars().filter_map(|digit| digit.to_digit(base)) {
                if leading < 1 << 120 {
                    leading = leading * u128::from(base) + u128::from(digit);
                } else {
                    // A digit this far down can only break a tie in the rounding.
                    leading |= u128::from(digit != 0);
                    scale *= f64::from(base);
                }
            }
            leading as f64 * scale
        }
    };
    if number.starts_with('-') { -size } else { size }
}

/// A number as JavaScript prints it, which is also the key that it makes: `0x1F` is `31`.
pub fn printed(number: &str) -> String {
    match float(number) {
        0.0 => "0".to_owned(),
        f64::INFINITY => "Infinity".to_owned(),
        f64::NEG_INFINITY => "-Infinity".to_owned(),
        value if value.abs() >= 1e21 => format!("{value:e}").replace('e', "e+"),
        value if value.abs() < 1e-6 => format!("{value:e}"),
        value => value.to_string(),
    }
}
