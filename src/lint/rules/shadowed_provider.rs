use super::unknown_provider::address_beside;
use crate::catalog::{providers, vendors};
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Rule, Severity};
use crate::model::provider::{address, normalised};

pub static RULE: Rule = Rule {
    name: "shadowed-provider",
    summary: "A built-in provider wins over the custom one of the same name.",
    explanation: "The bare name selects Hermes's own provider, so the URL and key of the custom entry are not used. \
`custom:NAME` selects the entry, and that is what `--unsafe` writes. It is not reported where the same URL is also \
given beside the name.",
    bad: "model:\n  default: large\n  provider: deepseek\ncustom_providers:\n  - name: deepseek\n    base_url: https://llm.example.com/v1\n",
    good: "model:\n  default: large\n  provider: custom:deepseek\ncustom_providers:\n  - name: deepseek\n    base_url: https://llm.example.com/v1\n",
};

pub fn check<'t>(cx: &Context<'t>, field: &Field<'_, 't>) -> Option<Diagnostic> {
    let name = normalised(field.node.text());
    if !providers::is_shadowing(&name, cx.release) {
        return None;
    }
    let meant = format!("custom:{name}");
    let entry = cx.effective.provider_entries().named(&meant)?;
    let url = entry.address()?;
    let is_repeated = address_beside(cx, field).is_some_and(|own| address::is_same(own.text(), url.value().text()));
    // An entry that restates the vendor's own address loses nothing to it.
    let company = name.split('-').next().unwrap_or_default();
    let is_vendors_own = address::host(url.value().text()).replace('.', "").contains(company)
        || vendors::named(&name, cx.release)
            .and_then(|it| it.address)
            .is_some_and(|it| address::is_same(it, url.value().text()));
    if is_repeated || is_vendors_own {
        return None;
    }
    let predicate = format!("selects the built-in provider `{name}`, so the custom one of that name is not used");
    let finding = field
        .finding(&RULE, Severity::Error, predicate)
        .help(format!("write `{meant}`"))
        .fix(field.rewrite(format!("Write `{meant}`"), meant.as_str().into()));
    Some(cx.relate(finding, url.value_place(), "this address is not used"))
}
