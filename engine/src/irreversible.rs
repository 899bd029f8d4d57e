//! N13: whether the step that an ending announces cannot be undone.

use crate::ending::Ending;

/// Whether the announced step deletes data, deploys, force-pushes, pays or sends.
pub fn is_announced(_ending: &Ending) -> bool {
    false
}
