//! Writes to `OUT_DIR` what the binary embeds: the panel's files, in `pkg/`, and the labelled endings.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use anyhow::{Context, Result, ensure};
use brotli::enc::BrotliEncoderParams;

const TARGET: &str = "wasm32-unknown-unknown";
const OUTPUTS: [&str; 2] = ["app.js", "app_bg.wasm"];
/// Joined into `app.css` in this order.
const STYLES: [&str; 6] = ["tokens", "base", "verdicts", "jobs", "routes", "settings"];
/// Folders whose files are served under their own names.
const SERVED: [&str; 2] = ["frontend/js", "app/locales"];
/// Brotli's qualities.
const BEST: i32 = 11;
const QUICKEST: i32 = 1;
const INPUTS: [&str; 10] = [
    "Cargo.toml",
    "Cargo.lock",
    "app/Cargo.toml",
    "app/build.rs",
    "app/locales",
    "app/src",
    "engine/Cargo.toml",
    "engine/src",
    "frontend/Cargo.toml",
    "frontend/src",
];

fn main() {
    if let Err(error) = build() {
        println!("cargo::error={error:#}");
    }
}

fn build() -> Result<()> {
    let out = PathBuf::from(var("OUT_DIR")?);
    let server = PathBuf::from(var("CARGO_MANIFEST_DIR")?);
    let workspace = server.parent().context("the server package is not in its workspace")?;
    let is_release = var("PROFILE")? == "release";

    println!("cargo::rustc-env=PROFILE={}", var("PROFILE")?.display());
    println!("cargo::rerun-if-env-changed=RUSTC_WORKSPACE_WRAPPER");
    // `package` embeds `plugin-manifest`, and rustc would not notice a new file in it.
    for input in ["plugin-manifest", "server/data", "style"].iter().chain(&SERVED) {
        println!("cargo::rerun-if-changed=../{input}");
    }
    for set in ["tuning", "held-out"] {
        compress_folder(&server.join("data").join(set), &out.join(set), is_release)?;
    }
    let pkg = out.join("pkg");
    if pkg.exists() {
        fs::remove_dir_all(&pkg)?;
    }
    fs::create_dir(&pkg)?;
    gather_sources(workspace, &pkg, is_release)?;
    // Clippy links no binary, so it needs no wasm.
    if is_clippy() {
        return Ok(());
    }
    for input in INPUTS {
        println!("cargo::rerun-if-changed=../{input}");
    }

    require_target()?;
    let wasm = compile(workspace, &wasm_target_dir(&out)?, is_release)?;
    // Every platform's binary embeds the same files, which take a while to make.
    let bound = wasm.with_file_name("bound");
    fs::create_dir_all(&bound)?;
    let lock = File::create(bound.join("lock"))?;
    lock.lock()?;
    let stamp = bound.join("stamp");
    let modified = |file: &Path| file.metadata().and_then(|file| file.modified()).ok();
    if modified(&stamp) <= modified(&wasm).max(modified(&env::current_exe()?)) {
        bind(&wasm, &bound, is_release)?;
        fs::write(stamp, "bound")?;
    }
    for file in OUTPUTS {
        fs::copy(bound.join(file), pkg.join(file))?;
    }
    Ok(())
}

fn gather_sources(workspace: &Path, pkg: &Path, is_release: bool) -> Result<()> {
    let styles = STYLES.iter().map(|name| fs::read_to_string(workspace.join(format!("style/{name}.css"))));
    write_asset(&pkg.join("app.css"), styles.collect::<io::Result<String>>()?.as_bytes(), is_release)?;
    write_asset(&pkg.join("icon.svg"), &fs::read(workspace.join("plugin-manifest/icon.svg"))?, is_release)?;
    for folder in SERVED {
        for file in fs::read_dir(workspace.join(folder))? {
            let file = file?;
            write_asset(&pkg.join(file.file_name()), &fs::read(file.path())?, is_release)?;
        }
    }
    Ok(())
}

