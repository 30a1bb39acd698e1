//! How long incidents take to resolve.

use precedent_core::Incident;
use serde::Serialize;
use utoipa::ToSchema;

/// Each band's name, and the minutes that it lies under.
const BANDS: [(&str, i64); 5] = [
    ("Under 15 min", 15),
    ("15 min to 1 h", 60),
    ("1 h to 4 h", 4 * 60),
    ("4 h to a day", 24 * 60),
    ("Over a day", i64::MAX),
];

#[derive(Debug, Serialize, ToSchema)]
pub struct Resolution {
    /// How many incidents have both a start and an end.
    pub incidents: usize,
    pub median_minutes: i64,
    /// Nine in ten were resolved within this.
    pub p90_minutes: i64,
    pub bands: Vec<Band>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Band {
    pub name: &'static str,
    pub incidents: usize,
}

impl Resolution {
    pub(super) fn of(incidents: &[Incident]) -> Option<Self> {
        let durations = incidents.iter().filter_map(Incident::duration);
        let mut minutes: Vec<_> = durations.map(|duration| duration.as_mins()).collect();
        minutes.sort_unstable();
        let percentile = |percent: usize| {
            minutes.get((minutes.len() * percent).div_ceil(100).checked_sub(1)?).copied()
        };
        let mut counted = 0;
        let bands = BANDS.map(|(name, under)| {
            let incidents = minutes.partition_point(|taken| *taken < under) - counted;
            counted += incidents;
            Band { name, incidents }
        });
        Some(Self {
            incidents: minutes.len(),
            median_minutes: percentile(50)?,
            p90_minutes: percentile(90)?,
            bands: bands.into(),
        })
    }
}
