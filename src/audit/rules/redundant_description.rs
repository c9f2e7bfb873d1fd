use crate::audit::context::{Context, Subject};
use crate::audit::parameter::Parameter;
use crate::audit::prose::Prose;
use crate::audit::{tokens, words};
use crate::lint::Rule;

pub static RULE: Rule = Rule {
    name: "redundant-description",
    summary: "A parameter's description only repeats its name.",
    explanation: "`user_id: The user ID` tells a model nothing that the name did not. `audit` warns where every word \
that carries meaning is in the name, or is the usual Chinese for a common word of the name, as in `city: 城市`.

The whole `description` entry counts as wasted. There is no fix: the better repair may be to say more.",
    bad: "name: get_user\nparameters:\n  user_id: {type: string, description: The user ID}\n",
    good: "name: get_user\nparameters:\n  user_id: {type: string, description: As search_users returns it}\n",
};

/// The Chinese for words that are common in names, the longer of two first.
const GLOSSARY: &str = "address:地址 amount:金额 author:作者 category:分类 city:城市 code:代码 content:内容 count:数量 \
country:国家 date:日期 day:天数 description:描述 email:邮箱 end:结束 file:文件 format:格式 id:编号 key:键 keyword:关键词 \
keyword:关键字 language:语言 latitude:纬度 location:位置 longitude:经度 message:消息 name:名称 name:名字 name:名 order:订单 \
page:页码 password:密码 path:路径 phone:电话 price:价格 product:商品 project:项目 query:查询 start:开始 status:状态 tag:标签 \
task:任务 text:文本 time:时间 title:标题 type:类型 unit:单位 url:链接 user:用户 username:用户名";

pub fn check(cx: &mut Context, subject: Subject, parameter: &Parameter, description: Prose) {
    if description.text.len() > parameter.name.len() + 60 || !repeats(parameter.name, description.text) {
        return;
    }
    let finding = subject.finding(&RULE, description.whole.span, "has a description that only repeats its name");
    let wasted = tokens::count(&format!(",\"description\":{}", description.whole.to_json()));
    cx.report(finding.help("drop it, or say what the name cannot: the format, the unit or the source"), wasted);
}

pub fn repeats(name: &str, description: &str) -> bool {
    let (name, said) = (words::meaningful(name), words::meaningful(description));
    let entries = || GLOSSARY.split(' ').filter_map(|entry| entry.split_once(':'));
    let is_in_name = |word: &String| {
        if !word.starts_with(words::is_han) {
            return name.contains(word);
        }
        let translations = entries().filter(|(english, _)| name.iter().any(|word| word == english));
        let known = translations.map(|(_, chinese)| chinese).chain(name.iter().map(String::as_str));
        known.fold(word.clone(), |rest, known| rest.replace(known, "")).is_empty()
    };
    // `username` and "User name" differ only in a space.
    !said.is_empty() && (said.iter().all(is_in_name) || said.concat() == name.concat())
}
