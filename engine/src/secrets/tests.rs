//! Every secret here is drawn at run time, so that the repository holds nothing for a scanner to find.

use std::borrow::Cow;

use fastrand::Rng;
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use super::{MASK, mask};
use crate::text::clip_middle;

const DRAWS: usize = 20;

/// Fills each `{<alphabet><length>}`. What is drawn is the secret, and is returned too.
fn draw(rng: &mut Rng, shape: &str) -> (String, Vec<String>) {
    const ALNUM: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    let mut parts = shape.split(['{', '}']);
    let (mut text, mut drawn) = (parts.next().unwrap().to_owned(), Vec::new());
    while let (Some(field), Some(literal)) = (parts.next(), parts.next()) {
        let alphabet = match &field[..1] {
            "a" => ALNUM.to_owned(),
            "b" => format!("{ALNUM}+/"),
            "u" => format!("{ALNUM}_-"),
            "l" => ALNUM[..26].to_owned(),
            "m" => ALNUM[..52].to_owned(),
            "U" => ALNUM[26..].to_owned(),
            "d" => ALNUM[52..].to_owned(),
            "s" => "!@#%^*".to_owned(),
            _ => "0123456789abcdef".to_owned(),
        };
        let piece: String = (0..field[1..].parse().unwrap())
            .map(|_| rng.choice(alphabet.chars().collect::<Vec<_>>()).unwrap())
            .collect();
        text = text + &piece + literal;
        drawn.push(piece);
    }
    (text, drawn)
}

/// A text as it is, as a tool's argument, and as that argument quoted in turn.
fn encodings(text: &str) -> [String; 3] {
    let once = json!({ "command": format!("cd app\n{text}\nls"), "timeout": 5 }).to_string();
    [text.to_owned(), json!([once]).to_string(), once]
}

/// Every shape in every context and encoding: how many there were, and those for which `is_right` fails.
fn trial(shapes: &[&str], contexts: &[&str], is_right: impl Fn(&str, &str, &[String]) -> bool) -> (usize, Vec<String>) {
    let (mut rng, mut count, mut wrong) = (Rng::with_seed(17), 0, Vec::new());
    for (shape, context) in shapes.iter().flat_map(|shape| contexts.iter().map(move |context| (shape, context))) {
        for _ in 0..DRAWS {
            let (value, drawn) = draw(&mut rng, shape);
            for text in encodings(&context.replace('§', &value)) {
                let masked = mask(&text);
                assert_eq!(mask(&masked), masked);
                assert!(super::json::is_valid(&masked) || !super::json::is_valid(&text), "{masked}");
                count += 1;
                if !is_right(&text, &masked, &drawn) {
                    wrong.push(masked.into_owned());
                }
            }
        }
    }
    println!("{} of {count} wrong", wrong.len());
    (count, wrong)
}

fn shows_none(masked: &str, drawn: &[String]) -> bool {
    let shows = |piece: &String| (8..=piece.len()).any(|end| masked.contains(&piece[end - 8..end]));
    masked.contains(MASK) && !drawn.iter().any(|piece| shows(piece) || (piece.len() >= 6 && masked.contains(piece)))
}

/// A draw may come out like a word or a reference, so `misses` in a thousand are allowed.
fn assert_masked(shapes: &[&str], contexts: &[&str], misses: usize) {
    let (count, wrong) = trial(shapes, contexts, |_, masked, drawn| shows_none(masked, drawn));
    assert!(
        wrong.len() * 1000 <= count * misses,
        "{:#?}",
        wrong.iter().step_by(wrong.len() / 40 + 1).collect::<Vec<_>>()
    );
}

const UUID: &str = "{x8}-{x4}-4{x3}-a{x3}-{x12}";

#[rustfmt::skip]
const ANYWHERE: &[&str] = &[
    "§", "Use § for now.", "用这个§试试", "X=§ node run.js", "`§`", "(§)", "client = Client('§')", "  - §\n  - other", "${X:-§}",
    "{\"data\":[\"§\"]}", "HEAD is now at § fix", "https://example.com/x/§?page=2",
];

