//! Patch files as people save them. DSH reads them for the guard, and `doctor` must read them alike.

use e2e::paths;

use super::*;

const CLEAN: &str = "\
- id: stall-guard
  config:
    watchRoutes:
      - mock/worker
    judge:
      provider: mock
      model: judge
    mode: auto-continue
    autoRounds: ROUNDS
";

#[tokio::test]
async fn an_untidy_patch_file_gives_the_guard_and_doctor_the_same_values_as_a_clean_one() {
    let dsh = Dsh::start(json!({ "autoRounds": 0 })).await;
    let mut expected = json!(dsh.guard().settings().await.values);
    let tagged = "- id: tool-web\n  disabled: !!js \"'a' !== 'a'\"\n";
    let flow = "[{id: stall-guard, config: {watchRoutes: [mock/worker], judge: {provider: mock, model: judge},\n  \
                mode: auto-continue, autoRounds: ROUNDS}}]";
    let variants = [
        CLEAN.to_owned(),
        format!("\u{FEFF}# 断流守卫\n{CLEAN}").replace('\n', "\r\n"),
        CLEAN.replace('\n', "  # why\n\t\n").replace(": ", " :\t "),
        flow.to_owned(),
        format!("{tagged}- {{id: stall-guard, config: {{graceMs: 9}}}}\n{CLEAN}"),
        CLEAN.replace("auto-continue", "' Auto-Continue'").replace("ROUNDS", "\"ROUNDS\""),
    ];
    // Each has other rounds than the last, or DSH would have nothing to reload.
    for (rounds, variant) in (1..).zip(variants) {
        let child = dsh.child_pid();
        dsh.home.write_patch(&variant.replace("ROUNDS", &rounds.to_string()));
        dsh.child_replaced(child).await;
        expected["autoRounds"] = json!(rounds);
        assert_eq!(json!(dsh.guard().settings().await.values), expected, "{variant}");

        let doctor = dsh.home.spawn(paths::binary(), &["doctor", "--profile", "web", "--json"]).finished().await;
        let report: Value = serde_json::from_str(&doctor.stdout).unwrap();
        let settings = report["config"].as_object().unwrap().iter();
        let values: Value = settings.map(|(field, setting)| (field.clone(), setting["value"].clone())).collect();
        assert_eq!((&values, doctor.status.code()), (&expected, Some(0)), "{variant}");
    }
    resumed_once(&dsh, &dsh.play([Reply::stall()]).await).await;
}
