//! Health as JSON, and metrics in Prometheus's text format.

use std::collections::BTreeMap;
use std::fmt::Display;

use hyper::StatusCode;
use serde_json::json;

use super::wire::seconds;
use crate::contest::{View, WorkerFindings, WorkerStatus};
use crate::server::call::Call;
use crate::server::reply::{Answer, Reply};
use crate::server::traffic::Traffic;

/// 503 while some submissions could not be judged. A database that is away gives that too.
pub async fn health(call: Call) -> Answer {
    let workers = call.server.database().workers().await?;
    let queue = call.server.database().queue_length().await?;
    let found = call.view(|view| view.worker_findings(&workers));
    let worker = |it: &WorkerStatus| {
        json!({
            "name": it.name,
            "ready": it.is_ready(),
            "trouble": it.profile.trouble,
            "silent_seconds": seconds(it.silence),
            "jobs": it.jobs,
            "cores": it.profile.cores,
            "speed": it.speed_among(&workers),
            "isolation": it.profile.isolation,
            "compilers": it.profile.compilers,
        })
    };
    let status =
        if found.gaps.is_empty() { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    let body = json!({
        "healthy": found.gaps.is_empty(),
        "errors": found.gaps,
        "warnings": found.differences,
        "queue": queue,
        "workers": Vec::from_iter(workers.iter().map(worker)),
    });
    Ok(Reply::json(&body)?.status(status))
}

pub async fn metrics(call: Call) -> Answer {
    let workers = call.server.database().workers().await?;
    let queue = call.server.database().queue_length().await?;
    let mut text = Exposition::default();
    text.gauge("queue_jobs", "Submissions that wait or are being judged.", queue);
    call.view(|view| {
        text.add_contest(view);
        text.add_workers(&workers, &view.worker_findings(&workers));
    });
    text.add_traffic(&call.server.traffic);
    Ok(Reply::of("text/plain; version=0.0.4; charset=utf-8", text.0))
}

#[derive(Default)]
struct Exposition(String);

impl Exposition {
    fn add_contest(&mut self, view: View) {
        let mut by_verdict = BTreeMap::from([("JE", 0), ("waiting", 0)]);
        let mut oldest = view.now;
        for submitted in view.openable_submissions() {
            let verdict = view.outcome(submitted).map(|outcome| outcome.verdict.code());
            *by_verdict.entry(verdict.unwrap_or("waiting")).or_default() += 1;
            if verdict.is_none() {
                oldest = oldest.min(submitted.submission.arrived);
            }
        }
        self.family("submissions", "gauge", "Submissions by their present verdict.");
        by_verdict
            .iter()
            .for_each(|(verdict, count)| self.sample("submissions", ("verdict", verdict), count));
        let wait = seconds(view.now.since(oldest));
        self.gauge("longest_wait_seconds", "Of the submissions that have no verdict yet.", wait);
        self.gauge("open_questions", "Questions that have no answer yet.", view.open_questions());
    }

    fn add_workers(&mut self, workers: &[WorkerStatus], found: &WorkerFindings) {
        let ready = workers.iter().filter(|worker| worker.is_ready()).count();
        self.gauge("workers_ready", "Workers that take submissions.", ready);
        self.gauge("healthy", "1 if every language has a worker.", u8::from(found.gaps.is_empty()));
        self.gauge(
            "worker_differences",
            "Ways in which the workers may judge differently.",
            found.differences.len(),
        );
        let mut each = |name, help, value: &dyn Fn(&WorkerStatus) -> f64| {
            self.family(name, "gauge", help);
            workers.iter().for_each(|it| self.sample(name, ("worker", &it.name), value(it)));
        };
        each("worker_cores", "Programs that it runs at once.", &|it| it.profile.cores as f64);
        each("worker_jobs", "Submissions that it holds.", &|it| it.jobs as f64);
        each("worker_benchmark_seconds", "CPU time of the fixed program.", &|it| {
            it.profile.benchmark.as_secs_f64()
        });
        each("worker_silent_seconds", "Since its last sign of life.", &|it| seconds(it.silence));
    }

    fn add_traffic(&mut self, traffic: &Traffic) {
        self.family("http_responses_total", "counter", "This server's answers.");
        for (class, count) in traffic.by_class() {
            self.sample("http_responses_total", ("status", &format!("{class}xx")), count);
        }
        self.family("http_response_seconds", "histogram", "From a request's head to its answer's.");
        let mut all = 0;
        for (bound, count) in traffic.within() {
            let bound = if bound.is_finite() { bound.to_string() } else { "+Inf".into() };
            self.sample("http_response_seconds_bucket", ("le", &bound), count);
            all = count;
        }
        let sum = traffic.total_time().as_secs_f64();
        self.0 += &format!(
            "judge_http_response_seconds_sum {sum}\njudge_http_response_seconds_count {all}\n"
        );
    }

    fn gauge(&mut self, name: &str, help: &str, value: impl Display) {
        self.family(name, "gauge", help);
        self.0 += &format!("judge_{name} {value}\n");
    }

    fn family(&mut self, name: &str, kind: &str, help: &str) {
        self.0 += &format!("# HELP judge_{name} {help}\n# TYPE judge_{name} {kind}\n");
    }

    fn sample(&mut self, name: &str, (label, text): (&str, &str), value: impl Display) {
        let text = text.replace('\\', r"\\").replace('"', r#"\""#).replace('\n', r"\n");
        self.0 += &format!("judge_{name}{{{label}=\"{text}\"}} {value}\n");
    }
}