#[test]
fn a_key_with_a_known_shape_is_masked_wherever_it_stands() {
    #[rustfmt::skip]
    let shapes = [
        "sk-{x32}", "sk-{a48}", "sk-{l48}", "sk-proj-{u120}", "sk-ant-api03-{u93}AA", "sk-or-v1-{x64}", "sk-kimi-{a64}",
        "sk-sp-{x32}", "{x32}.{a15}Q", "bce-v3/ALTAK-{a21}/{x40}", "LTAI{a20}", "AKID{a32}", "AKLT{a43}", "SEC{x64}",
        "ms-{x8}-{x4}-{x4}-{x4}-{x12}", "AKIA{U16}", "AIza{u35}", "ya29.{u90}", "gsk_{a52}", "xai-{a80}", "hf_{m34}",
        "ghp_{a36}", "github_pat_{a22}_{a59}", "glpat-{a20}", "npm_{a36}", "pypi-{u90}", "xoxb-{d12}-{d12}-{a24}",
        "sk_live_{a24}", "SG.{u22}.{u43}", "hvs.{u90}", "eyJ{u33}.eyJ{u60}.{u43}", "1234567:AA{u33}",
    ];
    assert_masked(&shapes, ANYWHERE, 2);
}

#[test]
fn a_token_of_any_shape_is_masked_by_its_name() {
    #[rustfmt::skip]
    let contexts = [
        "export ARK_API_KEY=§", "MAPS_KEY='§' make", "api_key: §", "{\"accessToken\": \"§\", \"n\": 1}", "apiKey = \"§\";",
        "const API_TOKEN: &str = \"§\";", "deploy --token § --prod", "deploy --api-key=§", "curl -H 'Authorization: Bearer §' x",
        "{\"Authorization\":\"Basic §\"}", "authorization: token §", "X-Api-Key: §", "Cookie: theme=dark; sid=§",
        "headers.set(\"x-api-key\", \"§\")", "os.environ['API_KEY'] = '§'", "aws configure set aws_secret_access_key §",
        "//host/:_authToken=§", "The API key is §.", "**Token:** `§`", "密钥是§，别外传", "我的 token 是 §", "<apiKey>§</apiKey>",
        "https://oapi.example.com/robot/send?access_token=§&x=1", "https://example.com/webhook/send?key=§",
        "https://example.com/a.zip?sv=1&sig=§", "AccountName=a;AccountKey=§;Suffix=b", "client_secret=§",
        "<key>GATEWAY_TOKEN</key>\n  <string>§</string>", "Your token:\n\n```\n§\n```",
    ];
    assert_masked(&["{x32}", "{x40}", "{a24}", "{u43}", "{b40}", "{b42}==", UUID], &contexts, 5);
}

#[test]
fn a_password_is_masked_by_its_name_or_its_place() {
    #[rustfmt::skip]
    let contexts = [
        "DB_PASSWORD=§", "PGPASSWORD=§ psql -h db", "export SMTP_PASS=\"§\"", "password: §", "  password: '§'", "password = §",
        "{\"password\":\"§\"}", "connect(user='a', passwd='§')", "Server=db;Pwd=§;Database=x", "<password>§</password>",
        "- name: DB_PASSWORD\n  value: §", "tool --password § -v", "tool --password=§", "mysql -u root -p§ shop",
        "mysqldump \\\n  -p'§' shop", "sshpass -p § ssh -p 22 host", "docker login -u me -p § host", "redis-cli -a § ping",
        "curl -s -u admin:§ https://example.com", "curl --user \"admin:§\" x", "postgres://app:§@db.invalid/shop",
        "redis://:§@cache:6379", "app:§@tcp(db:3306)/shop", "CREATE USER a IDENTIFIED BY '§';", "ALTER ROLE a PASSWORD '§';",
        "machine example.com login me password §", "The password is §.", "the password for the admin user is §, thanks",
        "I changed the password to `§`", "密码是 §", "数据库密码：§，用户名 root", "把密码改成「§」", "账号 admin 密码§",
    ];
    assert_masked(&["{a16}", "{l7}{d3}", "W{l6}{s1}{d4}", "{d8}", "{a6}{s1}{a8}", "{x32}"], &contexts, 5);
    let settings = [
        "POSTGRES_PASSWORD=§",
        "password: §",
        "{\"password\": \"§\"}",
        "mysql -p§",
        "amqp://guest:§@mq",
        "--password §",
    ];
    assert_masked(&["{l8}"], &settings, 0);
}

