//! The guard's errors as the panel knows them.

use app::handle::{Answer, PanelError};
use engine::session::{Refusal, SendResult};

use crate::runtime::ClickError;
use crate::settings::SaveError;
use crate::store::StoreError;

impl From<StoreError> for PanelError {
    fn from(error: StoreError) -> Self {
        Self::Store(error.to_string())
    }
}

impl From<ClickError> for PanelError {
    fn from(error: ClickError) -> Self {
        match error {
            ClickError::NotFound => Self::NotFound,
            ClickError::OtherProcess => Self::OtherProcess,
            ClickError::Refused(Refusal::AlreadyResumed) => Self::AlreadyResumed,
            ClickError::Refused(Refusal::MovedOn) => Self::MovedOn,
            ClickError::Refused(Refusal::NotApplicable) => Self::NotApplicable,
            ClickError::Store(error) => error.into(),
        }
    }
}

impl From<SaveError> for PanelError {
    fn from(error: SaveError) -> Self {
        match error {
            SaveError::Invalid(problems) => Self::Invalid(problems),
            SaveError::Stale => Self::Stale,
            SaveError::File(detail) => Self::SettingsFile(detail),
        }
    }
}

pub fn of_resume(result: SendResult) -> Answer<()> {
    Err(match result {
        SendResult::Sent => return Ok(()),
        SendResult::MovedOn => PanelError::MovedOn,
        SendResult::Busy | SendResult::Stranded | SendResult::StateChanged => PanelError::Busy,
        SendResult::NoSuchRoute => PanelError::Host("it no longer has this job's model".into()),
        SendResult::Gone => PanelError::SessionGone,
        SendResult::Unknown => PanelError::Host("it did not confirm the resume".into()),
    })
}
