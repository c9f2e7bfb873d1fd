//! Cron expressions as croniter reads them. It differs from other readers: seconds come last, and ranges may wrap.

use jiff::civil::{Date, DateTime};

struct Column {
    name: &'static str,
    least: u32,
    most: u32,
    /// The names of its values, from the least on.
    words: &'static [&'static str],
}

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const COLUMNS: [Column; 6] = [
    Column { name: "minute", least: 0, most: 59, words: &[] },
    Column { name: "hour", least: 0, most: 23, words: &[] },
    Column { name: "day", least: 1, most: 31, words: &[] },
    Column { name: "month", least: 1, most: 12, words: &MONTHS },
    Column { name: "weekday", least: 0, most: 6, words: &WEEKDAYS },
    Column { name: "second", least: 0, most: 59, words: &[] },
];
const DAY: usize = 2;
const MONTH: usize = 3;
const WEEKDAY: usize = 4;
const SECOND: usize = 5;

const SHORT_FORMS: [(&str, &str); 7] = [
    ("@hourly", "0 * * * *"),
    ("@daily", "0 0 * * *"),
    ("@midnight", "0 0 * * *"),
    ("@weekly", "0 0 * * 0"),
    ("@monthly", "0 0 1 * *"),
    ("@yearly", "0 0 1 1 *"),
    ("@annually", "0 0 1 1 *"),
];

/// A bit for each value that a column allows. `None` for a form that is valid and not worked out, such as `fri#2`.
type Values = Option<u64>;

#[derive(PartialEq, Eq)]
pub struct Expression {
    columns: Vec<Values>,
    /// Both the day and the weekday are given, and one of them is enough.
    takes_either_day: bool,
}

#[derive(Clone, Copy)]
pub enum Fault {
    ColumnCount,
    Column(&'static str),
    /// Such as 30 February.
    NoSuchDate,
}

impl Expression {
    pub fn parse(text: &str) -> Result<Expression, Fault> {
        let text = text.to_lowercase();
        let text = SHORT_FORMS.iter().find(|(short, _)| *short == text).map_or(text.as_str(), |(_, long)| long);
        let columns = Vec::from_iter(text.split_whitespace());
        if !(5..=7).contains(&columns.len()) {
            return Err(Fault::ColumnCount);
        }
        let read = |(index, column): (usize, &Column)| {
            Some(column.read(columns.get(index)?, index).ok_or(Fault::Column(column.name)))
        };
        let values = COLUMNS.iter().enumerate().filter_map(read).collect::<Result<_, _>>()?;
        let mut expression = Expression { columns: values, takes_either_day: false };
        // A range over all values counts as a star only beside another star.
        let is_star = |own: usize, other: usize| {
            matches!(columns[own], "*" | "?") || (expression.is_free(own) && columns[other].contains('*'))
        };
        expression.takes_either_day = !is_star(DAY, WEEKDAY) && !is_star(WEEKDAY, DAY);
        let has_date = |month: i8| {
            let is_allowed = |day: i8| expression.has(DAY, day) && Date::new(2024, month, day).is_ok();
            expression.has(MONTH, month) && (1..=31).any(is_allowed)
        };
        if expression.is_free(WEEKDAY) && !(1..=12).any(has_date) { Err(Fault::NoSuchDate) } else { Ok(expression) }
    }

    /// True also where that is not known.
    pub fn allows(&self, time: DateTime) -> bool {
        let (day, weekday) = (self.has(DAY, time.day()), self.has(WEEKDAY, time.weekday().to_sunday_zero_offset()));
        let is_the_day = if self.takes_either_day { day || weekday } else { day && weekday };
        is_the_day && self.has(0, time.minute()) && self.has(1, time.hour()) && self.has(MONTH, time.month())
    }

    /// What comes of writing the seconds first, as Quartz and Spring do.
    pub fn fires_every_second(&self) -> bool {
        self.columns.len() > SECOND && self.is_free(SECOND)
    }

    fn has(&self, column: usize, value: i8) -> bool {
        self.columns[column].is_none_or(|values| values & (1 << value) != 0)
    }

    fn is_free(&self, column: usize) -> bool {
        self.columns[column] == Some(COLUMNS[column].range(COLUMNS[column].least, COLUMNS[column].most, 1))
    }
}

impl Column {
    /// `None` if croniter refuses it.
    fn read(&self, text: &str, index: usize) -> Option<Values> {
        let is_special = text == "r"
            || text.starts_with("r(")
            || text.starts_with("r/")
            || (index == DAY && text.contains(['l', 'w']))
            || (index == WEEKDAY && (text.contains('#') || text.split(',').any(|item| item.starts_with('l'))));
        if is_special {
            return Some(None);
        }
        let text = if text == "?" && matches!(index, DAY | WEEKDAY) { "*" } else { text };
        text.split(',').try_fold(Some(0), |all: Values, item| {
            let values = self.item(item, index)?;
            Some(all.zip(values).map(|(all, values)| all | values))
        })
    }

    fn item(&self, text: &str, index: usize) -> Option<Values> {
        let (range, step) = match text.split_once('/') {
            Some((range, step)) => (range, Some(number(step).filter(|&step| step > 0)?)),
            None => (text, None),
        };
        let (low, high) = match range.split_once('-') {
            _ if range == "*" => (self.least, self.most),
            Some((low, high)) => (self.value(low, index)?, self.value(high, index)?),
            None if step.is_some() => (self.value(range, index)?, self.most),
            None => return Some(Some(1 << self.value(range, index).filter(|&value| value >= self.least)?)),
        };
        Some(match step.unwrap_or(1) {
            step if low == high => Some(self.range(self.least, self.most, step)),
            _ if low < self.least => return None,
            step if low < high => Some(self.range(low, high, step)),
            1 => Some(self.range(low, self.most, 1) | self.range(self.least, high, 1)),
            _ => None,
        })
    }

    fn value(&self, text: &str, index: usize) -> Option<u32> {
        let named = self.words.iter().zip(self.least..).find(|(word, _)| **word == text).map(|(_, value)| value);
        let value = named.or_else(|| number(text))?;
        if index == WEEKDAY && value == 7 { Some(0) } else { Some(value).filter(|&value| value <= self.most) }
    }

    fn range(&self, low: u32, high: u32, step: u32) -> u64 {
        (low.max(self.least)..=high).step_by(step as usize).fold(0, |all, value| all | (1 << value))
    }
}

fn number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}