#[test]
fn a_url_that_is_itself_a_credential_is_masked() {
    #[rustfmt::skip]
    let shapes = [
        "https://hooks.slack.com/services/T{U8}/B{U10}/{a24}", "https://discord.com/api/webhooks/{d18}/{u68}",
        "https://open.feishu.cn/open-apis/bot/v2/hook/{x8}-{x4}-{x4}-{x4}-{x12}", "https://{x40}@example.com/a.git",
        "https://api.telegram.org/bot1234567:AA{u33}/sendMessage", "https://sctapi.ftqq.com/SCT{d6}{a25}.send",
        "mongodb://app:{a8}/{a8}@db/shop",
    ];
    assert_masked(&shapes, &ANYWHERE[..11], 2);
}

fn private_key(label: &str, line_break: &str) -> String {
    let lines = format!("{{b64}}{line_break}").repeat(6);
    format!("-----BEGIN {label}-----{line_break}{lines}{{b22}}=={line_break}-----END {label}-----")
}

#[test]
fn a_private_key_is_masked_however_its_lines_are_set() {
    let labels = ["PRIVATE KEY", "RSA PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"];
    let breaks = ["\n", "\r\n", "\n      ", "\n    12\t", "\n+", " ", "\\n\" +\n  \""];
    let keys: Vec<_> =
        labels.iter().flat_map(|label| breaks.map(|line_break| private_key(label, line_break))).collect();
    assert_masked(&keys.iter().map(String::as_str).collect::<Vec<_>>(), &["§", "key: |\n  §\nport: 22"], 0);
}

#[test]
fn a_private_key_is_masked_wherever_it_was_clipped() {
    let (key, drawn) = draw(&mut Rng::with_seed(1), &private_key("EC PRIVATE KEY", "\n"));
    let prose = "It is the key of the test server. ".repeat(60);
    for text in [format!("{key}\n{prose}"), format!("{prose}\n{key}"), key].iter().flat_map(|text| encodings(text)) {
        for bytes in (240..text.len().min(1500)).step_by(7) {
            let masked = mask(&clip_middle(&text, bytes)).into_owned();
            assert!(shows_none(&format!("{masked}{MASK}"), &drawn), "{masked}");
            assert_eq!(masked.contains("test server"), text.contains("test server"), "{masked}");
        }
    }
}

#[test]
fn hashes_uuids_paths_and_references_stay_readable() {
    #[rustfmt::skip]
    let places = [
        "/home/me/{l6}/src/token/{l8}.rs", "./secrets/{l5}.key", "~/.ssh/id_{l7}", "/tmp/tmp.{a10}/password.txt",
        "C:\\Users\\{l5}\\keys\\{x8}.pem", "$DB_{U6}", "/var/cache/{x40}", "config/{l6}/auth.json",
    ];
    let ids =
        ["{x7}", "{x40}", "{x64}", "sha256:{x64}", UUID, "task-{x32}", "sk-learn-{l5}-model-selection", "call_{a24}"];
    #[rustfmt::skip]
    let neutral = [
        "commit §\nAuthor: me", "Fixed the token parser in §.", "{\"id\":\"§\",\"tokens\":1234567}", "git checkout § && mkdir -p out",
        "token_id=§", "password_file: §", "https://example.com:8080/§/a@2x.png", "提交 § 修复了密码校验",
    ];
    let as_keys = ["key: §", "{\"cache_key\": \"§\"}", "--- PASS: § (0.1s)"];
    let as_secrets = ["PWD=§", "password: \"§\"", "API_KEY=§", "--token §", "mysql -p§", "The secret is §"];
    let shapes = [&places[..], &ids].concat();
    for (shapes, contexts) in
        [(&shapes[..], &[ANYWHERE, &neutral].concat()[..]), (&ids[..6], &as_keys), (&places, &as_secrets)]
    {
        let (_, wrong) = trial(shapes, contexts, |text, masked, _| text == masked);
        assert!(wrong.is_empty(), "{:#?}", wrong.iter().step_by(wrong.len() / 40 + 1).collect::<Vec<_>>());
    }
}

