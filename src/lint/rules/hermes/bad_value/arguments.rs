//! Lists that are handed to a program as its arguments.

use crate::lint::context::Field;
use crate::lint::rules::bad_value::RULE;
use crate::lint::{Diagnostic, Severity};
use crate::yaml::{Node, Value};

/// The two parts of an item such as `--port 80`.
pub fn option_and_value(item: Node<'_>) -> Option<[&str; 2]> {
    let (option, value) = item.resolved().as_str()?.split_once(' ')?;
    if !option.starts_with('-') || option == "-" || option.contains('=') {
        return None;
    }
    Some([option, value.trim()])
}

pub fn check(list: &Field) -> Option<Diagnostic> {
    let joined = list.items().find(|item| option_and_value(item.node).is_some())?;
    let mut arguments = Vec::new();
    for item in list.node.items() {
        match option_and_value(item) {
            Some(parts) => arguments.extend(parts.map(Value::from)),
            None => arguments.push(item.value()),
        }
    }
    let predicate = "holds an option and its value, which the program gets as one argument";
    let finding = joined.finding(&RULE, Severity::Warning, predicate).help("write each as an item of its own");
    Some(finding.fix(list.rewrite("Split the arguments", Value::List(arguments))))
}