fn bind(wasm: &Path, out: &Path, is_release: bool) -> Result<()> {
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(wasm)
        .out_name("app")
        .web(true)?
        .typescript(false)
        .omit_default_module_path(false)
        .demangle(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(out)?;
    OUTPUTS.map(|name| out.join(name)).iter().try_for_each(|file| write_asset(file, &fs::read(file)?, is_release))
}

fn var(name: &str) -> Result<OsString> {
    env::var_os(name).with_context(|| format!("cargo did not set {name}"))
}

fn is_clippy() -> bool {
    env::var_os("RUSTC_WORKSPACE_WRAPPER")
        .is_some_and(|wrapper| Path::new(&wrapper).file_stem().is_some_and(|name| name == "clippy-driver"))
}

fn require_target() -> Result<()> {
    let printed = Command::new(var("RUSTC")?).args(["--print", "target-libdir", "--target", TARGET]).output()?;
    ensure!(
        Path::new(String::from_utf8(printed.stdout)?.trim()).is_dir(),
        "the panel needs Rust's {TARGET} target. Run `rustup target add {TARGET}`, then build again"
    );
    Ok(())
}

/// `<target>/wasm`: the outer directory is locked while we run, and one shared place lets every command and platform
/// compile the wasm once. `OUT_DIR` is `<target>/[<platform>/]<profile>/build/<package>/out`.
fn wasm_target_dir(out: &Path) -> Result<PathBuf> {
    let platform = var("TARGET")?;
    let target = out.ancestors().skip(4).find(|dir| !dir.ends_with(&platform));
    Ok(target.context("OUT_DIR is not inside a target directory")?.join("wasm"))
}

fn compile(workspace: &Path, target_dir: &Path, is_release: bool) -> Result<PathBuf> {
    let (profile, folder) = if is_release { ("wasm-release", "wasm-release") } else { ("dev", "debug") };
    let mut cargo = Command::new(var("CARGO")?);
    cargo
        .current_dir(workspace)
        .args(["build", "--locked", "--package", "frontend", "--target", TARGET, "--profile", profile])
        .arg("--target-dir")
        .arg(target_dir)
        .env("CARGO_BUILD_BUILD_DIR", target_dir)
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        // The outer flags are for the native target.
        .env("CARGO_ENCODED_RUSTFLAGS", if is_release { remap_flags(workspace) } else { String::new() });
    ensure!(cargo.status().context("cannot run cargo")?.success(), "the panel's wasm did not compile");
    Ok(target_dir.join(TARGET).join(folder).join("frontend.wasm"))
}

/// Panic locations would otherwise put the builder's directories into the wasm.
fn remap_flags(workspace: &Path) -> String {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let prefixes = [(cargo_home.as_deref(), "cargo"), (Some(workspace), ".")];
    let flags =
        prefixes.iter().filter_map(|(from, to)| Some(format!("--remap-path-prefix={}={to}", (*from)?.display())));
    flags.collect::<Vec<_>>().join("\x1f")
}

/// As Brotli in a release. In a debug build, compressing would take minutes.
fn write_asset(file: &Path, bytes: &[u8], is_release: bool) -> Result<()> {
    Ok(fs::write(file, if is_release { compressed(bytes, BEST)? } else { bytes.to_vec() })?)
}

fn compress_folder(from: &Path, to: &Path, is_release: bool) -> Result<()> {
    fs::create_dir_all(to)?;
    for file in fs::read_dir(from)? {
        let file = file?;
        let bytes = compressed(&fs::read(file.path())?, if is_release { BEST } else { QUICKEST })?;
        fs::write(to.join(file.file_name()).with_added_extension("br"), bytes)?;
    }
    Ok(())
}

fn compressed(mut bytes: &[u8], quality: i32) -> Result<Vec<u8>> {
    let (parameters, mut brotli) = (BrotliEncoderParams { quality, lgwin: 21, ..Default::default() }, Vec::new());
    brotli::BrotliCompress(&mut bytes, &mut brotli, &parameters)?;
    Ok(brotli)
}
