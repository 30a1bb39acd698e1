//! Each feature through each interface, on a bank that is already filled.

use anyhow::Result;
use serde_json::{Value, json};

use crate::data::Failure;
use crate::product::{Product, Server, peak, peak_of};
use crate::table::Table;

pub const INCIDENTS: &str = "incidents";
pub const MEMORIES: &str = "memories";

pub const REQUESTS: usize = 101;
pub const PROCESSES: usize = 7;
/// For what reads a whole bank, or adds much to it.
const FEW: usize = 3;

/// A brief over HTTP, which must find a precedent.
pub fn brief(server: &Server, bank: &str, n: usize) -> Result<String> {
    let failure = Failure::asked(n);
    let question = json!({"symptoms": failure.alert(), "service": failure.service});
    server.post(&format!("/api/v1/banks/{bank}/ask"), &question, r#""precedents":[{"#)
}

pub fn incidents(product: &Product, table: &mut Table) -> Result<()> {
    let alert = |n| Failure::asked(n).alert();
    let run = |args: &[&str]| product.run(INCIDENTS, args);
    table.time("`ask`", PROCESSES, |n| run(&["ask", &alert(n)]))?;
    table.memory("`ask`, peak memory", peak_of(product.command(INCIDENTS, &["ask", &alert(0)]))?);
    table.time("`check`", PROCESSES, |n| {
        run(&["check", &Failure::asked(n).fix(0), "--symptoms", &alert(n)])
    })?;
    table.time("`search`", PROCESSES, |n| run(&["search", &alert(n)]))?;
    table.time("`record`", PROCESSES, |n| {
        run(&["record", &format!("INC-{n}"), "Paged the owner", "--outcome", "unknown"])
    })?;
    table.time("`guard`, read-only command", PROCESSES, |_| run(&["guard", "kubectl get pods"]))?;
    table.time("`list`", PROCESSES, |_| run(&["list"]))?;
    table.time("`export`", 1, |_| run(&["export"]))?;

    let server = product.serve(INCIDENTS)?;
    brief(&server, INCIDENTS, 0)?;
    incident_api(&server, table)?;
    incident_pages(&server, table)?;
    table.memory("Incident server, peak memory", peak(&server.process));
    Ok(())
}

fn incident_api(server: &Server, table: &mut Table) -> Result<()> {
    let post = |path: &str, body: Value, expected| {
        server.post(&format!("/api/v1/banks/{INCIDENTS}{path}"), &body, expected)
    };
    let alert = |n| Failure::asked(n).alert();
    table.time("HTTP brief", REQUESTS, |n| brief(server, INCIDENTS, n))?;
    table.time("HTTP check", REQUESTS, |n| {
        let question = json!({"action": Failure::asked(n).fix(0), "symptoms": alert(n)});
        post("/check", question, "verdict")
    })?;
    table.time("HTTP open", PROCESSES, |n| {
        post("/incidents", json!({"symptoms": alert(n)}), "id")
    })?;
    table.time("HTTP record", PROCESSES, |n| {
        let attempt = json!({"action": "Paged the owner", "outcome": "unknown"});
        post(&format!("/incidents/INC-{n}/attempts"), attempt, "avoid")
    })?;
    table.time("MCP ask", REQUESTS, |n| {
        let call = json!({"name": "ask", "arguments": {"symptoms": alert(n)}});
        let request = json!({"jsonrpc": "2.0", "id": n, "method": "tools/call", "params": call});
        server.post("/mcp", &request, "precedents")
    })?;
    table.time("Alertmanager hook", PROCESSES, |n| {
        let now = jiff::Timestamp::now();
        let firing = json!({
            "status": "firing", "startsAt": now, "annotations": {"summary": alert(n)},
            "labels": {"alertname": format!("Benchmark{}", now.as_microsecond())},
        });
        server.post("/hooks/alertmanager", &json!({"alerts": [firing]}), r#""opened":true"#)
    })
}

fn incident_pages(server: &Server, table: &mut Table) -> Result<()> {
    let alert = |n| Failure::asked(n).alert().replace(' ', "+");
    table.time("Home page", PROCESSES, |_| server.get("/"))?;
    table
        .time("Brief page", PROCESSES, |n| server.get(&format!("/brief?symptoms={}", alert(n))))?;
    table.time("Incident page", PROCESSES, |n| server.get(&format!("/incidents/INC-{n}")))?;
    table.time("History page", PROCESSES, |_| server.get("/history"))?;
    table.time("History search", PROCESSES, |n| server.get(&format!("/history?q={}", alert(n))))?;
    table.time("Insights page", FEW, |_| server.get("/insights"))
}

pub fn memories(product: &Product, table: &mut Table) -> Result<()> {
    let question = |n| {
        let Failure { part, fault, .. } = Failure::asked(n);
        format!("What happened when {part} {fault}?")
    };
    let run = |args: &[&str]| product.run(MEMORIES, args);
    table.time("`recall`", PROCESSES, |n| run(&["recall", &question(n)]))?;
    table.time("`retain`", PROCESSES, |n| run(&["retain", &Failure::asked(n).memory()]))?;
    table.time("Server start, until healthy", FEW, |_| product.serve(MEMORIES))?;

    let server = product.serve(MEMORIES)?;
    let post = |path: &str, body: Value, expected| {
        server.post(&format!("/v1/default/banks/{MEMORIES}{path}"), &body, expected)
    };
    let recall = |n| post("/memories/recall", json!({"query": question(n)}), r#""results":[{"#);
    recall(0)?;
    table.time("HTTP recall", REQUESTS, recall)?;
    table.time("HTTP reflect", PROCESSES, |n| {
        post("/reflect", json!({"query": question(n)}), "text")
    })?;
    table.time("HTTP retain, 50 items", FEW, |batch| {
        let item = |n| json!({"content": Failure::asked(batch * 50 + n).memory()});
        post("/memories", json!({"items": (0..50).map(item).collect::<Vec<_>>()}), "success")
    })?;
    table.time("HTTP chat", PROCESSES, |n| {
        let message = json!({"message": format!("My order #{} has not arrived", 1000 + n)});
        server.post(&format!("/api/v1/banks/{MEMORIES}/customers/c1/chat"), &message, "reply")
    })?;
    table.time("Memories page", FEW, |_| server.get("/memories"))?;
    table.memory("Memory server, peak memory", peak(&server.process));
    Ok(())
}
