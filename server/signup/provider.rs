//! Talking to an OpenID Connect provider, such as a school's Google or Microsoft.

use std::time::Duration;

use anyhow::{Context, bail, ensure};
use openidconnect::core::{
    CoreAuthPrompt, CoreAuthenticationFlow, CoreClient, CoreGenderClaim, CoreJweContentEncryptionAlgorithm,
    CoreJwsSigningAlgorithm, CoreProviderMetadata,
};
use openidconnect::{
    AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet, EndpointNotSet, EndpointSet,
    HttpRequest, HttpResponse, IssuerUrl, Nonce, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl,
    RequestTokenError, Scope, TokenResponse,
};
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use super::admission::{NotAdmitted, ProviderClaims};

const MAX_REFUSAL_CHARS: usize = 300;

#[derive(Clone)]
pub struct Provider {
    /// As the sign-in button says it.
    pub name: String,
    pub issuer: String,
    pub client_id: String,
    pub client_secret: Option<String>,
    /// Whose verified email address gets an account at its first sign-in. `*` is everyone the provider knows.
    pub domains: Vec<String>,
}

/// The secrets of one sign-in. The browser keeps them, so any node can finish it.
#[derive(Serialize, Deserialize)]
pub struct Challenge {
    state: CsrfToken,
    nonce: Nonce,
    verifier: PkceCodeVerifier,
}

/// What the provider sends the browser back with.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Callback {
    code: Option<String>,
    state: Option<String>,
    error: Option<String>,
    error_description: Option<String>,
}

/// Why the provider refused, in its own words.
#[derive(Debug, thiserror::Error)]
#[error("the provider refused: {0:?}")]
pub struct ProviderRefusal(pub String);

pub struct Identity {
    pub subject: String,
    pub username: Option<String>,
    pub name: Option<String>,
    /// Whether they may have a new account.
    pub admission: Result<(), NotAdmitted>,
}

type IdToken = openidconnect::IdToken<
    ProviderClaims,
    CoreGenderClaim,
    CoreJweContentEncryptionAlgorithm,
    CoreJwsSigningAlgorithm,
>;

type Client = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;

/// Both calls block. Each asks the provider for its keys afresh, so a change of keys needs no care.
impl Provider {
    /// Where to send the browser.
    pub fn start(&self, callback: String) -> anyhow::Result<(String, Challenge)> {
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let (url, state, nonce) = self
            .client(callback)?
            .authorize_url(
                CoreAuthenticationFlow::AuthorizationCode,
                CsrfToken::new_random,
                Nonce::new_random,
            )
            .add_scopes(["email", "profile"].map(|scope| Scope::new(scope.to_owned())))
            // On a shared computer the provider may still know the person before.
            .add_prompt(CoreAuthPrompt::SelectAccount)
            .set_pkce_challenge(challenge)
            .url();
        Ok((url.into(), Challenge { state, nonce, verifier }))
    }

    pub fn finish(
        &self,
        callback: String,
        challenge: Challenge,
        answer: Callback,
    ) -> anyhow::Result<Identity> {
        // Checked first, so that a link cannot put words into the provider's mouth.
        ensure!(
            answer.state.as_ref() == Some(challenge.state.secret()),
            "the sign-in was started in another browser"
        );
        if let Some(error) = answer.error {
            bail!(self.refusal(&error, answer.error_description.as_ref()));
        }
        let code = AuthorizationCode::new(answer.code.context("the provider sent no code")?);
        let client = self.client(callback)?;
        let tokens = match client.exchange_code(code)?.set_pkce_verifier(challenge.verifier).request(&fetch) {
            Err(RequestTokenError::ServerResponse(refusal)) => {
                bail!(self.refusal(refusal.error().as_ref(), refusal.error_description()))
            }
            tokens => tokens?,
        };
        // Read again, since the standard client's token leaves out the providers' own claims.
        let token: IdToken =
            tokens.id_token().context("the provider sent no ID token")?.to_string().parse()?;
        let claims = token.claims(&client.id_token_verifier(), &challenge.nonce)?;

        let email = claims.email().map(|email| email.as_str());
        Ok(Identity {
            subject: claims.subject().to_string(),
            username: claims.preferred_username().map(|name| name.as_str()).or(email).map(str::to_owned),
            name: claims.name().and_then(|name| name.get(None)).map(|name| name.to_string()),
            admission: self.admit(email, claims.email_verified(), claims.additional_claims()),
        })
    }

    fn refusal(&self, error: &str, description: Option<&String>) -> ProviderRefusal {
        let mut words = description.map_or(error.to_owned(), |description| format!("{error}: {description}"));
        if let Some(secret) = self.client_secret.as_ref().filter(|secret| !secret.is_empty()) {
            words = words.replace(secret, "…");
        }
        if let Some((end, _)) = words.char_indices().nth(MAX_REFUSAL_CHARS) {
            words.replace_range(end.., "…");
        }
        ProviderRefusal(words)
    }

    fn client(&self, callback: String) -> anyhow::Result<Client> {
        let metadata = CoreProviderMetadata::discover(&IssuerUrl::new(self.issuer.clone())?, &fetch)?;
        let (id, secret) =
            (ClientId::new(self.client_id.clone()), self.client_secret.clone().map(ClientSecret::new));
        Ok(CoreClient::from_provider_metadata(metadata, id, secret)
            .set_redirect_uri(RedirectUrl::new(callback)?))
    }
}

fn fetch(request: HttpRequest) -> Result<HttpResponse, ureq::Error> {
    let agent: ureq::Agent =
        crate::platform::http::outgoing().timeout_global(Some(Duration::from_secs(10))).build().into();
    let (parts, mut body) = agent.run(request)?.into_parts();
    Ok(HttpResponse::from_parts(parts, body.read_to_vec()?))
}
