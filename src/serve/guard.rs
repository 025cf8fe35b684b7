//! Keeps other sites from using the server through the user's browser.

use hyper::header::{self, HeaderMap, HeaderValue};

use hyper::Response;

pub fn with_policy<Body>(mut response: Response<Body>) -> Response<Body> {
    // The rest of the policy is in the page itself, since a static host sends no such header.
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Any port will do, as one that is forwarded has another number. Another name may have been pointed here.
pub fn is_own(headers: &HeaderMap) -> bool {
    let hosts: Vec<_> = headers.get_all(header::HOST).iter().map(HeaderValue::to_str).collect();
    let [Ok(host)] = hosts[..] else { return false };
    let name =
        host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    let own_origin = format!("http://{host}");
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|own| name.eq_ignore_ascii_case(own))
        && headers
            .get_all(header::ORIGIN)
            .iter()
            .all(|origin| origin.as_bytes().eq_ignore_ascii_case(own_origin.as_bytes()))
}
