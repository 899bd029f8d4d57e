//! A goal's rounds. The host starts them by itself, so the ladder bounds them by pausing the goal.

use super::{HostAction, LatestTurn};
use crate::config::Config;
use crate::ending::Ending;
use crate::record::{Family, Hold, State, Symptom, Veto};

impl LatestTurn<'_> {
    /// A round has ended, and the goal is armed.
    pub(super) fn end_round(&mut self, ending: &Ending, config: &Config, has_progressed: bool) {
        let is_sound = !ending.state.ended_by_guard && !self.ledger.budget.is_past_token_limit(config);
        let is_not_ours = self.permission_to_resume().is_err_and(|hold| hold.family() == Family::Settings);
        if !config.can().drive_goals || is_not_ours || has_progressed && is_sound {
            self.record.state = State::LeftAlone(Veto::Goal);
        } else {
            self.stall(if ending.state.ended_by_guard { Symptom::CallLoop } else { Symptom::IdleRound });
        }
    }

    /// A goal that is left to the user must not run on.
    pub(super) fn pause_goal_for(&mut self, hold: Hold) {
        if self.record.grounds.has_goal && self.context.can().drive_goals && hold.family() != Family::Settings {
            self.tell_host(HostAction::PauseGoal);
        }
    }
}
