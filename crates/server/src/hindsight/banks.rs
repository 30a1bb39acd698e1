//! Banks: listing, describing, counting and deleting them.

use axum::extract::State;
use precedent_agent::Agent;
use precedent_agent::jobs;
use precedent_agent::memories::{Browse, Memories, Page, Profile};
use precedent_core::BankName;
use precedent_core::memories::Reach;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::parameters::Parameters;
use super::{Answer, Reached, unsupported};
use crate::access::{Admin, Caller, Read, Write};
use crate::app::App;
use crate::error::Result;
use crate::extract::Json;

/// The release of Hindsight whose API this follows.
const API_VERSION: &str = "1.2.0";
const NEUTRAL: u8 = 3;
/// Settings that tune Hindsight's own pipeline. They are accepted, and change nothing.
const TUNING: [&str; 6] =
    ["retain_", "recall_", "reflect_", "enable_", "observations_", "consolidation_"];

#[derive(Deserialize)]
pub struct Settings {
    name: Option<String>,
    mission: Option<String>,
    reflect_mission: Option<String>,
    background: Option<String>,
    retain_mission: Option<String>,
    disposition: Option<Traits>,
    disposition_skepticism: Option<u8>,
    disposition_literalism: Option<u8>,
    disposition_empathy: Option<u8>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

#[derive(Default, Deserialize)]
struct Traits {
    skepticism: Option<u8>,
    literalism: Option<u8>,
    empathy: Option<u8>,
}

#[derive(Deserialize)]
pub struct Updates {
    updates: Settings,
}

pub async fn version(_: Caller) -> Json<Value> {
    let present = ["observations", "worker", "bank_config_api", "store_document_text"];
    let absent = [
        "mcp",
        "bank_llm_health",
        "file_upload_api",
        "document_export_api",
        "document_import_api",
        "audit_log",
        "llm_trace",
    ];
    let features =
        present.map(|name| (name, true)).into_iter().chain(absent.map(|name| (name, false)));
    Json(json!({ "api_version": API_VERSION, "features": Value::from_iter(features) }))
}

/// The banks that the caller's token opens.
pub async fn list(State(app): State<App>, caller: Caller, mut given: Parameters) -> Answer {
    let (page, part) =
        (given.page()?, given.one::<String>("q")?.unwrap_or_default().to_lowercase());
    given.finish()?;
    let gather = |agent: &Agent| {
        let mut names = agent.banks()?;
        names.retain(|name| {
            caller.rights.banks.contains(name) && name.as_str().to_lowercase().contains(&part)
        });
        let row = |name: &BankName| {
            let memories = agent.memories(name, &Reach::Bank);
            let mut row = shown(name, &memories.profile()?);
            row["fact_count"] = memories.list(&Browse::default(), Page::first(0))?.total.into();
            row["matched_aliases"] = json!([]);
            Ok(row)
        };
        let rows = names.iter().skip(page.offset).take(page.limit).map(row);
        Ok((rows.collect::<precedent_agent::Result<Vec<_>>>()?, names.len()))
    };
    let (banks, total) = app.run(gather).await?;
    Ok(Json(json!({ "banks": banks, "total": total, "limit": page.limit, "offset": page.offset })))
}

pub async fn describe(caller: Reached<Write>, Json(settings): Json<Settings>) -> Answer {
    Ok(Json(shown(&caller.access.bank, &settings.apply(&caller).await?)))
}

pub async fn config(caller: Reached<Read>) -> Answer {
    Ok(as_config(&caller.access.bank, &caller.run(|memories| memories.profile()).await?))
}

pub async fn configure(caller: Reached<Write>, Json(body): Json<Updates>) -> Answer {
    Ok(as_config(&caller.access.bank, &body.updates.apply(&caller).await?))
}

pub async fn reset(caller: Reached<Write>) -> Answer {
    let keep_name = |profile: &mut Profile| {
        *profile = Profile { name: profile.name.take(), ..Profile::default() }
    };
    Ok(as_config(
        &caller.access.bank,
        &caller.run(|memories| memories.describe_bank(keep_name)).await?,
    ))
}

pub async fn delete(caller: Reached<Admin>) -> Answer {
    let deleted = caller.run_in_any(|memories| memories.delete_bank()).await?;
    Ok(Json(
        json!({ "success": true, "message": "The bank was deleted.", "deleted_count": deleted }),
    ))
}

pub async fn stats(caller: Reached<Read>) -> Answer {
    let gather = |memories: Memories<'_>| {
        let count = |state: jobs::State| {
            Ok((state.as_str(), memories.operations(Some(state), Page::first(0))?.total))
        };
        let operations =
            jobs::State::ALL.into_iter().map(count).collect::<precedent_agent::Result<Value>>()?;
        Ok((memories.totals()?, operations))
    };
    let (totals, operations) = caller.run(gather).await?;
    Ok(Json(json!({
        "bank_id": caller.access.bank,
        "total_nodes": totals.world + totals.experience + totals.observations,
        "total_links": totals.entity_links + totals.temporal_links,
        "total_documents": totals.documents,
        "total_observations": totals.observations,
        "nodes_by_fact_type": { "world": totals.world, "experience": totals.experience, "observation": totals.observations },
        "links_by_link_type": { "entity": totals.entity_links, "temporal": totals.temporal_links },
        "links_by_fact_type": {},
        "links_breakdown": {},
        "pending_operations": operations["pending"],
        "failed_operations": operations["failed"],
        "operations_by_status": operations,
    })))
}

