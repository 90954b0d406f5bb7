//! Who gets an account at their first sign-in. Google and Microsoft each have their own way to vouch for an address.

use anyhow::ensure;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Provider;

/// The tenant that holds every personal Microsoft account.
const MICROSOFT_CONSUMERS: &str = "9188040d-6c67-4c5b-b112-36a304b66dad";
const EVERYONE: &str = "*";

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct ProviderClaims {
    /// Google: the domain of the organisation that manages the account. A personal account has none.
    hd: Option<String>,
    /// Microsoft Entra, which sends no `email_verified`: whether the address's domain is proven to be the tenant's.
    xms_edov: Option<Value>,
}

impl openidconnect::AdditionalClaims for ProviderClaims {}

/// For the admin's log, so it names the domain and never the address.
#[derive(Debug, thiserror::Error)]
pub enum NotAdmitted {
    #[error("no account is connected to this identity, and no --oidc-domain is set")]
    NoDomains,
    #[error("the provider sent no email address")]
    NoAddress,
    #[error("the address is at {0:?}, which is not in --oidc-domain")]
    OtherDomain(String),
    #[error("the provider says that the address at {0:?} is not verified")]
    Unverified(String),
    #[error(
        "the provider sent neither email_verified nor xms_edov; in Microsoft Entra, add the optional claims email and \
         xms_edov to the ID token"
    )]
    NoVerdict,
    #[error("it is a personal Google account with an address at {0:?}, since Google sent no hd")]
    Personal(String),
    #[error("the Google account is managed by {0:?} (hd), which is not in --oidc-domain")]
    OtherOrganisation(String),
}

impl Provider {
    pub fn check(&self) -> anyhow::Result<()> {
        let is_public = self.is_google() || self.issuer.contains(MICROSOFT_CONSUMERS);
        ensure!(
            !(is_public && self.lists(EVERYONE)),
            "anyone can get an account at {}, so --oidc-domain * would let the whole world in; name your domains",
            self.issuer
        );
        Ok(())
    }

    pub(super) fn admit(
        &self,
        email: Option<&str>,
        email_verified: Option<bool>,
        claims: &ProviderClaims,
    ) -> Result<(), NotAdmitted> {
        if self.domains.is_empty() {
            return Err(NotAdmitted::NoDomains);
        } else if self.lists(EVERYONE) {
            return Ok(());
        }
        let (_, domain) = email.and_then(|email| email.rsplit_once('@')).ok_or(NotAdmitted::NoAddress)?;
        let domain = domain.to_ascii_lowercase();
        if !self.lists(&domain) {
            return Err(NotAdmitted::OtherDomain(domain));
        }
        if !email_verified.or(claims.xms_edov.as_ref().map(is_true)).ok_or(NotAdmitted::NoVerdict)? {
            return Err(NotAdmitted::Unverified(domain));
        }
        if !self.is_google() || domain == "gmail.com" {
            return Ok(());
        }
        // Whoever once got mail at an address can make a Google account of it, and keep that after leaving.
        match claims.hd.as_deref().map(str::to_ascii_lowercase) {
            Some(hd) if self.lists(&hd) || domain.ends_with(&format!(".{hd}")) => Ok(()),
            Some(hd) => Err(NotAdmitted::OtherOrganisation(hd)),
            None => Err(NotAdmitted::Personal(domain)),
        }
    }

    fn lists(&self, domain: &str) -> bool {
        self.domains.iter().any(|listed| listed.trim().eq_ignore_ascii_case(domain))
    }

    /// A loose match does no harm, since Google's rules are only stricter.
    fn is_google(&self) -> bool {
        self.issuer.contains("accounts.google.com")
    }
}

/// The claim is documented as a Boolean, and is also met as text.
fn is_true(claim: &Value) -> bool {
    claim == true || claim == "1" || claim == "true"
}
