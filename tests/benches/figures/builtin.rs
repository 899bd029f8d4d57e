//! The built-in judge, called in this process.

use std::hint::black_box;
use std::time::Instant;

use engine::ending::Ending;

use crate::endings::{REPORT_EN, REPORT_ZH, ending};
use crate::figure::{Figure, median, millis};
use crate::scaled;

pub async fn time() -> Vec<Figure> {
    let with_reports = |copies: usize| {
        let closings = [
            (REPORT_EN, "Now let me patch it:"),
            (REPORT_EN, "Let me know if you want a regression test too."),
            (REPORT_ZH, "下面我来修改循环条件："),
            (REPORT_ZH, "已经修好，测试全部通过。"),
        ];
        closings.map(|(report, last_words)| {
            let mut ending = ending("bench", 1, false);
            ending.closing.text = report.repeat(copies) + last_words;
            ending
        })
    };
    let slowest = |endings: [Ending; 4]| endings.iter().map(median_time).fold(0.0, f64::max);
    vec![
        Figure::new("a typical ending, 0.5 KB", slowest(with_reports(1)), "ms").at_most(1.0),
        Figure::new("ten times the length", slowest(with_reports(10)), "ms"),
    ]
}

fn median_time(ending: &Ending) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(engine::builtin::judge(black_box(ending)));
        millis(start.elapsed())
    };
    median(&(0..scaled(1000)).map(once).collect::<Vec<_>>())
}
