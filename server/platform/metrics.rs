//! What a node counts. `operations` shows it to Prometheus.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};

pub struct Metrics {
    pub commit_seconds: Histogram,
    pub commits_failing: Gauge,
    pub compiles: Counter,
    pub quota_refusals: Counter,
    pub rooms_over_quota: Gauge,
    pub repeated_fetches: Counter,
    pub request_seconds: Histogram,
    pub responses: Family<[(&'static str, u16); 1], Counter>,
}

impl Default for Metrics {
    fn default() -> Self {
        let seconds = || Histogram::new(exponential_buckets(0.001, 2.0, 14));
        Self {
            commit_seconds: seconds(),
            commits_failing: Gauge::default(),
            compiles: Counter::default(),
            quota_refusals: Counter::default(),
            rooms_over_quota: Gauge::default(),
            repeated_fetches: Counter::default(),
            request_seconds: seconds(),
            responses: Family::default(),
        }
    }
}
