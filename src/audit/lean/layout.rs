//! The headings and tables of a description.

use super::clauses::joined;

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Parameters,
    Examples,
    /// Its lines may name fields that are called as parameters are.
    Results,
    Other,
}

pub fn heading(line: &str) -> Option<Section> {
    let found = pattern!(
        r"(?ix) ^[\s\#*【<]*( (?<parameters>((input|required|optional)\ )?(parameters|params|args|arguments|inputs?)|(输入|请求)?参数(说明|列表|详解)?)
        | (?<examples>((usage|call)\ )?examples?(\ (usage|calls?))?(\ \d+)?|usage|(调用|使用)?(示例|范例|例子)\d*|用法
            | (here|below)\ are\ [^.]*examples[^.:]* | (以下|下面)是[^。]*(示例|例子) )
        | (?<results>returns?|outputs?|results?|response|example\ (output|response)|(返回|输出)\p{Han}{0,4}) )[\s*:：】>]*$
        | (?<about_results> ^[*\#\ ]*returns?\**: | ^[^.。:：]*(\b(returns?|results?|response|output|each\ \w+)\b|返回|响应|结果|输出)[^.。:：]*[:：]\s*$ )
        | ^\#+\ | ^\*\*(?-i:[A-Z])[\w\ ]+:\*\* | ^\**(notes?|important|warning|errors?|raises|limitations|when\ to\ use|注意\p{Han}{0,2}|使用场景)\**[:：]"
    )
    .captures(line)?;
    let named = [
        ("parameters", Section::Parameters),
        ("examples", Section::Examples),
        ("results", Section::Results),
        ("about_results", Section::Results),
    ];
    Some(named.into_iter().find(|(name, _)| found.name(name).is_some()).map_or(Section::Other, |(_, section)| section))
}

/// The first cell of each row of a Markdown table of parameters, and what the others say.
pub fn table_rows<'t>(lines: &[&'t str]) -> Option<Vec<(&'t str, String)>> {
    let cells =
        |line: &&'t str| Some(Vec::from_iter(line.trim().strip_prefix('|')?.split_terminator('|').map(str::trim)));
    let rows = lines.iter().map(cells).collect::<Option<Vec<_>>>()?;
    let [header, _rule, rows @ ..] = &rows[..] else { return None };
    if !pattern!(r"(?i)^(param(eter)?|arg(ument)?|name|参数名?称?)$").is_match(header.first()?) {
        return None;
    }
    let read = |row: &Vec<&'t str>| {
        let facts = header.iter().zip(row).skip(1).filter_map(|(column, cell)| fact(column, cell));
        // A bar inside a cell would shift the others.
        (row.len() == header.len())
            .then(|| (row[0].trim_matches(['`', '*']), facts.fold(String::new(), |all, fact| joined(&all, &fact))))
    };
    rows.iter().map(read).collect()
}

/// A cell as words that do without their column.
fn fact(column: &str, cell: &str) -> Option<String> {
    let asks_if_required = pattern!(r"(?i)required|必填|必选").is_match(column);
    Some(match cell.to_lowercase().as_str() {
        "" | "-" | "—" | "n/a" | "无" => return None,
        "yes" | "y" | "true" | "是" if asks_if_required => "required".to_owned(),
        "no" | "n" | "false" | "否" if asks_if_required => "optional".to_owned(),
        _ if pattern!(r"(?i)^(description|meaning|type|说明|描述|含义|类型)$").is_match(column) => {
            cell.to_owned()
        }
        _ => format!("{column}: {cell}"),
    })
}
