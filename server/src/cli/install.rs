//! `install` and `uninstall`. DSH's own `dsh plugin` makes every change to the profile.

use std::path::Path;
use std::{env, fs, io};

use anyhow::{Context, anyhow, ensure};
use engine::config::Resolved;
use engine::tr;

use super::doctor::{self, Layers};
use super::dsh::Dsh;
use super::package::{self, NAME, NPM_NAME, VERSION};
use super::profile::{Manifest, Profile};
use super::setup::Setup;
use super::words::lang;

pub fn install(profile: &Profile, dsh: Option<&Path>, setup: &Setup) -> anyhow::Result<()> {
    let plan = setup.plan(profile)?;
    // Settings alone need no `dsh`, which a user of the desktop app may not have.
    if plan.is_none() || !is_in_place(profile)? {
        add(profile, dsh)?;
    }
    let Some(plan) = plan else {
        say_how_to_begin(profile);
        return Ok(());
    };
    plan.save(profile)?;
    say(plan.summary());
    doctor::examine_config(profile).complaints().for_each(|diagnosis| eprintln!("{diagnosis}"));
    Ok(())
}

/// Whether the profile's guard is this very command, or comes from a registry, which is where it is upgraded from too.
fn is_in_place(profile: &Profile) -> anyhow::Result<bool> {
    let installed = fs::canonicalize(package::binary(&profile.package_dir(NAME))).ok();
    let is_loaded = profile.manifest()?.is_some_and(|manifest| manifest.loads_guard());
    Ok(is_loaded && (profile.guard_name() == NPM_NAME || installed == Some(fs::canonicalize(env::current_exe()?)?)))
}

fn add(profile: &Profile, dsh: Option<&Path>) -> anyhow::Result<()> {
    let (name, home, dir) = (&profile.name, profile.home.display(), profile.plugin_dir());
    let before = profile.manifest()?;
    if before.is_none() && !profile.is_stock() {
        let hint = profile.did_you_mean();
        let warning = tr!(
            "警告：还没有 profile {name}，DSH 会新建一个不含任何应用的 profile。{hint}",
            "Warning: there is no profile {name} yet, so DSH makes a new one with no app in it. {hint}"
        );
        eprintln!("{}", warning.trim_end());
    }
    let is_first = !dir.exists();
    package::write(&dir)?;
    if let Err(error) = Dsh::find(dsh, profile).and_then(|dsh| link(profile, &dsh, before.as_ref())) {
        if profile.is_desktop() {
            return Err(anyhow!(tr!(
                "{error:#}\n只有桌面应用自己能修改 profile desktop。请在应用里点“添加插件”，填入下面的路径，然后重启应用：\n{}",
                "{error:#}\nOnly the desktop app may change its profile. Choose \"Add plugin\" there, give it this path, and restart the app:\n{}",
                dir.display()
            )));
        }
        if is_first && !profile.manifest()?.is_some_and(|manifest| manifest.depends_on_guard()) {
            remove(&dir)?;
        }
        return Err(error);
    }

    say(match before {
        Some(before) if before.depends_on_guard() => tr!(
            "已把 profile {name} 的守卫升级到 {VERSION}，判定记录和设置都保留着。",
            "Upgraded the guard in profile {name} to {VERSION}. Its verdicts and settings are kept."
        ),
        Some(_) => tr!(
            "已把守卫 {VERSION} 装进 {home} 的 profile {name}。",
            "Installed the guard {VERSION} into profile {name} of {home}."
        ),
        None => tr!(
            "已在 {home} 新建 profile {name}，并装入守卫 {VERSION}。",
            "Installed the guard {VERSION} into a new profile, {name}, of {home}."
        ),
    });
    say(tr!(
        "如果 DSH 正在运行，请完全退出后重新启动：插件只在启动时加载。",
        "If DSH is running, quit it completely and restart it: it loads plugins when it starts."
    ));
    Ok(())
}

fn say(line: String) {
    println!("{line}");
}

