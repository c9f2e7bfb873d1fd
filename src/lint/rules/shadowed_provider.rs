use super::unknown_provider::{entry, normalised};
use crate::catalog::Quirk;
use crate::catalog::builtin::SHADOWING_PROVIDERS;
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Rule, Severity, interpret};
use crate::yaml::{Kind, Node};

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
    let custom = SHADOWING_PROVIDERS.contains(&name.as_str()).then(|| entry(cx, &name))??;
    let url_of =
        |map: Node<'t>| ["base_url", "api", "url"].iter().find_map(|key| map.get(key)).filter(|url| !url.is_empty());
    let url = url_of(custom)?;
    let is_repeated = url_of(field.parent?.node).is_some_and(|own| interpret::is_same_address(own.text(), url.text()));
    // An entry that restates the vendor's own address loses nothing to it.
    let vendor = name.split('-').next().unwrap_or_default();
    let is_vendors_own = interpret::host(url.text()).is_some_and(|host| host.replace('.', "").contains(vendor));
    let is_keyed = custom.parent().is_some_and(|parent| parent.kind() == Kind::Map);
    let quirk = Quirk::BuiltinShadowsProvidersEntry;
    if is_repeated || is_vendors_own || (is_keyed && !cx.release.has(quirk)) {
        return None;
    }
    let note = if is_keyed { cx.release.accepted_note(quirk.range().until) } else { String::new() };
    let predicate = format!("selects the built-in provider `{name}`, so the custom one of that name is not used{note}");
    let meant = format!("custom:{name}");
    let finding = field.finding(&RULE, Severity::Error, predicate).related(url.span(), "this address is not used");
    Some(finding.help(format!("write `{meant}`")).fix(field.rewrite(format!("Write `{meant}`"), meant.as_str().into())))
}
