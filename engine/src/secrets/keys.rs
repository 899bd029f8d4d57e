//! Keys that show what they are, wherever they stand.

use super::{Span, is_word, past_escape, run, value::may_be_random};
use crate::text::{GAP, head};

/// Prefixes that issuers put on their keys, the least that follows them, and the signs in it besides `_` and `-`.
/// Most are those that the rules of gitleaks know. Lengths are lower bounds, since issuers lengthen their keys.
#[rustfmt::skip]
const SHAPES: &[(&[&str], usize, &str)] = &[
    // Model providers. `sk-` is that of OpenAI, Anthropic, DeepSeek, Kimi, DashScope, SiliconFlow and most relays.
    (&["sk-"], 16, "."),
    (&["sk_", "gsk_", "xai-", "pplx-", "hf_", "api_org_", "r8_", "nvapi-", "csk-", "fw_", "tvly-", "jina_", "AIza"], 24, ""),
    (&["ABSK", "bedrock-api-key-"], 40, "+/="),
    // Alibaba, Tencent, Volcengine, Baidu, Xiaomi, ModelScope, DingTalk and ServerChan.
    (&["LTAI"], 12, ""),
    (&["AKID", "AKLT", "ALTAK", "tp-", "ms-", "ark-", "SCT"], 28, "/"),
    (&["bce-v3"], 28, "/"),
    (&["SEC"], 64, ""),
    // Clouds.
    (&["AKIA", "ASIA", "ABIA", "ACCA"], 16, ""),
    (&["GOCSPX-", "dop_v1_", "doo_v1_", "dor_v1_", "dapi", "HRKU-", "fo1_", "pul-", "sbp_", "sb_secret_", "tskey-"], 24, ""),
    (&["ya29.", "hvs.", "hvb.", "dp.pt.", "dp.st.", "dt0c01.", "pscale_", "SG.", "sha256~"], 32, "."),
    (&["fm2_", "glc_", "sntrys_", "ops_eyJ", "ATATT3"], 32, "+/="),
    // Code hosts and package registries.
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "npm_", "pypi-", "rubygems_", "dckr_pat_", "AKCp"], 24, ""),
    (&["glpat-", "gldt-", "glrt-", "glptt-", "glcbt-", "gloas-", "glagent-", "GR1348941"], 20, "."),
    // Other services.
    (&["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-", "rk_live_", "rk_test_", "whsec_", "sq0atp-"], 20, ""),
    (&["shpat_", "shpca_", "shppa_", "shpss_", "lin_api_", "ntn_", "PMAK-", "glsa_", "sntryu_", "xkeysib-", "sgp_"], 30, ""),
    (&["AGE-SECRET-KEY-1"], 40, ""),
];

/// What a word must measure to be, or to be part of, a key.
const SHORTEST: usize = 12;
const LONGEST: usize = 4096;
/// How far before its first long word a key can start, as with `dp.pt.` and `bce-v3/`.
const LEAD: usize = 10;

pub fn find(text: &str) -> impl Iterator<Item = Span> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            // Looking back from where the shortest word would end skips most bytes unread.
            if let Some(last) = bytes.get(at..at + SHORTEST)?.iter().rposition(|&byte| !is_word(byte)) {
                at += last + 1;
                continue;
            }
            let word = at..at + run(&text[at..], is_word);
            let key = key_at(text, &word);
            at = word.end.max(key.as_ref().map_or(0, |key| key.end));
            if key.is_some() {
                return key;
            }
        }
    })
}

fn key_at(text: &str, word: &Span) -> Option<Span> {
    let opening = |at: usize| {
        let at = past_escape(text, at);
        at + run(&text[at..], |byte| matches!(byte, b'-' | b'_'))
    };
    let start = opening(word.start);
    let is_joined = text[..word.start].ends_with(['.', '/', '~']);
    let lead = if is_joined { word.start.saturating_sub(LEAD)..word.start } else { 0..0 };
    let bytes = text.as_bytes();
    let earlier = lead.filter(|&at| is_word(bytes[at]) && (at == 0 || !is_word(bytes[at - 1]))).map(opening);
    earlier.chain([start]).find_map(|start| prefixed(text, start)).or_else(|| in_parts(text, start))
}

fn prefixed(text: &str, start: usize) -> Option<Span> {
    let first = text.as_bytes().get(start)?;
    SHAPES.iter().find_map(|&(prefixes, least, signs)| {
        let mut likely = prefixes.iter().filter(|prefix| prefix.as_bytes().first() == Some(first));
        let rest = likely.find_map(|prefix| text[start..].strip_prefix(prefix))?;
        let body = rest[..run(head(rest, LONGEST), |byte| is_word(byte) || signs.as_bytes().contains(&byte))]
            .trim_end_matches('.');
        let is_whole = body.len() >= least || rest[body.len()..].starts_with(GAP);
        let is_upper_case_id = body.len() == 16 && body.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit());
        (is_whole && (is_upper_case_id || may_be_random(body))).then(|| start..text.len() - rest.len() + body.len())
    })
}

/// Keys that are known by their parts: a JWT, Zhipu's `id.secret` and Telegram's `id:secret`.
fn in_parts(text: &str, start: usize) -> Option<Span> {
    let rest = &text[start..];
    let (first, after) = rest.split_at(run(rest, is_word));
    let length = if first.starts_with("eyJ") && (after.starts_with(".ey") || after.starts_with(GAP)) {
        rest[..run(rest, |byte| is_word(byte) || byte == b'.')].trim_end_matches('.').len()
    } else if first.len() == 32 && first.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        let secret = after.strip_prefix('.').map(|secret| &secret[..run(secret, is_word)])?;
        (secret.len() == 16 && secret.contains(char::is_uppercase)).then_some(49)?
    } else {
        let id = text[..start].strip_suffix(':')?;
        (first.starts_with("AA") && first.len() >= 34 && id.ends_with(char::is_numeric)).then_some(first.len())?
    };
    Some(start..start + length)
}
