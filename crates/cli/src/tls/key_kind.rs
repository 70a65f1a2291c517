//! Names the kinds of key that TLS cannot use here, for which rustls gives only a vague error.

use rustls::pki_types::PrivateKeyDer;
use x509_parser::asn1_rs::{Any, Class, FromDer, Oid, Tag};
use x509_parser::x509::{AlgorithmIdentifier, SubjectPublicKeyInfo};

pub(super) const SUPPORTED: &str =
    "Ed25519, ECDSA on P-256, P-384 or P-521 with a named curve, or RSA of 2048 to 8192 bits";

/// The kind of a certificate's key, if it is unsupported.
pub(super) fn of_public(key: &SubjectPublicKeyInfo<'_>) -> Option<String> {
    // An RSAPublicKey starts with its modulus (RFC 8017, appendix A.1.1).
    of_algorithm(&key.algorithm, || of_modulus(fields(&key.subject_public_key.data)?.first()?))
}

/// The kind of a private key, if it is unsupported. This copies no secret.
pub(super) fn of_private(key: &PrivateKeyDer<'_>) -> Option<String> {
    // An RSAPrivateKey has a version and then its modulus (RFC 8017, appendix A.1.2).
    let of_rsa = |der| of_modulus(fields(der)?.get(1)?);
    let outer = fields(key.secret_der())?;
    match key {
        PrivateKeyDer::Pkcs1(_) => of_rsa(key.secret_der()),
        // The curve is the field [0] of an ECPrivateKey (RFC 5915, section 3).
        PrivateKeyDer::Sec1(_) => {
            let is_curve =
                |field: &&Any<'_>| field.class() == Class::ContextSpecific && field.tag() == Tag(0);
            of_curve(&Any::from_der(outer.iter().find(is_curve)?.data).ok()?.1)
        }
        // PKCS #8 has a version, an algorithm and the key (RFC 5958, section 2).
        _ => {
            let [_, algorithm, inner, ..] = outer.as_slice() else { return None };
            let (parameters, name) = Oid::from_der(algorithm.data).ok()?;
            let parameters = Any::from_der(parameters).ok().map(|(_, parameters)| parameters);
            of_algorithm(&AlgorithmIdentifier::new(name, parameters), || of_rsa(inner.data))
        }
    }
}

fn of_algorithm(
    algorithm: &AlgorithmIdentifier<'_>,
    of_rsa: impl FnOnce() -> Option<String>,
) -> Option<String> {
    Some(match algorithm.algorithm.to_id_string().as_str() {
        "1.2.840.113549.1.1.1" => return of_rsa(),
        "1.2.840.10045.2.1" => return of_curve(algorithm.parameters.as_ref()?),
        // Ed25519, and the three sizes of ML-DSA.
        "1.3.101.112"
        | "2.16.840.1.101.3.4.3.17"
        | "2.16.840.1.101.3.4.3.18"
        | "2.16.840.1.101.3.4.3.19" => return None,
        "1.2.840.113549.1.1.10" => "RSA-PSS".into(),
        "1.2.840.10040.4.1" => "DSA".into(),
        "1.3.101.110" => "X25519".into(),
        "1.3.101.111" => "X448".into(),
        "1.3.101.113" => "Ed448".into(),
        other => format!("algorithm {other:.40}"),
    })
}

fn of_curve(parameters: &Any<'_>) -> Option<String> {
    if parameters.tag() != Tag::Oid {
        return Some("EC with explicit parameters".into());
    }
    let curve = parameters.as_oid().ok()?.to_id_string();
    let name = match curve.as_str() {
        // P-256, P-384 and P-521.
        "1.2.840.10045.3.1.7" | "1.3.132.0.34" | "1.3.132.0.35" => return None,
        "1.3.132.0.10" => "secp256k1",
        "1.2.840.10045.3.1.1" => "P-192",
        "1.3.132.0.33" => "P-224",
        "1.2.156.10197.1.301" => "SM2",
        other if other.starts_with("1.3.36.3.3.2.8.1.1.") => "a Brainpool curve",
        other => other,
    };
    Some(format!("EC on {name:.40}"))
}

fn of_modulus(modulus: &Any<'_>) -> Option<String> {
    let start = modulus.data.iter().position(|&byte| byte != 0)?;
    let bits = 8 * (modulus.data.len() - start) - modulus.data[start].leading_zeros() as usize;
    (!(2048..=8192).contains(&bits)).then(|| format!("RSA-{bits}"))
}

/// The fields of a DER sequence.
fn fields(der: &[u8]) -> Option<Vec<Any<'_>>> {
    let (mut rest, mut fields) = (Any::from_der(der).ok()?.1.data, Vec::new());
    while !rest.is_empty() {
        let (after, field) = Any::from_der(rest).ok()?;
        fields.push(field);
        rest = after;
    }
    Some(fields)
}