impl Settings {
    async fn apply(self, caller: &Reached<Write>) -> Result<Profile> {
        let is_tuning = |name: &str| TUNING.iter().any(|prefix| name.starts_with(prefix));
        if let Some((name, _)) =
            self.others.iter().find(|(name, value)| !value.is_null() && !is_tuning(name))
        {
            return Err(unsupported(format!("the setting {name}")));
        }
        let traits = self.disposition.unwrap_or_default();
        let change = |old: &mut Profile| {
            *old = Profile {
                name: self.name.or(old.name.take()),
                mission: self
                    .reflect_mission
                    .or(self.mission)
                    .or(self.background)
                    .or(old.mission.take()),
                retain_mission: self.retain_mission.or(old.retain_mission.take()),
                skepticism: self.disposition_skepticism.or(traits.skepticism).or(old.skepticism),
                literalism: self.disposition_literalism.or(traits.literalism).or(old.literalism),
                empathy: self.disposition_empathy.or(traits.empathy).or(old.empathy),
            };
        };
        caller.run_in_any(|memories| memories.describe_bank(change)).await
    }
}

fn shown(bank: &BankName, profile: &Profile) -> Value {
    json!({
        "bank_id": bank,
        "name": profile.name.as_deref().unwrap_or(bank.as_str()),
        "mission": profile.mission.as_deref().unwrap_or_default(),
        "disposition": {
            "skepticism": profile.skepticism.unwrap_or(NEUTRAL),
            "literalism": profile.literalism.unwrap_or(NEUTRAL),
            "empathy": profile.empathy.unwrap_or(NEUTRAL),
        },
    })
}

fn as_config(bank: &BankName, profile: &Profile) -> Json<Value> {
    let config = [
        ("reflect_mission", json!(profile.mission)),
        ("retain_mission", json!(profile.retain_mission)),
        ("disposition_skepticism", json!(profile.skepticism)),
        ("disposition_literalism", json!(profile.literalism)),
        ("disposition_empathy", json!(profile.empathy)),
    ];
    let overrides: Value = config.iter().filter(|(_, value)| !value.is_null()).cloned().collect();
    Json(json!({ "bank_id": bank, "config": Value::from_iter(config), "overrides": overrides }))
}
