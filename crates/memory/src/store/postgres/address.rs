//! Where a PostgreSQL server is, and how to reach it safely.

use std::fmt;
use std::net::IpAddr;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use postgres::config::{Host, SslMode};
use postgres::{Client, Config, NoTls};
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::explain;
use crate::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a server may leave sent data unacknowledged before it counts as gone.
const SILENCE: Duration = Duration::from_secs(30);

type Failure = Box<dyn std::error::Error + Send + Sync>;

pub(super) struct Address {
    config: Config,
    /// Whenever TLS is used, the server's certificate and name are verified.
    tls: Option<MakeRustlsConnect>,
}

impl Address {
    pub fn parse(url: &str) -> Result<Self> {
        // The URL may hold a password, so no message repeats it.
        Self::read(url)
            .map_err(|cause| Error::Open { location: "postgres://…".to_owned(), cause })
    }

    fn read(url: &str) -> Result<Self, Failure> {
        // The driver knows neither libpq's verifying modes nor its `sslrootcert`.
        let (base, query) = url.split_once('?').unwrap_or((url, ""));
        let (tls_settings, others): (Vec<_>, Vec<_>) = query
            .split('&')
            .partition(|pair| pair.starts_with("sslmode=") || pair.starts_with("sslrootcert="));
        let setting = |name| tls_settings.iter().find_map(|pair| pair.strip_prefix(name));

        let mut config: Config =
            format!("{base}?{}", others.join("&")).parse().map_err(|error| explain(&error))?;
        let authority = setting("sslrootcert=").filter(|file| *file != "system");
        let mode = match setting("sslmode=") {
            None if authority.is_some() => SslMode::Require,
            None if config.get_hosts().iter().all(is_this_machine) => SslMode::Disable,
            None | Some("prefer" | "allow") => SslMode::Prefer,
            Some("disable") => SslMode::Disable,
            Some("require" | "verify-ca" | "verify-full") => SslMode::Require,
            Some(_) => return Err("sslmode must be disable, prefer, require or verify-full".into()),
        };
        config.ssl_mode(mode);
        fill_in_defaults(&mut config);
        let tls = (mode != SslMode::Disable).then(|| verifier(authority)).transpose()?;
        Ok(Self { config, tls })
    }

    pub fn connect(&self) -> Result<Client> {
        let connected = match &self.tls {
            Some(tls) => self.config.connect(tls.clone()),
            None => self.config.connect(NoTls),
        };
        connected.map_err(|error| {
            let mut cause = explain(&error);
            if cause.contains("certificate") {
                cause.push_str("; name the server's authority with ?sslrootcert=FILE");
            }
            Error::Open { location: self.to_string(), cause: cause.into() }
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let host = match self.config.get_hosts().first() {
            Some(Host::Tcp(name)) => name,
            _ => "a local socket",
        };
        let port = self.config.get_ports().first().unwrap_or(&5432);
        write!(f, "postgres://{host}:{port}/{}", self.config.get_dbname().unwrap_or_default())
    }
}

fn is_this_machine(host: &Host) -> bool {
    let is_loopback = |name: &str| name.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback());
    !matches!(host, Host::Tcp(name) if name != "localhost" && !is_loopback(name))
}

fn fill_in_defaults(config: &mut Config) {
    if config.get_connect_timeout().is_none() {
        config.connect_timeout(CONNECT_TIMEOUT);
    }
    if config.get_tcp_user_timeout().is_none() {
        config.tcp_user_timeout(SILENCE).keepalives_idle(SILENCE);
    }
    if config.get_application_name().is_none() {
        config.application_name("precedent");
    }
}

/// Trusts the certificates in the file `authority`, or else the system's.
fn verifier(authority: Option<&str>) -> Result<MakeRustlsConnect, Failure> {
    let Some(file) = authority else {
        let system = MakeRustlsConnect::with_native_certs();
        return Ok(system.map_err(|_| "the system trusts no certificates; set sslrootcert")?.0);
    };
    let file = percent_decode_str(file).decode_utf8()?;
    let unreadable = |error| format!("sslrootcert {file}: {error}");
    let mut roots = RootCertStore::empty();
    for certificate in CertificateDer::pem_file_iter(&*file).map_err(unreadable)? {
        roots.add(certificate.map_err(unreadable)?)?;
    }
    let config = ClientConfig::builder_with_provider(aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();
    Ok(MakeRustlsConnect::new(config))
}

#[cfg(test)]
mod tests {
    use super::{Address, SslMode};

    #[test]
    fn the_password_is_never_shown() {
        let address = Address::parse("postgres://app:hunter22@localhost:6432/ops").unwrap();
        assert_eq!(address.to_string(), "postgres://localhost:6432/ops");
        let refusal = Address::parse("postgres://app:hunter22@localhost/ops?colour=red").err();
        let message = refusal.unwrap().to_string();
        assert!(message.contains("colour") && !message.contains("hunter22"), "{message}");
    }

    #[test]
    fn only_this_machine_is_reached_without_trying_tls() {
        let mode = |url| Address::parse(url).unwrap().config.get_ssl_mode();
        assert_eq!(mode("postgres://127.0.0.1/ops"), SslMode::Disable);
        assert_eq!(mode("postgres://db.example/ops"), SslMode::Prefer);
        assert_eq!(mode("postgres://127.0.0.1/ops?sslmode=verify-full"), SslMode::Require);
    }
}