fn say_how_to_begin(profile: &Profile) {
    let config = Layers::read(profile).ok().and_then(|own| Resolved::new(&own.row, &own.edits).config.ok());
    if !config.is_some_and(|config| config.watch.is_empty()) {
        return;
    }
    if profile.has_panel() {
        say(tr!(
            "然后在 DSH 的侧边栏打开“断流守卫”，选择要监视的模型。",
            "Then open 断流守卫 (Stall Guard) in DSH's sidebar and choose the models to watch."
        ));
    } else {
        say(tr!(
            "守卫还没有监视任何模型。请加上 --watch 和 --mode 再运行一次，或用 --like 复制另一个 profile 的设置。",
            "It watches no model yet. Run this again with --watch and --mode, or copy a profile's settings with --like."
        ));
    }
}

fn link(profile: &Profile, dsh: &Dsh, before: Option<&Manifest>) -> anyhow::Result<()> {
    // DSH lists a package among the bundles only when the dependency is new, and pnpm adds nothing while a tarball
    // that it was given is missing.
    for (name, source) in before.into_iter().flat_map(Manifest::guards) {
        if !(name == NAME && source.starts_with("link:") && before.is_some_and(Manifest::loads_guard)) {
            dsh.plugin("remove", name)?;
        }
    }
    dsh.plugin("add", &dsh.link_to_plugin())?;
    ensure!(
        profile.manifest()?.is_some_and(|manifest| manifest.loads_guard()),
        tr!(
            "DSH 没有登记这个插件；请把 \"{NAME}\" 加进 {} 的 dsh.profile.bundles",
            "DSH did not list the plugin; add \"{NAME}\" to dsh.profile.bundles in {}",
            profile.manifest_file().display()
        )
    );
    Ok(())
}

pub fn uninstall(profile: &Profile, dsh: Option<&Path>, purge: bool) -> anyhow::Result<()> {
    let manifest = profile.manifest()?;
    let was_installed = manifest.as_ref().is_some_and(Manifest::depends_on_guard);
    for (name, _) in manifest.iter().flat_map(Manifest::guards) {
        let removed = Dsh::find(dsh, profile).and_then(|dsh| dsh.plugin("remove", name));
        ensure!(
            removed.is_ok() || !profile.is_desktop(),
            tr!(
                "只有桌面应用自己能修改 profile desktop；请先在应用里移除插件，然后再运行一次",
                "only the desktop app may change its profile; remove the plugin there, and run this again"
            )
        );
        removed?;
    }
    // DSH does not start while it lists a bundle whose files are gone.
    ensure!(
        !profile.manifest()?.is_some_and(|manifest| manifest.loads_guard()),
        tr!(
            "请从 {} 的 dsh.profile.bundles 里删掉 \"{NAME}\"，然后再运行一次",
            "remove \"{NAME}\" from dsh.profile.bundles in {}, and run this again",
            profile.manifest_file().display()
        )
    );
    remove(&profile.plugin_dir())?;
    if was_installed {
        say(tr!(
            "已从 profile {} 移除守卫。如果 DSH 正在运行，请重启它。",
            "Removed the guard from profile {}. If DSH is running, restart it.",
            profile.name
        ));
        say(tr!(
            "cordis.patch.yml 里的 `stall-guard` 配置原样保留，DSH 会跳过它。",
            "A `stall-guard` row in cordis.patch.yml is left as it is, and DSH skips it."
        ));
    } else {
        say(tr!(
            "profile {}（位于 {}）没有安装守卫。",
            "The guard is not installed in profile {} of {}.",
            profile.name,
            profile.home.display()
        ));
    }

    let data = profile.data_dir();
    match (data.exists(), purge) {
        (true, true) => {
            remove(&data)?;
            say(tr!("已删除 {} 里的判定记录和设置。", "Deleted its verdicts and settings in {}.", data.display()));
        }
        (true, false) => say(tr!(
            "判定记录和设置仍保留在 {}；加上 --purge 可以删除。",
            "Its verdicts and settings are kept in {}; --purge deletes them.",
            data.display()
        )),
        (false, _) => {}
    }
    Ok(())
}

/// Deletes a profile's folder, and the folder around it once no other profile uses that.
fn remove(dir: &Path) -> anyhow::Result<()> {
    match fs::remove_dir_all(dir) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        removed => removed.with_context(|| {
            tr!("无法删除 {}；请退出 DSH 后重试", "cannot delete {}; quit DSH and try again", dir.display())
        })?,
    }
    if let Some(shared) = dir.parent() {
        let _still_in_use = fs::remove_dir(shared);
    }
    Ok(())
}
