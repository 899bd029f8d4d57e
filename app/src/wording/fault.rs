//! Failures that the guard stores, and answers to scripts, in English: its own, and those of its libraries.

use engine::provider_error::Cause;
use engine::text::Lang;

use crate::words::lang;

/// Longer phrases come before those that they contain. The tests of `server`'s panel notice a message that is missing.
const IN_CHINESE: &[(&str, &str)] = &[
    // The judge and the host.
    ("no verdict within ", "判定超时："),
    ("the reply was cut short", "回复被截断了"),
    ("the reply holds no readable verdict", "回复里没有可以识别的判定"),
    ("it did not confirm the resume", "没有确认续跑"),
    ("it did not list its models in time", "没有及时返回模型列表"),
    ("it no longer has this job's model", "已经没有这个任务所用的模型"),
    ("the host did not answer", "DSH 没有响应"),
    ("the host's answer cannot be read: ", "无法解析 DSH 的响应："),
    // The webhook.
    ("the webhook's address is not an http:// or https:// URL", "地址不是 http:// 或 https:// 开头的网址"),
    ("the webhook cannot be reached: ", "连不上 Webhook："),
    ("the webhook did not answer in time", "Webhook 没有及时响应"),
    ("the webhook answered with a redirect", "Webhook 返回了重定向"),
    (", which is not followed; use the final URL", "，守卫不会跟随，请填写最终地址"),
    ("the webhook answered ", "Webhook 返回了 "),
    ("the answer lacks ", "响应里没有 "),
    ("'s success code, so a login page or a proxy may have given it", " 的成功代码，可能是登录页或代理返回的"),
    (" refused the message: ", " 拒绝了这条消息："),
    // The system.
    ("failed to lookup address information: ", "域名解析失败："),
    ("Name or service not known", "找不到这个域名"),
    ("Temporary failure in name resolution", "暂时无法解析域名"),
    ("invalid peer certificate: ", "证书无效："),
    ("Connection refused", "连接被拒绝"),
    ("Connection reset by peer", "连接被对方重置"),
    ("Permission denied", "没有权限"),
    ("No space left on device", "磁盘已满"),
    ("Read-only file system", "文件系统是只读的"),
    ("Is a directory", "这是一个文件夹"),
    ("stream did not contain valid UTF-8", "文件不是 UTF-8 编码"),
    ("os error ", "系统错误 "),
    // The store and settings.yaml.
    ("the store failed: ", ""),
    ("it is damaged: ", "文件已损坏："),
    ("database is locked", "数据库被锁定"),
    ("database or disk is full", "磁盘已满"),
    ("database disk image is malformed", "数据库内容有误"),
    ("attempt to write a readonly database", "数据库是只读的"),
    ("unable to open database file", "无法打开数据库文件"),
    ("disk I/O error", "磁盘读写出错"),
    ("a newer release wrote it (format ", "它由更新版本的守卫写入 (格式 "),
    ("; this one reads up to ", "，当前版本最高支持 "),
    (", so it is left untouched", "，已保持原样"),
    ("it is larger than 1048576 bytes", "文件超过了 1 MiB"),
    (
        "it must be a map of version, edits and row, with a plain space after each colon",
        "文件只能包含 version、edits 和 row，每个冒号后要有一个半角空格",
    ),
    ("version must be a whole number", "version 必须是整数"),
    (
        " is not one of version, edits and row; fields belong under edits",
        " 不是 version、edits 或 row；字段要写在 edits 下面",
    ),
    // Patterns.
    ("Parsing error at position ", "位置 "),
    ("General parsing error: end of string not reached", "有多余的右括号"),
    ("Opening parenthesis without closing parenthesis", "缺少右括号"),
    ("Invalid character class", "方括号里的字符集有误"),
    ("Target of repeat operator is invalid", "*、+ 或 ? 前面没有可以重复的内容"),
    ("Backslash without following character", "反斜杠后面缺少字符"),
    ("Invalid escape: ", "无效的转义 "),
    ("Unknown group flag: ", "未知的分组标志 "),
    ("Could not parse group name", "分组名有误"),
    ("Invalid back reference to group ", "引用了不存在的分组 "),
    ("Look-behind assertion without constant size", "后行断言的长度必须固定"),
    ("Regex error: error parsing pattern 0", "字符范围或重复次数有误"),
    ("Error compiling regex: ", ""),
];

/// A failure in the language in use. What a provider or a service said stays in its own words.
pub fn fault(detail: &str) -> String {
    match lang() {
        Lang::En => detail.to_owned(),
        Lang::Zh => fault_in_chinese(detail),
    }
}

pub fn fault_in_chinese(detail: &str) -> String {
    let from_provider = Cause::ALL.iter().find_map(|cause| Some((cause, detail.strip_prefix(cause.words(Lang::En))?)));
    if let Some((cause, said)) = from_provider {
        format!("{}{}", cause.words(Lang::Zh), said.replacen(": ", "：", 1))
    } else if let Some((line, column)) = place_in_yaml(detail) {
        format!("第 {line} 行第 {column} 列附近的 YAML 写法有误")
    } else {
        IN_CHINESE.iter().fold(detail.to_owned(), |text, (en, zh)| text.replace(en, zh))
    }
}

/// The parser has dozens of messages, and where it stopped says more than any of them.
fn place_in_yaml(detail: &str) -> Option<(u32, u32)> {
    let (line, rest) = detail.split_once(" at line ")?.1.split_once(" column ")?;
    Some((line.parse().ok()?, rest.split(',').next()?.parse().ok()?))
}