#[test]
fn code_and_talk_about_secrets_are_left_alone() {
    #[rustfmt::skip]
    let texts = [
        "let token = lexer.next_token();", "password = request.form['password']", "connect(user=user, password=pw1_of(user))",
        "fn login(password: &str, token: Option<String>)", "password: string;", "apiKey: process.env.OPENAI_API_KEY,",
        "if password == other_value {", "input(\"Password: \") or fail(\"none\")", "max_tokens: 128000, token_count=12345678",
        "TOKEN=${{ secrets.GITHUB_TOKEN }}", "Authorization: Bearer $TOKEN", "Authorization: Bearer <token>", "API_KEY= make test",
        "API_KEY=your-api-key-here", "postgres://app:${DB_PASSWORD}@db/shop", "ssh://git@example.com:22/a.git", "mysql -u root -p shop",
        "docker run --name mysql -p3306:3306 mysql", "docker run -u 1000:1000 -p 80:80 curl", "docker login --password-stdin host",
        "The password is required, and the token is base64-encoded.", "密码是必填项，令牌为空", "\"password\": \"Enter your password\"",
        "pass: 1200, fail: 0", "Basic authentication with a Bearer token", "if pem.starts_with(\"-----BEGIN PRIVATE KEY-----\") {",
        "\"apiKeyEnv\": \"DEEPSEEK_API_KEY\"", "npm_config_registry_timeout_millis", "use secret::Store;",
        "curl -H \"Authorization: Bearer $TOKEN\" localhost:3000/v1/items/12345", "a shared secret, AES-256-GCM", "cat /etc/passwd 2>errors1",
    ];
    for text in texts.into_iter().flat_map(encodings) {
        assert!(matches!(mask(&text), Cow::Borrowed(_)), "{}", mask(&text));
    }
}

#[test]
fn only_the_secret_goes() {
    for (text, expected) in [
        ("postgres://app:§@§@db.invalid/shop", "postgres://app:[masked]@db.invalid/shop"),
        ("GET /a?token=x§&page=2", "GET /a?token=[masked]&page=2"),
        ("sshpass -p § ssh -p 2222 host", "sshpass -p [masked] ssh -p 2222 host"),
        (r#"{"password": §, "port": 22}"#, r#"{"password": "[masked]", "port": 22}"#),
        (r#"["{\"password\":§}"]"#, r#"["{\"password\":\"[masked]\"}"]"#),
        (r#"{"password": "a\"§ b\\", "user": "me"}"#, r#"{"password": "[masked]", "user": "me"}"#),
        (r#"{"password": "§ […] and so on"}"#, r#"{"password": "[masked] […] and so on"}"#),
        ("ghp_a§B […] and so on", "[masked] […] and so on"),
    ] {
        assert_eq!(mask(&text.replace('§', &9_182_736_450_u64.to_string())), expected);
    }
}

fn jumble() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    let pieces = vec![
        "password", "token", "key", "“", "-----BEGIN ", "\\n", "/", ".", "for ", " is ", "密码", "是", "Cookie", "value", "=", ":", " ", "\"", "'", "\\", "\n", ",", "}", "@", "://", "sk-", "mysql -p",
        "curl -u ", "Bearer ", " […] ", MASK, "😀", "\u{1}", "123456", "a1B2c3D4e5F6g7H8", "PRIVATE KEY-----", "-----END ", "@tcp(",
    ];
    prop::collection::vec(prop::sample::select(pieces), 0..14).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(17), ..ProptestConfig::with_cases(4000) })]

    #[test]
    fn any_text_is_masked_once_and_for_all_and_json_stays_valid(a in jumble(), b in jumble(), c in jumble()) {
        let document = json!({ &a: 123_456, "list": [&b, &c], &c: &a }).to_string();
        prop_assert!(serde_json::from_str::<serde_json::Value>(&mask(&document)).is_ok(), "{}", mask(&document));
        for text in [document, a + &b] {
            let masked = mask(&text);
            prop_assert_eq!(&mask(&masked), &masked);
        }
    }
}
