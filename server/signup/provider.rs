//! Talking to an OpenID Connect provider, such as a school's Google or Microsoft.

use std::time::Duration;

use anyhow::{Context, ensure};
use openidconnect::core::{CoreAuthPrompt, CoreAuthenticationFlow, CoreClient, CoreProviderMetadata};
use openidconnect::{
    AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet, EndpointNotSet, EndpointSet,
    HttpRequest, HttpResponse, IssuerUrl, Nonce, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope,
    TokenResponse,
};
use serde::{Deserialize, Serialize};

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

pub struct Identity {
    pub subject: String,
    pub username: Option<String>,
    pub name: Option<String>,
    pub may_join: bool,
}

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
        state: &str,
        code: String,
    ) -> anyhow::Result<Identity> {
        ensure!(challenge.state.secret() == state, "the sign-in was started in another browser");
        let client = self.client(callback)?;
        let exchange =
            client.exchange_code(AuthorizationCode::new(code))?.set_pkce_verifier(challenge.verifier);
        let tokens = exchange.request(&fetch)?;
        let token = tokens.id_token().context("the provider sent no ID token")?;
        let claims = token.claims(&client.id_token_verifier(), &challenge.nonce)?;

        let email = claims.email().map(|email| email.as_str());
        let verified = email.filter(|_| claims.email_verified() == Some(true));
        let domain = verified.and_then(|email| email.rsplit_once('@')).map(|(_, domain)| domain);
        let admits =
            |allowed: &String| allowed == "*" || domain.is_some_and(|it| it.eq_ignore_ascii_case(allowed));
        Ok(Identity {
            subject: claims.subject().to_string(),
            username: claims.preferred_username().map(|name| name.as_str()).or(email).map(str::to_owned),
            name: claims.name().and_then(|name| name.get(None)).map(|name| name.to_string()),
            may_join: self.domains.iter().any(admits),
        })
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
