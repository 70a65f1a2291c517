//! The whole three-party exchange over p747, against the yardstick of one SIKEp751 encapsulation plus
//! decapsulation in liboqs.

use anyhow::ensure;
use getrandom::SysRng;
use isokex::group::hazmat;
use isokex_broken::ring::Parameters;
use oqs::kem::{Algorithm, Kem};

use crate::contest::{Contest, Row, timed};

pub fn row() -> Row {
    Row {
        name: "sidh-p747/ring".into(),
        peer: "oqs p751",
        has_backends: true,
        prepare: Box::new(|| {
            oqs::init();
            let scheme = Parameters::p747().scheme();
            let ours = Box::new(move || {
                let secrets = hazmat::random_secrets(&scheme, 3, &mut SysRng)?;
                let (run, time) = timed(|| Ok(hazmat::exchange(&scheme, &secrets)?))?;
                ensure!(run.shared.iter().all(|j| *j == run.shared[0]), "the parties disagree");
                Ok(time)
            });
            Ok(Contest { ours, theirs: crate::sike::peer(Kem::new(Algorithm::SikeP751)?)? })
        }),
    }
}
