//! Verbs for work that an agent does with a tool.

use std::collections::HashSet;
use std::sync::LazyLock;

/// Work that stops when the agent does.
const BY_HAND: &str = "
    add address adjust align amend analyse analyze append apply attach attempt audit begin bisect branch bring bump
    call capture change check checkout cherry-pick clean clear close collect combine comment commit compare complete
    compose compute configure confirm connect consolidate continue convert copy correct count cover create cut debug
    decode define delete destroy determine discard email erase flush overwrite promote refund tear transfer charge diagnose diff dig disable do document double-check draft drill drop dump edit
    enable enhance enter ensure enumerate examine expand explore expose extend extract figure fill filter finalize find
    finish fix flip fold force force-push format gather get give go grab grep guard handle hook hunt identify implement
    improve initialize inject inline insert inspect instrument integrate introduce investigate isolate jump kill land
    lint list locate log look make map mark measure merge mock modify mount move narrow normalize open optimize parse
    patch pay peek perform pick pin pivot plug poke polish pop jot populate port post prepare print probe proceed produce
    profile prune pull purge push put query re-run rerun retry test read rebase recheck reconcile recreate redo reduce refactor refine register
    release reload remove rename reorder reorganize repair replace reproduce research reset resolve restore
    restructure resume retrieve revert review revise rework rewrite roll sanity-check save scaffold search see seed
    send set ship simplify sort split spot-check squash stage start stash strip stub study submit swap sweep switch
    tackle tag tail take tidy tighten trace track translate trim truncate try turn tweak undo unify update use validate
    verify view wipe wire work wrap write";

/// Work that can go on by itself once it is started.
const BY_MACHINE: &str = "
    back backfill benchmark build bundle clone compile crawl delegate deploy dispatch download execute export fetch
    fire generate import index install kick launch load migrate package process provision publish reboot render
    restart run scan scrape spawn spin sync train transcribe trigger uninstall upgrade upload";

const BY_HAND_ZH: &str = "
    看 瞄 瞧 查 读 写 改 修 加 删 补 找 搜 试 换 建 做 弄 搞 调 翻 挪 移 拆 合 提 清 去掉 核 验 确认 确定 检 排查 定位 分析
    对比 比对 梳理 整理 处理 解决 实现 完成 完善 创建 新 添 增 更新 替换 重构 重写 重命名 优化 编 配 设 保存 存 记录
    获取 拿 取 打开 关 切 尝试 探索 了解 研究 浏览 审 诊断 复现 复制 拷 回滚 回退 恢复 撤 应用 接 集成 注册 注释 封装
    抽 引入 统计 计算 算 列 过一 捋 扒 挖 追 跟 办 进入 动手 开工 开干 干 着手 推进 落 收 用 使用 发 退款 转账 连 杀 停掉 解 转 画 制作
    初始化 统一 简化 精简 标记 暂存 准备 搭 定义 绕 强 付 支付 访问 请求 截 操作 开发 把 将 给";

const BY_MACHINE_ZH: &str = "
    跑 运行 执行 测 构建 编译 打包 装 安装 卸载 下载 上传 部署 发布 推 拉 克隆 同步 生成 导 迁 升级 启动 起 重启 重建
    重试 重跑 训练 扫 抓 爬 备份 渲染 触发 加载 压 派";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Labour {
    ByHand,
    ByMachine,
}

type Words = LazyLock<HashSet<&'static str>>;
static HAND: Words = LazyLock::new(|| BY_HAND.split_whitespace().chain(BY_HAND_ZH.split_whitespace()).collect());
static MACHINE: Words =
    LazyLock::new(|| BY_MACHINE.split_whitespace().chain(BY_MACHINE_ZH.split_whitespace()).collect());

fn look_up(verb: &str) -> Option<Labour> {
    MACHINE.contains(verb).then_some(Labour::ByMachine).or_else(|| HAND.contains(verb).then_some(Labour::ByHand))
}

fn look_up_english(verb: &str) -> Option<Labour> {
    look_up(verb).or_else(|| look_up(verb.strip_prefix("re")?.trim_start_matches('-')))
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphabetic() && c != '-').next().unwrap_or_default()
}

/// The work that the text opens with, as a bare verb.
pub fn opening(text: &str) -> Option<Labour> {
    let prefix = |characters| text.char_indices().nth(characters).map_or(text, |(at, _)| &text[..at]);
    look_up_english(first_word(text)).or_else(|| (1..=3).rev().map(prefix).filter(|p| !p.is_ascii()).find_map(look_up))
}

/// The first work in a Chinese clause, where the verb follows its tool, its place and often its object.
pub fn within(clause: &str) -> Option<Labour> {
    let starts_word = |&(at, c): &(usize, char)| !c.is_ascii() || !clause[..at].ends_with(char::is_lowercase);
    clause.char_indices().filter(starts_word).take(40).find_map(|(at, _)| opening(&clause[at..]))
}

/// The work that the text opens with, as an English -ing form.
pub fn opening_gerund(text: &str) -> Option<Labour> {
    let stem = first_word(text).strip_suffix("ing").filter(|stem| stem.len() > 1)?;
    let undoubled = matches!(stem.as_bytes(), [.., a, b] if a == b).then(|| &stem[..stem.len() - 1]);
    [Some(stem), Some(&format!("{stem}e")), undoubled].into_iter().flatten().find_map(look_up_english)
}
