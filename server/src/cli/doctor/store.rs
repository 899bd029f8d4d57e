//! Whether the guard can use its store.

use engine::tr;

use super::report::Diagnoses;
use crate::cli::profile::Profile;
use crate::cli::words::lang;
use crate::store::{self, StoreError};

pub fn check(profile: &Profile, found: &mut Diagnoses) {
    let dir = profile.data_dir();
    let file = dir.join(store::FILE_NAME);
    match store::inspect(&dir) {
        Ok(None) => found.ok(tr!("还没有数据库，守卫启动时会创建", "no store yet; the guard makes one when it starts")),
        Ok(Some(store)) if store.unreadable > 0 => found.warning(
            tr!(
                "{} 里有 {} 条记录是这个版本读不了的（判定记录：{}）",
                "{} has {} rows that this release cannot read (verdicts: {})",
                file.display(),
                store.unreadable,
                store.verdicts
            ),
            tr!(
                "这些记录会保留并被跳过。如果它们是更新的版本写入的，请安装那个版本。",
                "They are kept and skipped. If a newer release wrote them, install that one."
            ),
        ),
        Ok(Some(store)) => {
            found.ok(tr!("{} 完好（判定记录：{}）", "{} is sound (verdicts: {})", file.display(), store.verdicts))
        }
        Err(error) => found.error(format!("{}: {}", file.display(), words(&error)), fix(&error)),
    }
    for file in store::set_aside_files(&dir) {
        found.warning(
            tr!("一个损坏的数据库已另存为 {}", "a damaged store was set aside as {}", file.display()),
            tr!(
                "其中的判定记录不会出现在面板里。不再需要时，请移走或删除这个文件。",
                "Its verdicts are not in the panel. Move or delete the file once you no longer need them."
            ),
        );
    }
}

pub fn fault(profile: &Profile) -> Option<String> {
    store::inspect(&profile.data_dir()).err().map(|error| words(&error))
}

/// What SQLite said stays in its own words.
fn words(error: &StoreError) -> String {
    let chinese = match error {
        StoreError::TooNew { found } => format!("它由更新的版本写入（格式 {found}），已保持原样"),
        StoreError::Damaged(detail) => format!("文件已损坏：{detail}"),
        StoreError::Unavailable(detail) | StoreError::Other(detail) => format!("无法使用：{detail}"),
    };
    lang().pick(chinese, error.to_string())
}

fn fix(error: &StoreError) -> String {
    match error {
        StoreError::TooNew { .. } => tr!(
            "请重新安装那个版本，或移走这个文件以新建数据库。",
            "Install that release again, or move the file away to begin a new store."
        ),
        StoreError::Damaged(_) => {
            tr!(
                "请移走这个文件以新建数据库。守卫读到损坏处时也会自动这样做。",
                "Move the file away to begin a new store. The guard does so once it meets the damage."
            )
        }
        StoreError::Unavailable(_) | StoreError::Other(_) => {
            tr!(
                "请确认磁盘还有空间、这个文件及其文件夹属于你，并且没有别的程序锁住它。",
                "See that the disk has room, that the file and its folder are yours, and that no other program locks it."
            )
        }
    }
}
