//! Numbers as people read and type them.

/// `12,597,000`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1,200 calls`, or `1 call`.
pub fn amount(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

pub fn to_hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

/// Nothing is no share of nothing.
pub fn percent(part: f64, whole: f64) -> f64 {
    if whole == 0.0 { 0.0 } else { to_hundredths(100.0 * part / whole) }
}

#[derive(Debug, thiserror::Error)]
#[error("expected {0}")]
pub struct Expected(pub &'static str);

pub fn parse_ratio(text: &str) -> Result<f64, Expected> {
    text.parse().ok().filter(|ratio| (0.0..=1.0).contains(ratio)).ok_or(Expected("a number from 0 to 1, such as 0.1"))
}

pub fn parse_rate(text: &str) -> Result<f64, Expected> {
    text.parse().ok().filter(|rate: &f64| rate.is_finite() && *rate >= 0.01).ok_or(Expected("a number of 0.01 or more"))
}
